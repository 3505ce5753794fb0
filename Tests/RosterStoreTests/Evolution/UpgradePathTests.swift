import Foundation
import RosterStore
import Testing

/// Five releases of one app, and every way of skipping some of them.
struct UpgradePathTests {
  struct One: ItemVersion, Sortable {
    var id = ""
    var name: String?
    var size = ""
    static var defaultSort: [Sort<Self>] { [.ascending(\.name)] }
  }

  struct Two: ItemVersion, Sortable, TextSearchable {
    var id = ""
    var name = "Unnamed"
    var size = ""
    var note = "none"
    static var defaultSort: [Sort<Self>] { [.ascending(\.name)] }
    static var searchedProperties: [PartialKeyPath<Self>] { [\.name, \.note] }
  }

  struct Three: ItemVersion, Groupable {
    var id = ""
    var title = "Unnamed"
    var size = ""
    var note = "none"
    var parts: [Reference<Three>] = [Reference(id: "a")]
    static var defaultGrouping: Grouping<Self> { .by(\.note) }
    static var uniqueKeys: [[PartialKeyPath<Self>]] { [[\.title]] }
  }

  struct Four: ItemVersion, TextSearchable {
    var id = ""
    var title = "Unnamed"
    var size: Decimal = 0
    var parts: [Reference<Four>] = [Reference(id: "a")]
    static var indexes: [[Sort<Self>]] { [[.ascending(\.size)], [.ascending(\.title)]] }
    static var searchedProperties: [PartialKeyPath<Self>] { [\.title] }
  }

  struct Five: ItemVersion, Sortable, TextSearchable {
    var id = ""
    var colour = "Écru"
    var title = "Unnamed"
    var size: Decimal = 0
    var parts: [Reference<Five>] = [Reference(id: "a")]
    static var defaultSort: [Sort<Self>] { [.ascending(\.size)] }
    static var indexes: [[Sort<Self>]] { [[.descending(\.colour)]] }
    static var searchedProperties: [PartialKeyPath<Self>] { [\.title, \.colour] }
  }

  struct Sized: Model {
    var id = ""
    var size: Decimal = 0
  }

  let third = Migration("3") { try $0.rename(property: "name", to: "title", in: "Item") }
  let fourth = Migration("4") { migrator in
    try migrator.drop(property: "note", in: "Item")
    try migrator.transform("Item") { (old: One) in
      Sized(id: old.id, size: Decimal(string: old.size) ?? 0)
    }
  }

  @Test(arguments: 0..<8) func everyPathEndsAtWhatANewStoreWouldHold(skipped: Int) async throws {
    let (app, fresh) = try (Versions(), Versions())
    try await app.seed(One(id: "b", name: "Łóżko", size: "10.5"), One(id: "a", size: "9"))
    if skipped & 1 == 0 { _ = try await app.rows(Two.self) }
    if skipped & 2 == 0 { _ = try await app.rows(Three.self, third) }
    if skipped & 4 == 0 { _ = try await app.rows(Four.self, third, fourth) }
    let expected = [Five(id: "a", size: 9), Five(id: "b", title: "Łóżko", size: 10.5)]
    #expect(try await app.rows(Five.self, third, fourth) == expected)

    try await fresh.seed(expected[1], expected[0])
    for query in [
      "SELECT sql FROM sqlite_schema WHERE name <> 'Item' ORDER BY name",
      "SELECT name, type FROM pragma_table_info('Item') ORDER BY name",
      #"SELECT id, hex("_roster_key:size"), hex("_roster_key:colour"), hex(_roster_text) FROM Item ORDER BY _rowid_"#,
      #"SELECT * FROM "_roster_links:Item:parts""#,
      "SELECT * FROM _roster_models; SELECT * FROM _roster_repairs",
    ] {
      #expect(try app.sql(query) == fresh.sql(query))
    }
  }
}
