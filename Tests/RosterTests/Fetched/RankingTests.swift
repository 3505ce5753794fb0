import Foundation
import Roster
import RosterTesting
import TestSupport
import Testing

private struct Memo: Equatable, Sortable, TextSearchable {
  var id = 0
  var body = ""
  var title = ""
  var isPinned = false

  static let isIndexed = TaskLocal(wrappedValue: false)
  static var defaultSort: [Sort<Memo>] { [.relevance, .descending(\.id)] }
  static var searchedProperties: [PartialKeyPath<Memo>] { [\.title, \.body] }
  static var isSearchIndexed: Bool { isIndexed.get() }

  static func filter(searching term: String) -> Filter<Memo>? {
    if term == "pinned" { return Filter(#Predicate { $0.isPinned }) }
    return term.hasPrefix("!")
      ? .matching(String(term.dropFirst())) && #Predicate { $0.isPinned } : nil
  }
}

/// It is searched through a reference and in Swift too.
private struct Clip: Equatable, TextSearchable {
  var id = 0
  var name = ""
  var memo: Reference<Memo>?
  var year = 0

  static var searchedProperties: [PartialKeyPath<Clip>] { [\.memo, \.name, \.year] }
}

@MainActor struct RankingTests {
  let scratch: Scratch

  init() throws { scratch = try Scratch() }

  private func open(_ memos: [Memo], isIndexed: Bool = false) throws -> ModelController {
    let store = try Memo.isIndexed.withValue(isIndexed) {
      try ModelController(
        .file(scratch["memos"]), models: [Memo.self, Clip.self], durability: .relaxed)
    }
    try store.writeAndWait { try $0.add(contentsOf: memos) }
    return store
  }

  /// Each list is the best first. A bar divides the title from the body.
  @Test(arguments: [
    ("cat", ["Cat|", "The cat|", "Cats|", "Scat|", "|cat", "|a cat sat", "|catalog", "|bobcat"]),
    (
      "new york",
      ["New York, New York|", "York, new|", "New in York|", "New Yorker|", "York|new", "|New York"]
    ),
    ("bak bread", ["Baked bread today|", "Bake my bread|"]),
    ("dont", ["Don’t|", "I dont|", "Dontx|", "|don't"]),
    ("кот", ["Мой рыжий кот|", "Котёл|", "Скот|"]),
    ("東京 大学", ["東京大学で学ぶことの意味について考える|", "東京にはとてもたくさんのよい大学|"]),
  ])
  func theBestMatchComesFirst(term: String, texts: [String]) async throws {
    let memos = texts.enumerated().map { id, text in
      let parts = text.components(separatedBy: "|")
      return Memo(id: id, body: parts[1], title: parts[0])
    }
    let store = try open(memos + [Memo(id: 99, title: "Other\u{0C}thing")])
    let list = FetchedDataSource(Memo.self, in: store)
    list.searchTerm = term
    try await list.settled()
    #expect(Array(list.snapshot) == memos)
    #expect(try await store.fetch(Memo.self, where: .matching(term)) == memos)
    #expect(
      try await store.fetch(Memo.self, where: .matching(term), limit: 1, offset: 1) == [memos[1]])
    list.searchTerm = ""
    try await list.settled()
    #expect(list.snapshot.map(\.id) == [99] + memos.indices.reversed())
  }

  @Test func anApostropheMayBeLeftOutButOneThatIsTypedCounts() async throws {
    let store = try open(
      ["Don’t", "O'Brien", "dont", "rock'n'roll"].enumerated().map { Memo(id: $0, title: $1) },
      isIndexed: true)
    for (term, ids) in [
      ("dont", [0, 2]), ("don't", [0]), ("obrien", [1]), ("rocknroll", [3]), ("'", [0, 1, 3]),
    ] {
      #expect(try await store.fetch(Memo.self, where: .matching(term), sort: []).map(\.id) == ids)
    }
  }

  @Test func itIsAKeyLikeAnotherAndGoesByAModelsOwnSearch() async throws {
    let store = try open([
      Memo(id: 1, title: "tea"), Memo(id: 2, title: "green tea", isPinned: true),
      Memo(id: 3, body: "tea", title: "pinned", isPinned: true),
      Memo(id: 4, title: "steak", isPinned: true),
    ])
    let list = FetchedDataSource(Memo.self, in: store, sort: [.descending(\.isPinned), .relevance])
    for (term, ids) in [("tea", [2, 4, 3, 1]), ("!tea", [2, 4, 3]), ("pinned", [3, 2, 4])] {
      list.searchTerm = term
      try await list.settled()
      #expect(list.snapshot.map(\.id) == ids)
    }
  }

  @Test func referencesAndComputedTextCountAndStayLive() async throws {
    let store = try open([Memo(id: 1, title: "Trip 1999"), Memo(id: 2, title: "Other")])
    try await store.add(contentsOf: [
      Clip(id: 1, year: 1999), Clip(id: 2, name: "1999", memo: Reference(id: 2)),
      Clip(id: 3, memo: Reference(id: 1)),
    ])
    let list = FetchedDataSource(Clip.self, in: store, sort: [.relevance])
    list.searchTerm = "1999"
    try await list.settled()
    let table = StrictTable(list)
    #expect(list.snapshot.map(\.id) == [3, 2, 1])
    try await store.save(Memo(id: 2, title: "1999"))
    try await list.settled()
    #expect(list.snapshot.map(\.id) == [2, 3, 1] && table.violations == [])
    #expect(table.batches.map(\.movedRows.count) == [1])
  }

  @Test func aNewTermRefreshesTheRowsThatStay() async throws {
    let list = FetchedDataSource(Memo.self, in: try open([Memo(title: "bakery")]))
    try await list.settled()
    let table = StrictTable(list)
    for term in ["b", "ba", ""] {
      list.searchTerm = term
      try await list.settled()
    }
    #expect(table.batches == [.reload, .reload, .reload])
  }

  @Test(arguments: 0..<4) func editsAndTypingKeepTheOrderOfAFetch(seed: Int) async throws {
    var random = SeededRandom(seed: seed)
    func memo(_ id: Int) -> Memo {
      func text() -> String {
        (0..<random.below(4)).map { _ in random.pick(["tea", "team", "steam", "pot", "x"]) }
          .joined(separator: " ")
      }
      return Memo(id: id, body: text(), title: text(), isPinned: random.below(2) == 0)
    }
    let store = try open((0..<30).map(memo), isIndexed: seed % 2 == 0)
    let list = FetchedDataSource(Memo.self, in: store, grouping: seed < 2 ? nil : .by(\.isPinned))
    list.limit = seed == 1 ? 7 : nil
    let table = StrictTable(list)
    for _ in 0..<25 {
      list.searchTerm = random.pick(["", "t", "te", "tea", "tea p", "tea pot", "pot"])
      try await list.settled()
      let seen = table.batches.count
      let edited = memo(random.below(36))
      try await store.save(edited)
      try await store.delete(Memo.self, id: random.below(60))
      if random.below(4) == 0 {
        try shell(scratch["memos"], "UPDATE Memo SET title = 'tea' WHERE id = \(edited.id)")
      }
      try await list.settled()
      let sort = (seed < 2 ? [] : [.ascending(\Memo.isPinned)]) + Memo.defaultSort
      let expected = try await store.fetch(
        Memo.self, where: .matching(list.searchTerm), sort: sort, limit: list.limit)
      #expect(Array(list.snapshot) == expected && !table.batches[seen...].contains(.reload))
    }
    #expect(table.violations == [])
  }
}
