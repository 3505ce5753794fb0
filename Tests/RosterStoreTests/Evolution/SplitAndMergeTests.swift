import Foundation
import RosterStore
import Testing

struct SplitAndMergeTests {
  struct Old: ItemVersion {
    var id = 0
    var list = ""
  }

  struct Shelf: ShelfVersion, Sortable {
    var id = UUID()
    var name = ""
    var rank = 7
    static var defaultSort: [Sort<Self>] { [.ascending(\.name)] }
  }

  struct New: ItemVersion {
    var id = 0
    var shelf: Reference<Shelf>?
  }

  struct Named: Model {
    var id = UUID()
    var name = ""
  }

  let app: Versions
  let split = Migration("split") { migrator in
    var shelves: [String: UUID] = [:]
    for old in try migrator.fetch(Old.self, from: "Item") where shelves[old.list] == nil {
      let shelf = Named(name: old.list)
      shelves[old.list] = shelf.id
      try migrator.add(shelf, to: "Shelf")
    }
    try migrator.transform("Item") { (old: Old) in
      New(id: old.id, shelf: shelves[old.list].map { Reference(id: $0) })
    }
    try migrator.drop(property: "list", in: "Item")
  }

  init() async throws {
    app = try Versions()
    try await app.seed(Old(id: 1, list: "Work"), Old(id: 2, list: "Éa"), Old(id: 3, list: "Work"))
  }

  @Test(arguments: [false, true]) func textBecomesRowsOfANewModel(hasTable: Bool) async throws {
    struct Bare: ShelfVersion { var id = UUID() }
    if hasTable { _ = try await app.rows(Bare.self) }
    let store = try app.open([New.self, Shelf.self], [split])
    let shelves = try await store.fetch(Shelf.self)
    #expect(shelves.map(\.name) == ["Éa", "Work"] && shelves.allSatisfy { $0.rank == 7 })
    #expect(
      try await store.fetch(New.self, where: .related(\.shelf, to: shelves[1])).map(\.id) == [1, 3])
    try await store.delete(Shelf.self, id: shelves[0].id)
    #expect(try await store.fetch(New.self, id: 2) == New(id: 2))
  }

  @Test func aModelMergesBackIntoAnother() async throws {
    let merge = Migration("merge") { migrator in
      let shelves = try migrator.fetch(Named.self, from: "Shelf")
      try migrator.transform("Item") { (new: New) in
        Old(id: new.id, list: shelves.first { $0.id == new.shelf?.id }?.name ?? "")
      }
      try migrator.drop(property: "shelf", in: "Item")
      try migrator.drop(model: "Shelf")
    }
    #expect(try await app.rows(Old.self, split, merge).map(\.list) == ["Work", "Éa", "Work"])
  }

  @Test func anAddThatDoesNotFitIsRefusedByName() throws {
    struct Numbered: Model {
      var id = 9
      var list = 0
    }
    func adding(_ row: some Model) -> [Migration] {
      [Migration("add") { try $0.add(row, to: "Item") }]
    }
    try app.expectRefusal(.duplicate, [Old.self], adding(Old(id: 1)), naming: "Item.id")
    try app.expectRefusal(.invalidValue, [Old.self], adding(Numbered()), naming: "Item.list")
    try app.expectRefusal(
      .missingReference, [New.self, Shelf.self],
      [split] + adding(New(id: 9, shelf: Reference(id: UUID()))), naming: "Item.shelf")
  }

  @Test func aMistypedModelIsRefusedBeforeItsDataIsDropped() async throws {
    let drop = Migration("drop") { try $0.drop(property: "list", in: "Item") }
    let transform = Migration("typo") {
      try $0.transform("Items") { (old: Old) in New(id: old.id) }
    }
    let fetch = Migration("typo") {
      let rows = try $0.fetch(Old.self, from: "Items")
      #expect(rows.isEmpty)
    }
    for typo in [transform, fetch] {
      try app.expectRefusal(.notFound, [New.self, Shelf.self], [typo, drop], naming: #""Items""#)
    }
    #expect(try await app.rows(Old.self, fetch).count == 3)
  }

  @Test func aModelThatTheUserSkippedIsNoTypo() async throws {
    let migrations = [
      Migration("a") { migrator in
        for name in ["Shelf", "Renamed", "Dropped"] {
          try migrator.transform(name) { (old: Named) in old }
        }
      },
      Migration("b") { try $0.rename(model: "Renamed", to: "Shelf") },
      Migration("c") { try $0.drop(model: "Dropped") },
    ]
    #expect(try await app.open([Old.self, Shelf.self], migrations).total(Old.self) == 3)
  }
}
