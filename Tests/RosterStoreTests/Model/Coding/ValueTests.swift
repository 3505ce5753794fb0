import Foundation
import RosterStore
import TestSupport
import Testing

private enum Level: Int, Codable {
  case low = 10
  case high = 20
}
private enum Mood: String, Codable { case calm, cross }
private enum Outline: Codable, Equatable {
  case dot
  case line(length: Double)
}

private struct Address: Codable, Equatable {
  var city = ""
  var since = Date(timeIntervalSinceReferenceDate: 0.1)
  var rent = Decimal(string: "0.1")
}

private struct Everything: Model, Equatable {
  var id = 0
  var flag = false
  var small: Int8 = 0
  var large: UInt64 = 0
  var real = 0.0
  var single: Float = 0
  var text = ""
  var data = Data()
  var uuid = UUID()
  var date = Date()
  var money = Decimal.zero
  var url: URL?
  var level = Level.low
  var mood: Mood?
  var outline = Outline.dot
  var address: Address?
  var tags: Set<String> = []
  var scores: [String: Double] = [:]
  var maybe: Int? = 7
  var blob: Data?
}

@Suite struct ValueTests {
  @Test func everyValueComesBackEqualAfterReopening() async throws {
    let scratch = try Scratch()
    let rows = [
      Everything(),
      Everything(
        id: .max, flag: true, small: -128, large: UInt64(Int64.max), real: .infinity, single: 0.1,
        text: "\u{FEFF}a\0b e\u{301} 👩‍👩‍👧", data: Data([0, 255]),
        date: Date(timeIntervalSinceReferenceDate: 0.1.nextUp),
        money: Decimal(string: "-12345678901234567890.123456789012345678")!,
        url: URL(string: "https://example.com/a%20b?c"), level: .high, mood: .cross,
        outline: .line(length: -.infinity), address: Address(city: "Łódź\0\""),
        tags: ["a", "b", "c"],
        scores: ["x": 1e-300], maybe: nil, blob: Data()),
      Everything(id: .min, real: -.leastNonzeroMagnitude, text: "007", money: 1e-100),
      Everything(
        id: 5, real: 9_007_199_254_740_994, date: .distantPast, money: .greatestFiniteMagnitude),
    ]
    let first = try openStore(Everything.self, at: .file(scratch["new/folder/a.sqlite"]))
    try await first.add(contentsOf: rows)
    try await first.close()
    let second = try openStore(Everything.self, at: .file(scratch["new/folder/a.sqlite"]))
    #expect(try await second.fetch(Everything.self) == rows.sorted { $0.id < $1.id })
    let text = try await second.fetch(Everything.self, id: .max)?.text ?? ""
    #expect(Array(text.utf8) == Array(rows[1].text.utf8))
  }

  @Test func aValueThatWouldNotComeBackIsRefusedByName() async throws {
    let store = try openStore(Everything.self)
    await expectError(.invalidValue, naming: "real") { try await store.add(Everything(real: .nan)) }
    await expectError(.invalidValue, naming: "large") {
      try await store.add(Everything(large: .max))
    }
    await expectError(.invalidValue, naming: "money") {
      try await store.add(Everything(money: .nan))
    }
    await expectError(.invalidValue, naming: "url") {
      try await store.add(
        Everything(url: URL(string: "a", relativeTo: URL(string: "https://b.test"))))
    }
    #expect(try await store.total(Everything.self) == 0)
  }

  @Test func theShellSeesPlainColumns() async throws {
    let scratch = try Scratch()
    let store = try openStore(Everything.self, at: .file(scratch["a"]))
    let row = Everything(
      flag: true, date: Date(timeIntervalSinceReferenceDate: 2.5), money: 1.5, level: .high,
      mood: .calm, tags: ["x"])
    try await store.add(row)
    #expect(
      try shell(scratch["a"], "SELECT flag, uuid, date, money, level, mood, tags FROM Everything")
        == "1|\(row.uuid.uuidString)|2.5|1.5|20|calm|[\"x\"]")
  }

  @Test func aRowThatDoesNotFitIsNamedAndIsNeverOverwritten() async throws {
    let scratch = try Scratch()
    let store = try openStore(Everything.self, at: .file(scratch["a"]))
    try await store.add(Everything(id: 41))
    for column in ["small", "level", "money", "uuid", "tags"] {
      let old = try shell(scratch["a"], "SELECT quote(\(column)) FROM Everything")
      try shell(scratch["a"], "UPDATE Everything SET \(column) = '12,secret'")
      await expectError(.undecodable, naming: "41", column) {
        try await store.fetch(Everything.self)
      }
      await expectError(.undecodable) { try await store.save(Everything(id: 41)) }
      let error = await #expect(throws: RosterError.self) { try await store.fetch(Everything.self) }
      #expect(error?.description.contains("secret") == false)
      try shell(scratch["a"], "UPDATE Everything SET \(column) = \(old)")
    }
  }

  @Test func everyKindOfIDFindsItsRow() async throws {
    struct Wide: Model { var id: Int64 = 0 }
    struct Named: Model, Equatable { var id = "" }
    let store = try openStore(Wide.self, Named.self)
    try await store.add(Wide(id: -1))
    try await store.add(contentsOf: [Named(id: "e\u{301}"), Named(id: "1"), Named(id: "01")])
    #expect(try await store.fetch(Wide.self, id: -1)?.id == -1)
    #expect(try await store.fetch(Named.self, id: "\u{E9}") == Named(id: "é"))
    #expect(try await store.fetch(Named.self).map(\.id) == ["é", "1", "01"])
    await expectError(.duplicate) { try await store.add(Named(id: "\u{E9}")) }
  }

  @Test func columnsAreNamedByCodingKeys() async throws {
    struct Renamed: Model, Equatable {
      var id = 0
      var first = ""
      var second = ""
      var mood = Mood.calm
      enum CodingKeys: String, CodingKey {
        case id = "key"
        case first = "second"
        case second = "se\"lect"
        case mood = "order"
      }
      static var modelName: String { "a \"ta'ble\"" }
    }
    let store = try openStore(Renamed.self)
    let rows = [
      Renamed(id: 1, first: "b", second: "a", mood: .cross),
      Renamed(id: 2, first: "a", second: "b"),
    ]
    try await store.add(contentsOf: rows)
    #expect(
      try await store.fetch(Renamed.self, where: #Predicate { $0.second == "a" }) == [rows[0]])
    #expect(try await store.fetch(Renamed.self, sort: [.ascending(\.first)]) == rows.reversed())
    #expect(try await store.fetch(Renamed.self, sort: [.ascending(\.mood)]) == rows.reversed())
  }

  @Test func aModelThatCannotSurviveStorageIsRefusedByName() async {
    struct Computed: Model {
      var code = ""
      var id: String { code }
    }
    struct Forgetful: Model {
      var id = 0
      var note = ""
      init() {}
      init(from decoder: any Decoder) throws {
        id = try decoder.container(keyedBy: CodingKeys.self).decode(Int.self, forKey: .id)
      }
    }
    await expectError(.invalidModel, naming: "Computed.id") { try openStore(Computed.self) }
    await expectError(.invalidModel, naming: "Forgetful.note") { try openStore(Forgetful.self) }
    await expectError(.unregisteredModel, naming: "Cookbook") { try openStore(Recipe.self) }
  }
}
