import Foundation
import RosterStore
import Testing

private protocol Part: Codable, Equatable, Sendable { init() }

struct NestedMigrationTests {
  enum Mood: String, Codable { case calm, cross }

  fileprivate struct Old: Part {
    var mood = Mood.calm
    var city = ""
    var floor: Int? = 1
    var rooms: [Old] = []
  }

  fileprivate struct Grown: Part {
    var mood = Mood.calm
    var city = ""
    var floor: Int? = 1
    var rooms: [Grown] = []
    var key = UUID()
    var country: String? = "PL"
  }

  /// The nested type is in every kind of place, and its `init()` value can be reached.
  fileprivate struct Everywhere<P: Part>: ItemVersion {
    var id = 0
    var home = P()
    var work: P?
    var past: [P] = []
    var named: [String: P] = [:]
  }

  /// No value of the nested type can be reached.
  fileprivate struct Listed<P: Part>: ItemVersion {
    var id = 0
    var past: [P] = []
  }

  let app: Versions

  init() throws { app = try Versions() }

  @Test func aNewNestedPropertyTakesItsInitValueAtAnyDepth() async throws {
    let old = Old(mood: .cross, city: "Łódź", floor: nil)
    var outer = old
    outer.rooms = [old]
    try await app.seed(Everywhere(home: outer, work: old, past: [old, old], named: ["a": old]))
    let row = try await app.rows(Everywhere<Grown>.self)[0]
    let all = [row.home, row.work].compactMap { $0 } + row.home.rooms + row.past + row.named.values
    #expect(Set(all.map(\.key)).count == 6)
    #expect(all.allSatisfy { $0.country == "PL" && $0.city == "Łódź" && $0.mood == .cross })
    #expect(all.allSatisfy { $0.floor == nil })
    #expect(try await app.rows(Everywhere<Grown>.self) == [row])
  }

  @Test func aNestedOptionalMayBecomeRequired() async throws {
    struct New: Part {
      var mood = Mood.calm
      var city = ""
      var floor = 9
      var rooms: [New] = []
    }
    try await app.seed(Everywhere(home: Old(floor: nil), past: [Old(floor: 2)]))
    #expect(try await app.rows(Everywhere<New>.self) == [Everywhere(past: [New(floor: 2)])])
  }

  @Test func whereNoValueCanBeKnownATransformGivesIt() async throws {
    try await app.seed(Listed(past: [Old(city: "Oslo")]))
    try app.expectRefusal(
      .needsMigration, [Listed<Grown>.self], naming: "Item.past", "key", #"transform("Item")"#)
    let migration = Migration("keys") {
      try $0.transform("Item") { (old: Listed<Old>) in
        Listed(id: old.id, past: old.past.map { Grown(city: $0.city) })
      }
    }
    #expect(try await app.rows(Listed<Grown>.self, migration)[0].past.map(\.city) == ["Oslo"])
  }

  @Test func aNestedPropertyMayGoOnlyIfItHoldsNoData() async throws {
    struct New: Part {
      var mood = Mood.calm
      var city = ""
      var rooms: [New] = []
      var note: String?
    }
    try await app.seed(Listed(id: 1, past: [Old(floor: nil, rooms: [Old(floor: 3)])]))
    try app.expectRefusal(.needsMigration, [Listed<New>.self], naming: "Item.past[].floor")
    let unaware = Migration("unaware") { try $0.transform("Item") { (old: Listed<New>) in old } }
    try app.expectRefusal(.needsMigration, [Listed<New>.self], [unaware], naming: "floor")
    try app.sql("UPDATE Item SET past = json_remove(past, '$[0].rooms[0].floor')")
    #expect(try await app.rows(Listed<New>.self)[0].past == [New(rooms: [New()])])
  }

  @Test func aNestedChangeOfTypeIsRefusedEvenIfTheJSONWouldDecode() async throws {
    struct New: Part {
      var mood = Mood.calm
      var city = ""
      var floor: Date?
      var rooms: [New] = []
    }
    try await app.seed(Listed(past: [Old()]))
    try app.expectRefusal(.needsMigration, [Listed<New>.self], naming: "Item.past[].floor", "type")
  }

  @Test func theRecordedFactsAreTheFileFormat() async throws {
    enum Shape: Codable, Equatable { case circle(Double) }
    struct Parsed: Codable, Equatable {
      let value: UUID
      init(from decoder: any Decoder) throws {
        value = UUID(uuidString: try String(from: decoder))!
      }
    }
    struct Odd: Part {
      var mood: Mood? = .calm
      var shape = Shape.circle(1)
      var parsed: [Parsed] = []
      var counts = [UUID(): 1]
      var url: URL?
    }
    try await app.seed(Listed(past: [Odd()]))
    let facts = try app.sql(
      "SELECT property, owner, label, holds FROM _roster_facts ORDER BY 1, 2, 3, 4")
    #expect(
      facts.replacing("NestedMigrationTests.", with: "").split(separator: "\n").sorted() == [
        "id|||integer Int", "past|Array<Odd>|[]|Odd", "past|Array<Odd>||array",
        "past|Array<Parsed>||array", "past|Dictionary<UUID, Int>|[]|integer Int",
        "past|Dictionary<UUID, Int>|[]|uuid UUID", "past|Dictionary<UUID, Int>||array",
        "past|Mood/calm||=calm", "past|Mood/calm||text String",
        #"past|Mood|cases|{"calm":"calm","cross":"cross"}"#,
        "past|Odd|.counts|Dictionary<UUID, Int>", "past|Odd|.mood|Mood/calm", "past|Odd|.mood|null",
        "past|Odd|.parsed|Array<Parsed>", "past|Odd|.shape|Shape/circle", "past|Odd|.url|null",
        "past|Odd||object", "past|Shape/circle.circle|._0|real Double",
        "past|Shape/circle.circle||object", "past|Shape/circle|.circle|Shape/circle.circle",
        "past|Shape/circle||object", "past|||Array<Odd>",
      ])
    #expect(
      try app.sql(
        "SELECT DISTINCT quote(specimen), hex(rows), areAll FROM _roster_facts WHERE property = 'past'"
      ) == "NULL|00|1")
  }
}
