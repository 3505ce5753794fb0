import Foundation
import Testing

@testable import RosterStore

struct AutomaticMigrationTests {
  struct Item: ItemVersion {
    var id = 0
    var name = ""
    var wood: String?
  }

  struct Shelf: ShelfVersion { var id = 0 }

  let app: Versions

  init() async throws {
    app = try Versions()
    try await app.seed(Item(id: 1, name: "Łódź", wood: "oak"), Item(id: 2, name: "desk"))
  }

  @Test func oldRowsTakeANewPropertysInitValue() async throws {
    struct New: ItemVersion {
      var token = UUID()
      var id = 0
      var name = ""
      var wood: String? = "pine"
      var legs: Int? = 4
      var note: String?
      var tags = ["new"]
    }
    let rows = try await app.rows(New.self, beside: [Shelf.self])
    #expect(rows.map(\.wood) == ["oak", nil])
    #expect(rows.allSatisfy { $0.legs == 4 && $0.note == nil && $0.tags == ["new"] })
    #expect(rows[0].token != rows[1].token)
    #expect(try await app.rows(New.self) == rows)
  }

  @Test func anOptionalBecomesRequiredAndBack() async throws {
    struct New: ItemVersion {
      var id = 0
      var name = ""
      var wood = "pine"
    }
    #expect(try await app.rows(New.self).map(\.wood) == ["oak", "pine"])
    #expect(try await app.rows(Item.self).map(\.wood) == ["oak", nil])
    // A migration says that the required property is the newer one, so its values are final.
    let final = Migration("final") { _ in }
    #expect(try await app.rows(New.self, final).map(\.wood) == ["oak", "pine"])
    #expect(try await app.rows(Item.self, final).map(\.wood) == ["oak", "pine"])
  }

  @Test func aChangedSortOrSearchCoversOldRows() async throws {
    struct ByName: ItemVersion, Sortable, TextSearchable {
      var id = 0
      var name = ""
      var wood: String?
      static var defaultSort: [Sort<Self>] { [.ascending(\.name)] }
      static var searchedProperties: [PartialKeyPath<Self>] { [\.name] }
    }
    struct ByWood: ItemVersion, Sortable, TextSearchable {
      var id = 0
      var name = ""
      var wood: String?
      static var defaultSort: [Sort<Self>] { [.descending(\.name)] }
      static var searchedProperties: [PartialKeyPath<Self>] { [\.wood] }
    }
    let folded = "SELECT CAST(_roster_text AS TEXT) FROM Item WHERE id = 1"
    #expect(try await app.rows(ByName.self).map(\.id) == [2, 1])
    #expect(try app.sql(folded) == "lodz")
    #expect(try await app.rows(ByWood.self).map(\.id) == [1, 2])
    #expect(try app.sql(folded) == "oak")
    try await app.seed(Item(id: 3))
    #expect(try app.sql("SELECT * FROM Item WHERE id = 1") == "1|Łódź|oak")
  }

  @Test func aMissingPropertyOrAChangeOfTypeIsRefusedWithTheLineToWrite() throws {
    struct New: ItemVersion {
      var id = ""
      var title = ""
      var wood: Int?
    }
    try app.expectRefusal(
      .needsMigration, [Shelf.self, New.self],
      naming: #"rename(property: "name", to: "title", in: "Item")"#,
      #"drop(property: "name", in: "Item")"#, "Item.wood", "Item.id", #"transform("Item")"#)
  }

  @Test func aChangeOfAReferencesTargetIsAChangeOfType() async throws {
    struct OnItem: ShelfVersion {
      var id = 0
      var owner: Reference<Item>?
    }
    struct OnShelf: ShelfVersion {
      var id = 0
      var owner: Reference<OnShelf>?
    }
    try await app.seed(OnItem())
    try app.expectRefusal(.needsMigration, [OnShelf.self], naming: "Shelf.owner", "transform")
  }

  @Test func aModelWhoseNameChangesOnlyInCaseAsksForARename() async throws {
    struct New: Model {
      static let modelName = "ITEM"
      var id = 0
      var name = ""
      var wood: String?
    }
    try app.expectRefusal(
      .needsMigration, [New.self], naming: #"rename(model: "Item", to: "ITEM")"#)
    let rename = Migration("case") { try $0.rename(model: "Item", to: "ITEM") }
    #expect(try await app.rows(New.self, rename).count == 2)
  }

  @Test func aNewUniqueKeyThatTheRowsBreakIsRefused() async throws {
    struct New: ItemVersion {
      var id = 0
      var name = ""
      var wood: String?
      static var uniqueKeys: [[PartialKeyPath<Self>]] { [[\.name]] }
    }
    try await app.seed(Item(id: 3, name: "\u{E9}"), Item(id: 4, name: "e\u{301}"))
    try app.expectRefusal(.duplicate, [New.self], naming: "Item.name")
    let prune = Migration("prune") { try $0.execute("DELETE FROM Item WHERE id = 4") }
    #expect(try await app.rows(New.self, prune).count == 3)
  }

  @Test func aNewRequiredReferenceMustLeadSomewhere() async throws {
    struct New: ItemVersion {
      var id = 0
      var name = ""
      var wood: String?
      var shelf = Reference<Shelf>(id: 7)
    }
    try app.expectRefusal(.missingReference, [New.self, Shelf.self], naming: "Item.shelf")
    try await app.seed(Shelf(id: 7))
    #expect(try await app.rows(New.self, beside: [Shelf.self]).map(\.shelf.id) == [7, 7])
  }

  @Test func anUnchangedStoreOpensWhileAnotherConnectionWrites() throws {
    let writer = try Connection(path: app.url.path)
    let store = try writer.transaction(writing: true) { try app.open([Item.self]) }
    #expect(try store.readAndWait { try $0.total(Item.self) } == 2)
  }

  @Test func aDroppedTriggerIsMadeAgain() async throws {
    let triggers = "SELECT count(*) FROM sqlite_schema WHERE type = 'trigger'"
    let count = try app.sql(triggers)
    try app.sql(#"DROP TRIGGER "_roster_after_update:Item""#)
    #expect(try await app.rows(Item.self).count == 2)
    #expect(try app.sql(triggers) == count)
  }
}
