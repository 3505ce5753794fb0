import Foundation
import Roster
import Testing

private enum Level: Int, Codable { case low, high }

private struct Entry: Sortable {
  var id = 0
  var name = ""
  var number = 0
  var ratio: Float = 0
  var flag: Bool?
  var date: Date?
  var money: Decimal?
  var token: UUID?
  var level: Level?
  var tags: [String] = []
  var scores: [String: Int] = [:]
  var parent: Reference<Entry>?
  var links: [Reference<Entry>] = []

  static var defaultSort: [Sort<Entry>] { [.ascending(\.name)] }
}

private let token = UUID()

private func entries() throws -> Agreement<Entry> {
  try Agreement([
    Entry(),
    Entry(
      id: 1, name: "é", number: 3, ratio: 0.1, flag: true, date: .distantPast, money: 2.5,
      token: token, level: .high, tags: ["a", "b"], scores: ["x": 1], parent: Reference(id: 1),
      links: [Reference(id: 0)]),
    Entry(
      id: 2, name: "b", number: -4, ratio: .infinity, flag: false, date: .distantFuture, money: 10,
      token: UUID(), level: .low, tags: ["b"], parent: Reference(id: 0)),
  ])
}

/// Each form of `#Predicate` selects what Swift selects.
@Suite struct PredicateFormTests {
  @Test func textComparesAsInSwiftWhateverItsSpelling() throws {
    struct Word: Model {
      var id = 0
      var text = ""
    }
    let composed = ["가", "각", "간", "개", "나", "한", "한국", "하", "é", "ez", "f"]
    let decomposed = composed.map(\.decomposedStringWithCanonicalMapping)
    let texts = composed + decomposed + decomposed.map { String($0.unicodeScalars.dropLast()) }
    let words = try Agreement(texts.enumerated().map { Word(id: $0, text: $1) })
    for text in texts {
      try words.check(#Predicate { $0.text < text })
      try words.check(#Predicate { $0.text >= text })
      try words.check(#Predicate { $0.text == text })
    }
  }
  @Test func optionals() throws {
    let all = try entries()
    let (now, amount, high, wanted) = (Date.now, Decimal(3), Level.high, token)
    let (levels, flags, tokens): ([Level?], [Bool?], [UUID?]) = ([.low, nil], [false], [token])
    try all.check(#Predicate { $0.flag != true })
    try all.check(#Predicate { $0.flag ?? true })
    try all.check(#Predicate { !($0.flag ?? false) })
    try all.check(#Predicate { ($0.date ?? now) >= now })
    try all.check(#Predicate { ($0.money ?? amount) <= amount })
    try all.check(#Predicate { ($0.level ?? high) == high })
    try all.check(#Predicate { $0.token != wanted })
    try all.check(#Predicate { levels.contains($0.level) })
    try all.check(#Predicate { !flags.contains($0.flag) })
    try all.check(#Predicate { !tokens.contains($0.token) })
    try all.check(#Predicate { $0.date.flatMap { $0 < now } == true })
    try all.check(#Predicate { if let money = $0.money { money > amount } else { true } })
  }

  @Test func numbersAndRanges() throws {
    let all = try entries()
    let (low, high, ratios) = (5, 1, [Float(0.1), .infinity])
    try all.check(#Predicate { $0.ratio == 0.1 })
    try all.check(#Predicate { ratios.contains($0.ratio) })
    try all.check(#Predicate { -$0.number > $0.id })
    try all.check(#Predicate { $0.number != 0 && 12 / $0.number == 4 })
    try all.check(#Predicate { $0.id == 1 ? $0.number > 0 : $0.number < 0 })
    try all.check(#Predicate { (high..<low).contains($0.number) })
    try all.check(#Predicate { (0...$0.id).contains($0.number) })
    try all.check(#Predicate { low <= high && (low...high).contains($0.number) })
    try all.check(#Predicate { low > high || (low..<high).contains($0.number) })
  }

  @Test func collections() throws {
    let all = try entries()
    let first = Reference<Entry>(id: 0)
    try all.check(#Predicate { _ in false })
    try all.check(#Predicate { $0.tags.contains("a") })
    try all.check(#Predicate { $0.tags.allSatisfy { $0 == "b" } })
    try all.check(#Predicate { entry in entry.tags.contains { $0 == entry.name } })
    try all.check(#Predicate { $0.tags.starts(with: $0.tags) })
    try all.check(#Predicate { $0.tags.max() == "b" })
    try all.check(#Predicate { $0.scores["x"] == 1 })
    try all.check(#Predicate { !$0.links.contains(first) })
    try all.check(#Predicate { $0.links.isEmpty })
    try all.check(#Predicate { "abe\u{301}".contains($0.name) })
  }

  @Test func swiftSeesOnlyTheRowsThatTheOtherTermsLetThrough() async throws {
    let dated = Filter<Entry>(#Predicate { $0.date != nil })
    let now = Date.now
    let past = Filter<Entry>(#Predicate { $0.date! < now })
    #expect(try await entries().store.fetch(Entry.self, where: dated && past).map(\.id) == [1])
  }
}
