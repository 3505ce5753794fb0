import Foundation
import RosterStore
import Testing

struct RelatedMigrationTests {
  struct Shelf: ShelfVersion {
    var id = 0
    var name = ""
  }

  struct Item<Home: Model>: ItemVersion {
    var id = 0
    var home: Reference<Home>?
    var visited: [Reference<Home>] = []
    static var deleteRules: [DeleteRule<Self>] { [.cascade(\.home)] }
  }

  let app: Versions

  init() async throws {
    app = try Versions()
    let (top, low) = (Shelf(id: 1, name: "top"), Shelf(id: 2, name: "low"))
    try await app.seed(
      top, low, Item(id: 1, home: Reference(top)),
      Item(id: 2, home: Reference(low), visited: [Reference(low), Reference(top)]))
  }

  @Test func aModelThatIsNotListedFollowsARenameAndKeepsItsRules() async throws {
    struct Rack: Model {
      enum CodingKeys: String, CodingKey {
        case id = "number"
        case name
      }
      var id = 0
      var name = ""
    }
    let rename = Migration("rack") { migrator in
      try migrator.rename(model: "Shelf", to: "Rack")
      try migrator.rename(property: "id", to: "number", in: "Rack")
      try migrator.execute("UPDATE Item SET id = id + 10")
    }
    try await app.open([Rack.self], [rename]).delete(Rack.self, id: 1)
    let items = try await app.rows(Item<Rack>.self, beside: [Rack.self], rename)
    #expect(items == [Item(id: 12, home: Reference(id: 2), visited: [Reference(id: 2)])])
  }

  @Test func referencesFollowIDsThatChangeTheirType() async throws {
    struct New: ShelfVersion {
      var id = UUID()
      var name = ""
    }
    let migration = Migration("uuids") {
      try $0.transform("Shelf") { (old: Shelf) in New(name: old.name) }
    }
    let shelves = try await app.rows(New.self, migration)
    #expect(shelves.map(\.name) == ["top", "low"])
    let items = try await app.rows(Item<New>.self, beside: [New.self], migration)
    #expect(items.map(\.home?.id) == shelves.map(\.id))
    #expect(items[1].visited.map(\.id) == shelves.reversed().map(\.id))
  }

  @Test func referencesThatAMigrationChangesItselfAreNotChangedAgain() async throws {
    struct Bare: Model {
      var id = 0
      var home: Int?
    }
    let migration = Migration("shift") { migrator in
      for _ in 0..<2 {
        try migrator.transform("Shelf") { (old: Shelf) in Shelf(id: old.id + 1, name: old.name) }
      }
      try migrator.transform("Item") { (old: Bare) in
        Bare(id: old.id, home: old.home.map { $0 + 2 })
      }
    }
    let items = try await app.rows(Item<Shelf>.self, beside: [Shelf.self], migration)
    #expect(items.map(\.home?.id) == [3, 4])
    #expect(items[1].visited.map(\.id) == [4, 3])
  }

  @Test func renamingOntoAModelInUseThrowsUntilThatIsDropped() async throws {
    let clash = Migration("clash") { try $0.rename(model: "Shelf", to: "Item") }
    try app.expectRefusal(.duplicate, [], [clash], naming: "Item")
    let drop = Migration("drop") { try $0.drop(model: "Item") }
    #expect(try await app.rows(Shelf.self, drop).count == 2)
    #expect(try app.sql("SELECT name FROM sqlite_schema WHERE name LIKE '%Item%'") == "")
  }
}
