import Foundation
import TestSupport
import Testing

@testable import RosterStore

/// Merges three values of a model, with no store. Returns the row and the overruled properties.
private func merged<M: Model>(_ base: M?, _ earlier: M, _ later: M) throws -> (M, [String]) {
  let coding = try ModelCoding(M.self)
  let (old, first, second) = try (
    base.map(coding.encode), coding.encode(earlier), coding.encode(later)
  )
  var versions: [Int: PropertyVersions] = [:]
  for column in first.indices where column != coding.id {
    versions[column] = PropertyVersions(
      base: old.map { .value($0[column]) } ?? .forked, mine: first[column], theirs: second[column],
      times: (1, 2))
  }
  var merge = RowMerge(
    versions, over: first, coding: coding, rules: try MergeRules(of: coding, computed: []))
  merge.giveWayIfRefused()
  #expect(merge.overruled[.theirs] ?? [] == [])
  return (
    try coding.decode(merge.values),
    merge.overruled[.mine, default: []].map { coding.fields[$0].name }.sorted()
  )
}

private struct Box<Value: Codable & Sendable>: Model {
  var id = 0
  var value: Value?
}

private func expectMerge<V: Codable & Sendable & Equatable>(
  _ base: V?, _ earlier: V?, _ later: V?, gives expected: V?, conflict: Bool = false,
  sourceLocation: SourceLocation = #_sourceLocation
) throws {
  let (row, overruled) = try merged(Box(value: base), Box(value: earlier), Box(value: later))
  #expect(row.value == expected, sourceLocation: sourceLocation)
  #expect(overruled == (conflict ? ["value"] : []), sourceLocation: sourceLocation)
}

struct RowMergeTests {
  struct Item: Codable, Hashable {
    var id = 0
    var title = ""
    var isDone = false
  }

  struct Price: Codable, Equatable {
    var amount = Decimal.zero
    var currency = "EUR"
    var note: String?
    var tags: Set<String> = []
  }

  struct Point: Codable, Equatable {
    var x = 0.0
    var y = 0.0

    init(_ x: Double, _ y: Double) { (self.x, self.y) = (x, y) }

    init(from decoder: any Decoder) throws {
      var list = try decoder.unkeyedContainer()
      (x, y) = try (list.decode(Double.self), list.decode(Double.self))
    }

    func encode(to encoder: any Encoder) throws { try [x, y].encode(to: encoder) }
  }

  enum Shape: Codable, Equatable { case box(width: Int, height: Int) }

  @Test func ofPlainValuesTheLaterStandsWithAConflict() throws {
    try expectMerge("Plan", "Plan A", "Plan B", gives: "Plan B", conflict: true)
    try expectMerge("Plan", "Plan A", nil, gives: nil, conflict: true)
    try expectMerge(1, 2, 3, gives: 3, conflict: true)
    try expectMerge(1, 2, 2, gives: 2)
    try expectMerge(Data([1]), Data([1, 2]), Data([0, 1]), gives: Data([0, 1]), conflict: true)
    try expectMerge(Point(0, 0), Point(1, 0), Point(0, 1), gives: Point(0, 1), conflict: true)
    let later = Shape.box(width: 1, height: 2)
    try expectMerge(
      .box(width: 1, height: 1), .box(width: 2, height: 1), later, gives: later, conflict: true)
    let rank = SortRank()
    try expectMerge(SortRank(), SortRank(), rank, gives: rank)
  }

  @Test func aNilTextOrCollectionMergesAsAnEmptyOne() throws {
    try expectMerge(nil, "a\nb", "c\nd", gives: "a\nb\nc\nd")
    try expectMerge("a\nb", "a\nb\nc", nil, gives: "c")
    try expectMerge(nil, ["a"], ["b"], gives: ["a", "b"])
    try expectMerge(["a", "b"], ["a"], nil, gives: nil)
  }

