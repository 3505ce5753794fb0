import Foundation
import RosterStore
import TestSupport
import Testing

/// An app changes its types in the same release that brings format 2. The upgrade refuses only what
/// format 1 would have refused, and fills in what it would have filled.
struct Format1UpgradeTests {
  /// The fixture's `Values`, with other types for three properties.
  private struct Values<Mood: Storable, Mark: Storable, Address: Storable>: Model {
    static var modelName: String { "Values" }
    var id: Int64 = 0
    var mood: Mood?
    var mark = Mark()
    var address: Address? = Address()
  }

  private enum Calm: String, Storable {
    case calm
    init() { self = .calm }
  }

  private enum Dot: Storable {
    case dot
    init() { self = .dot }
  }

  private let app: Versions
  private let migrations = [
    Migration("Already run") { _ in },
    Migration("Narrow") { migrator in
      let names =
        "flag integer small unsigned double float text data uuid date decimal url level numbers words counts"
      for name in names.split(separator: " ") {
        try migrator.drop(property: String(name), in: "Values")
      }
    },
  ]

  init() throws {
    app = try Versions()
    try FileManager.default.copyItem(
      at: projectRoot.appending(path: "Tests/RosterStoreTests/Fixtures/Version1.sqlite"),
      to: app.url)
  }

  @Test func aNewNestedPropertyIsFilledIn() async throws {
    struct Grown: Storable {
      var city = "", since = Date.now, key = Data()
      var rent: Decimal?
      var floor = 3
      var country: String? = "PL"
    }
    let store = try app.open([Values<String, JSONValue, Grown>.self], migrations)
    let address = try await store.fetch(Values<String, JSONValue, Grown>.self, id: 1)?.address
    #expect(address?.city == "Łódź" && address?.floor == 3 && address?.country == "PL")
  }

  @Test func aNestedPropertyThatIsGoneOrRetypedIsRefused() throws {
    struct Narrow: Storable { var city = "", since = Date.now, key = Data() }
    struct Retyped: Storable {
      var city = "", since = 0.0, key = Data()
      var rent: Decimal?
    }
    try app.expectRefusal(
      .needsMigration, [Values<String, JSONValue, Narrow>.self], migrations, naming: "address.rent")
    try app.expectRefusal(
      .needsMigration, [Values<String, JSONValue, Retyped>.self], migrations,
      naming: "address.since")
  }

  /// Format 1 recorded the way that its made-up values took through a type, and no other.
  @Test func aTypeWithSeveralWaysThroughItsDecoderIsNotTakenForAChangedOne() async throws {
    struct Winding: Storable {
      var isOn = false, hour = 7, amount = 0.0
      var label: String? = "Untitled"
      enum Earlier: CodingKey { case name }
      init() {}
      init(from decoder: any Decoder) throws {
        let values = try decoder.container(keyedBy: CodingKeys.self)
        isOn = try values.decode(Bool.self, forKey: .isOn)
        if isOn { hour = try values.decode(Int.self, forKey: .hour) }
        let whole = try? values.decode(Int.self, forKey: .amount)
        amount = try whole.map(Double.init) ?? values.decode(Double.self, forKey: .amount)
        let name = try decoder.container(keyedBy: Earlier.self).decodeIfPresent(
          String.self, forKey: .name)
        label = try name ?? values.decodeIfPresent(String.self, forKey: .label)
      }
    }
    let stored = #"{"amount":2.5,"hour":7,"isOn":false}"#
    try app.sql(
      """
      UPDATE "Values" SET address = '\(stored)';
      UPDATE _roster_models SET layout = (SELECT json_set(layout, fullkey || '.nested', json(
      '{"":"object",".isOn":"boolean",".hour":"integer",".amount":"integer",".name":"text?"}'))
      FROM json_each(layout, '$.columns') WHERE value ->> 'name' = 'address') WHERE name = 'Values'
      """)
    let store = try app.open([Values<String, JSONValue, Winding>.self], migrations)
    #expect(try await store.fetch(Values<String, JSONValue, Winding>.self).count == 3)
    #expect(try app.sql(#"SELECT DISTINCT address FROM "Values""#) == stored)
  }

  @Test func rowsThatFormat1LetGoBadKeepTheirBytes() async throws {
    struct Same: Storable {
      var city = "", since = Date.now, key = Data()
      var rent: Decimal?
    }
    try app.sql(#"UPDATE "Values" SET address = '{"city":5}' WHERE id > 1"#)
    let rows = #"SELECT mood, mark, address FROM "Values""#
    let before = try app.sql(rows)
    let store = try app.open([Values<Calm, Dot, Same>.self], migrations)
    #expect(try await store.fetch(Values<Calm, Dot, Same>.self, id: 0) != nil)
    await expectError(.undecodable) {
      try await store.fetch(Values<Calm, Dot, Same>.self, id: 1) as Any
    }
    #expect(try app.sql(rows) == before)
  }
}
