import Foundation
import TestSupport
import Testing

@testable import RosterStore

private enum Size: String, Codable, Comparable, CaseIterable {
  case small, medium, large
  static func < (left: Size, right: Size) -> Bool {
    allCases.firstIndex(of: left)! < allCases.firstIndex(of: right)!
  }
}

private struct Place: Codable, Equatable { var city = "" }

private struct Sample: Model, Equatable {
  var id = 0
  var text = ""
  var indexed = ""
  var tag: String?
  var number = 0
  var maybe: Int?
  var real = 0.0
  var money = Decimal.zero
  var date = Date(timeIntervalSinceReferenceDate: 0)
  var flag = false
  var size = Size.small
  var place = Place()
  var other: Reference<Sample>?
  var length: Int { text.count }
  static var indexes: [[Sort<Sample>]] { [[.ascending(\.indexed)], [.ascending(\.money)]] }
}

private let texts = [
  "", "a", "A", "ab", "b", "\u{E9}", "e\u{301}", "e", "a\0b", "a\0", "%", "_", "天气", "K",
  "\u{212A}",
  "😀", "\u{FFFD}", "1", "01", "\u{FEFF}é",
]
private let numbers = [0, 1, -1, 7, .max, .min, .max - 1]
private let reals: [Double] = [0, -0.0, 0.1, 1e300, .infinity, -.infinity, 9_007_199_254_740_992]
private let decimals = [
  "0", "9", "10", "-10", "-9.5", "0.001", "0.01", "1e30", "0.10000000000000000001", "0.1",
]
.map { Decimal(string: $0)! }

private func leaf(_ random: inout SeededRandom) -> Predicate<Sample> {
  let (text, number, real) = (random.pick(texts), random.pick(numbers), random.pick(reals + [.nan]))
  let (money, size) = (random.pick(decimals), random.pick(Size.allCases))
  let tag = random.pick([text, nil])
  let date = Date(timeIntervalSinceReferenceDate: random.pick(reals))
  let (someTexts, someTags) = ([text, random.pick(texts)], [tag, nil])
  let (someNumbers, someDecimals, range) = ([number, 7], [money, 9], -1...7)
  let reference = Reference<Sample>(id: random.below(5))
  let choices: [Predicate<Sample>] = [
    #Predicate { $0.text == text }, #Predicate { $0.text < text },
    #Predicate { text >= $0.indexed },
    #Predicate { $0.indexed == text }, #Predicate { $0.indexed != $0.text },
    #Predicate { $0.tag != tag }, #Predicate { $0.tag == text }, #Predicate { $0.tag == nil },
    #Predicate { ($0.tag ?? "b") > text },
    #Predicate { $0.text.starts(with: text) }, #Predicate { $0.text.contains(text) },
    #Predicate { someTexts.contains($0.text) }, #Predicate { someTags.contains($0.tag) },
    #Predicate { someNumbers.contains($0.number) }, #Predicate { someDecimals.contains($0.money) },
    #Predicate { $0.number > number }, #Predicate { $0.maybe != number },
    #Predicate { ($0.maybe ?? 1) <= number }, #Predicate { $0.maybe != nil && $0.maybe! > number },
    #Predicate { range.contains($0.number) }, #Predicate { $0.real <= real },
    #Predicate { $0.real != real }, #Predicate { $0.money < money },
    #Predicate { $0.money == money },
    #Predicate { $0.date > date }, #Predicate { $0.flag }, #Predicate { $0.size == size },
    #Predicate { $0.size < size }, #Predicate { $0.place.city == text },
    #Predicate { $0.length > 1 },
    #Predicate { $0.other == reference }, #Predicate { $0.other?.id != number },
    #Predicate { $0.id < number }, #Predicate { $0.tag?.isEmpty == true },
  ]
  return random.pick(choices)
}

private func combined(_ random: inout SeededRandom, depth: Int) -> (
  Filter<Sample>, (Sample) throws -> Bool
) {
  guard depth > 0 else {
    let predicate = leaf(&random)
    return (Filter(predicate), { try predicate.evaluate($0) })
  }
  let (left, right) = (
    combined(&random, depth: depth - 1), combined(&random, depth: random.below(depth))
  )
  return switch random.below(3) {
  case 0: (left.0 && right.0, { try left.1($0) && right.1($0) })
  case 1: (left.0 || right.0, { try left.1($0) || right.1($0) })
  default: (!left.0, { try !left.1($0) })
  }
}

@Suite struct PredicateTests {
  @Test(arguments: 0..<3) func selectsWhatSwiftSelects(seed: Int) async throws {
    var random = SeededRandom(seed: seed)
    let rows = (0..<60).map { id in
      Sample(
        id: id, text: random.pick(texts), indexed: random.pick(texts),
        tag: random.pick([random.pick(texts), nil]), number: random.pick(numbers),
        maybe: random.pick([random.pick(numbers), nil]), real: random.pick(reals),
        money: random.pick(decimals),
        date: Date(timeIntervalSinceReferenceDate: random.pick(reals)),
        flag: random.pick([true, false]), size: random.pick(Size.allCases),
        place: Place(city: random.pick(texts)),
        other: random.pick([Reference(id: random.below(5)), nil]))
    }
    let store = try openStore(Sample.self)
    try await store.add(contentsOf: rows)
    for round in 0..<400 {
      let (filter, test) = combined(&random, depth: round % 3)
      let found = try await store.fetch(Sample.self, where: filter).map(\.id)
      #expect(try found == rows.filter(test).map(\.id), "round \(round)")
    }
  }

  @Test func whatSQLCanExpressRunsThere() throws {
    let store = try openStore(Sample.self)
    let (size, ids, range) = (Size.large, [1, 2], 1..<3)
    let predicates: [Predicate<Sample>] = [
      #Predicate { $0.number > 1 && !($0.text == "a" || $0.tag != nil) },
      #Predicate { $0.size == size && $0.flag }, #Predicate { ids.contains($0.id) },
      #Predicate { $0.other?.id == 3 }, #Predicate { ($0.maybe ?? 0) < 2 },
      #Predicate { range.contains($0.number) },
    ]
    for (index, predicate) in predicates.enumerated() {
      let sql = try store.database.read {
        try SQLBuilder($0.catalog.model(Sample.self).table, in: $0).whereClause(
          Filter(predicate).condition)
      }
      #expect(!sql.contains("roster_call"), "\(index): \(sql)")
    }
  }

  @Test func notEqualIncludesNil() async throws {
    let store = try openStore(Sample.self)
    try await store.add(contentsOf: [
      Sample(id: 1, tag: "a"), Sample(id: 2, tag: "b"), Sample(id: 3),
    ])
    #expect(
      try await store.fetch(Sample.self, where: #Predicate { $0.tag != "a" }).map(\.tag) == [
        "b", nil,
      ])
  }

  @Test func longListsAndLongChainsWork() async throws {
    let store = try openStore(Sample.self)
    try await store.add(contentsOf: (0..<10).map { Sample(id: $0) })
    let ids = Array(5..<100_005)
    #expect(try await store.total(Sample.self, where: #Predicate { ids.contains($0.id) }) == 5)
    let chain = (8..<1500).map { id in Filter<Sample>(#Predicate { $0.id == id }) }
    #expect(try await store.total(Sample.self, where: chain.reduce(chain[0], ||)) == 2)
  }
}