  @Test func collectionsKeepBothSidesAdditionsAndRemovals() throws {
    try expectMerge(Set([1, 2]), [1, 2, 3], [2, 4], gives: [2, 3, 4])
    try expectMerge(
      ["a", "b"], ["a", "b", "x", "p"], ["b", "q", "x"], gives: ["b", "q", "x", "p"])
    try expectMerge(["a", "b", "a"], ["b", "a"], ["a", "b"], gives: ["b"])
    try expectMerge(
      ["a", "b", "c"], ["c", "a", "b"], ["a", "b", "c", "d"], gives: ["c", "a", "b", "d"])
    try expectMerge([1, 2], [1, 2, 3], [1, 2, 4], gives: [1, 2, 3, 4])
    try expectMerge(
      ["a": 1, "b": 1], ["a": 2, "b": 1], ["a": 1, "c": 1], gives: ["a": 2, "c": 1])
    try expectMerge(["a": 1], ["a": 2], [:], gives: ["a": 2])
    try expectMerge(["a": 1], ["a": 2, "b": 1], ["a": 3], gives: ["a": 3, "b": 1], conflict: true)
    let (one, other) = (UUID(), UUID())
    try expectMerge(
      [one: ["a"]], [one: ["a", "b"]], [one: [], other: ["c"]], gives: [one: ["b"], other: ["c"]])
  }

  @Test func numbersOfAFixedLengthGoByPositionButReferencesDoNot() throws {
    try expectMerge([0, 0, 0], [1, 0, 0], [0, 0, 2], gives: [1, 0, 2])
    try expectMerge([0, 0], [1, 1], [2, 0], gives: [2, 0], conflict: true)
    try expectMerge([[false, false]], [[true, false]], [[false, true]], gives: [[true, true]])
    func references(_ ids: Int...) -> [Reference<Box<Int>>] { ids.map(Reference.init(id:)) }
    try expectMerge(
      references(1, 2), references(3, 2), references(4, 2), gives: references(3, 4, 2))
  }

  @Test func elementsWithAnIDAreMatchedMovedAndMerged() throws {
    let items = (0..<3).map { Item(id: $0) }
    let (named, done) = (Item(id: 0, title: "Milk"), Item(id: 0, isDone: true))
    let both = Item(id: 0, title: "Milk", isDone: true)
    try expectMerge(
      items, [named, items[1], items[2]], [items[1], items[2], done],
      gives: [items[1], items[2], both])
    try expectMerge(items, [named, items[1], items[2]], [items[2]], gives: [named, items[2]])
    try expectMerge(Set([items[0]]), [named], [done], gives: [both])
  }

  @Test func aStructGoesByPropertyAndKeepsClashingPlainValuesTogether() throws {
    try expectMerge(
      Price(note: "x"), Price(amount: 5, note: "x"), Price(currency: "JPY"),
      gives: Price(amount: 5, currency: "JPY"))
    try expectMerge(
      Price(), Price(amount: 15000, currency: "JPY", note: "a\nb", tags: ["x"]),
      Price(amount: 110, tags: ["y"]),
      gives: Price(amount: 110, note: "a\nb", tags: ["x", "y"]), conflict: true)
  }

  @Test func numbersAndTextsComeThroughAMergeExactly() throws {
    struct Values: Codable, Equatable {
      var reals = [
        Double.infinity, -0.0, .leastNonzeroMagnitude, 0.1 + 0.2, 1e300, 1e-7, 1e16,
        123_456_789_012_345_680,
      ]
      var integers = [Int.max, .min, 9_007_199_254_740_993]
      var large = UInt64.max
      var decimals = ["0.00001", "1.00000000000000000001", "19.99"].compactMap {
        Decimal(string: $0)
      }
      var texts = ["nan", "inf", "1", "\"\u{0}/"]
      var date = Date(timeIntervalSinceReferenceDate: 0.123_456_789)
      var first = 0
      var second = 0
    }
    try expectMerge(
      Values(), Values(first: 1), Values(second: 1), gives: Values(first: 1, second: 1))
  }

