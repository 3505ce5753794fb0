import Foundation
import RosterStore
import Testing

struct OwnCodableTests {
  /// Its raw value is its name, and its own `Codable` has its colour too.
  struct Tag: RawRepresentable, Codable {
    var rawValue: String
    var colour = 0

    enum CodingKeys: CodingKey { case name, colour }

    init(rawValue: String) { self.rawValue = rawValue }
    init(_ name: String, _ colour: Int) { (rawValue, self.colour) = (name, colour) }

    init(from decoder: any Decoder) throws {
      let values = try decoder.container(keyedBy: CodingKeys.self)
      try self.init(
        values.decode(String.self, forKey: .name), values.decode(Int.self, forKey: .colour))
    }

    func encode(to encoder: any Encoder) throws {
      var values = encoder.container(keyedBy: CodingKeys.self)
      try values.encode(rawValue, forKey: .name)
      try values.encode(colour, forKey: .colour)
    }
  }

  struct Box<Value: Storable>: Model {
    static var modelName: String { "Item" }
    var id = 0
    var value = Value()
  }

  @Test func aRawValueTypeKeepsItsOtherFieldsAndStillSortsByItsRawValue() async throws {
    let app = try Versions()
    try await app.seed(Box(id: 1, value: "b"))
    let store = try app.open([Box<Tag>.self])
    try await store.add(contentsOf: [
      Box(id: 2, value: Tag("a", 5)), Box(id: 3, value: Tag("c", 0)),
    ])
    try await store.update(Box<Tag>.self, id: 3) { $0.value.colour = 9 }
    let tags = try await store.fetch(Box<Tag>.self, sort: [.ascending(\.value)]).map(\.value)
    #expect(tags.map { "\($0.rawValue)\($0.colour)" } == ["a5", "b0", "c9"])
    #expect(
      try await store.fetch(Box<Tag>.self, where: Filter(format: "value < 'c'")).map(\.id) == [
        1, 2,
      ])
  }

  @Test func oneThatHidesItsOtherFieldsInASingleValueIsRefusedByName() async throws {
    struct Code: RawRepresentable, Storable {
      var rawValue = ""
      var suffix = ""
      init() {}
      init(rawValue: String) { self.rawValue = rawValue }
      func encode(to encoder: any Encoder) throws { try (rawValue + suffix).encode(to: encoder) }
    }
    let store = try openStore(Box<Code>.self)
    var box = Box<Code>()
    try await store.add(box)
    box.value.suffix = "x"
    await expectError(.invalidValue, naming: "Item.value", "raw value") {
      try await store.save(box)
    }
  }

  @Test func textThatSpellsANumberStaysTextAndTheNumberANumber() async throws {
    let texts = ["nan", "inf", "-inf", #"say "nan"#, #"\nan"#].map(JSONValue.text)
    let value = JSONValue.object(["inf": .array(texts + [.number(.infinity), .number(-.infinity)])])
    let store = try openStore(Box<JSONValue>.self)
    try await store.add(Box(value: value))
    #expect(try await store.fetch(Box<JSONValue>.self).map(\.value) == [value])
  }

  @Test func aFormatStringReachesPastAnEnumWhoseCasesCannotBeListed() async throws {
    enum Mood: String, Codable { case calm }
    struct Step: Codable { var name = "Stir" }
    struct Plan: Storable {
      var mood = Mood.calm
      var title = "Soup"
      var steps = [Step()]
      var date = Date(timeIntervalSinceReferenceDate: 5)
    }
    let store = try openStore(Box<Plan?>.self)
    try await store.add(contentsOf: [Box<Plan?>(), Box<Plan?>(id: 1, value: Plan())])
    let filters: [Filter<Box<Plan?>>] = try [
      Filter(format: "ANY value.steps.name == 'Stir'"), Filter(format: "value.title.length == 4"),
      Filter(format: "value.steps.@count == 1"), Filter(format: "value.date < %@", Date.now),
    ]
    for filter in filters {
      #expect(try await store.fetch(Box<Plan?>.self, where: filter).map(\.id) == [1])
    }
  }
}

extension OwnCodableTests.Tag: Storable { init() { self.init("", 0) } }