  @Test func aKeyThatOnlyANewerAppKnowsSurvives() throws {
    let codec = try #require(Codec.of(Item.self))
    let property = PropertyVersions(
      base: .value(.text(#"{"id":0,"isDone":false,"title":""}"#)),
      mine: .text(#"{"id":0,"isDone":false,"title":"Mine"}"#),
      theirs: .text(#"{"due":[1],"id":0,"isDone":false,"title":"Theirs"}"#), times: (2, 1))
    let merge = PropertyMerge(
      field: Field(name: "item", codec: codec, isOptional: false), rule: nil)
    #expect(
      merge.merge(property, with: Differ()).value
        == .text(#"{"due":[1],"id":0,"isDone":false,"title":"Mine"}"#))
  }

  struct Ruled: Model, Equatable {
    var id = 0
    var likes: UInt8 = 5
    var spent: Decimal?
    var amount = 0
    var currency = "EUR"
    var best: Int?
    var tags: [String] = []

    static var mergeRules: [MergeRule<Ruled>] {
      [
        .counter(\.likes), .counter(\.spent), .whole(\.amount, \.currency),
        .custom(\.best) { _, earlier, later in
          earlier.flatMap { first in later.map { max(first, $0) } }
        },
      ]
    }
  }

  @Test func rulesReplaceTheDefaults() throws {
    #expect(
      try merged(Ruled(), Ruled(likes: 6, spent: 2), Ruled(likes: 6, spent: 3)) == (
        Ruled(likes: 7, spent: 5), []
      ))
    #expect(try merged(Ruled(), Ruled(likes: 0), Ruled(likes: 1)) == (Ruled(likes: 1), ["likes"]))
    #expect(try merged(Ruled(), Ruled(best: 9), Ruled(best: 4)) == (Ruled(best: 9), []))
    #expect(try merged(Ruled(best: 1), Ruled(), Ruled(best: 4)) == (Ruled(), []))
    #expect(
      try merged(Ruled(), Ruled(amount: -15000, currency: "JPY"), Ruled(amount: -110))
        == (Ruled(amount: -110), ["amount", "currency"]))
    #expect(
      try merged(Ruled(), Ruled(amount: 1), Ruled(likes: 6)) == (Ruled(likes: 6, amount: 1), []))
  }

  @Test func forkedHistoriesKeepEverything() throws {
    #expect(
      try merged(
        nil, Ruled(likes: 9, spent: 10, tags: ["a", "b"]),
        Ruled(likes: 7, spent: 9, tags: ["a", "c"]))
        == (Ruled(likes: 9, spent: 10, tags: ["a", "b", "c"]), []))
  }

  struct Trip: ValidatedModel, Equatable {
    struct Invalid: Error {}
    var id = 0
    var start = 0
    var end = 9
    var guests: Set<String> = []
    var title = ""

    func validate() throws { if start > end || guests.count > 1 { throw Invalid() } }
  }

  @Test func aRowThatTheModelRefusesGivesWayToTheLaterSide() throws {
    #expect(
      try merged(Trip(), Trip(guests: ["a"], title: "Oslo"), Trip(guests: ["b"]))
        == (Trip(guests: ["b"], title: "Oslo"), ["guests"]))
    #expect(try merged(Trip(), Trip(start: 7), Trip(end: 3)) == (Trip(end: 3), ["end", "start"]))
    #expect(
      try merged(Trip(), Trip(start: 10), Trip(title: "x")) == (Trip(start: 10, title: "x"), []))
  }

  protocol Rules { static var rules: [MergeRule<Senseless<Self>>] { get } }

  struct Senseless<R: Rules>: Model {
    var id = 0
    var count = 0
    var price = Price()
    var parent = Reference<Senseless>(id: 0)
    var double: Int { count * 2 }

    static var modelName: String { "Row" }
    static var mergeRules: [MergeRule<Senseless>] { R.rules }
  }

  @Test func aRuleThatMakesNoSenseIsRefusedAtOpening() async {
    enum ID: Rules { static var rules: [MergeRule<Senseless<Self>>] { [.counter(\.id)] } }
    enum Twice: Rules {
      static var rules: [MergeRule<Senseless<Self>>] { [.counter(\.count), .local(\.count)] }
    }
    enum Nested: Rules {
      static var rules: [MergeRule<Senseless<Self>>] { [.counter(\.price.amount)] }
    }
    enum Computed: Rules { static var rules: [MergeRule<Senseless<Self>>] { [.whole(\.double)] } }
    enum Empty: Rules { static var rules: [MergeRule<Senseless<Self>>] { [.whole()] } }
    enum Required: Rules { static var rules: [MergeRule<Senseless<Self>>] { [.local(\.parent)] } }
    struct Summed: Model {
      var id = 0
      var count = 0
      var parent: Reference<Summed>?
      static var summaries: [ModelSummary<Summed>] { [.count(\.count, of: \Summed.parent)] }
      static var mergeRules: [MergeRule<Summed>] { [.counter(\.count)] }
    }
    let cases: [(any Model.Type, String)] = [
      (Senseless<ID>.self, "Row.id"), (Senseless<Twice>.self, "twice"),
      (Senseless<Nested>.self, "stored property"),
      (Senseless<Computed>.self, "stored property"), (Senseless<Empty>.self, "no property"),
      (Senseless<Required>.self, "optional"), (Summed.self, "summary"),
    ]
    for (model, cause) in cases {
      await expectError(.invalidModel, naming: cause) {
        _ = try await ModelController(.temporary, models: [model])
      }
    }
  }
}
