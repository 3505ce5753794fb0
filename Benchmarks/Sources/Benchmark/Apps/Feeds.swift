import Foundation
import Roster

struct Feed: Model {
  var id: Int = 0
  var name: String = ""
}

struct Article: Sortable, Groupable, Equatable {
  var id: Int = 0
  var feed: Reference<Feed>?
  var date: Date = .distantPast
  var isRead: Bool = false
  var title: String = ""
  var body: String = ""

  static var defaultSort: [Sort<Self>] { [.descending(\.date)] }
  static var defaultGrouping: Grouping<Self> { .by(.day, of: \.date, order: .reverse) }
}

/// 200 feeds, and articles of 3 KB, newest first, by day. At full size the first feed has 100,000
/// articles, the second 20,000, and the others share 20,000.
@MainActor final class Feeds {
  private let apps: Apps
  private let store: ModelController
  private let raw: RawDatabase
  private var count: Int = 0
  private var dice: Dice = .init(2)
  private var figures: Figures { apps.figures }

  init(_ apps: Apps) async throws {
    self.apps = apps
    store = try apps.folder.open("feeds", [Feed.self, Article.self])
    raw = try RawDatabase(
      apps.folder["raw feeds"], isFull: apps.folder.durability == .full,
      schema: """
        CREATE TABLE feed (id INTEGER PRIMARY KEY, name TEXT);
        CREATE TABLE article (id INTEGER PRIMARY KEY, feed INTEGER, date REAL, isRead INTEGER,
          title TEXT, body TEXT);
        CREATE INDEX article_order ON article (date);
        CREATE INDEX article_feed ON article (feed, date);
        """)
    try await store.add(contentsOf: (1...200).map { Feed(id: $0) })
    for id in 1...200 { try raw.run("INSERT INTO feed VALUES (?, '')", [id]) }
    for _ in 0..<10 {
      let articles: [Article] = newArticles(apps.size / 500 * 7) {
        [1, 1, 1, 1, 1, 2, 3 + $0 % 198][$0 % 7]
      }
      try await store.add(contentsOf: articles)
      try rawAdd(articles)
    }
  }

  func run() async throws {
    for _ in 0..<5 {
      try await figures.time("open feeds") { try await open() }.rest()
      try figures.time("raw open feeds") { try rawList() }
    }
    try await measureEdits()
    try await measureOtherFeeds()
    try await figures.watchingStalls(as: "feeds stall") {
      let list: FetchedDataSource<Article> = try await open()
      for section in list.sections.prefix(200) {
        _ = section.prefix(20).map { list.resolve($0.feed) }
        await Task.yield()
      }
      try await store.save(Feed(id: 1, name: "Watched"))
      try await store.add(contentsOf: newArticles(100) { _ in 1 })
      try await list.settled()
    }
    try await store.close()
  }

  private func measureEdits() async throws {
    let list: FetchedDataSource<Article> = try await open()
    try await list.rest()
    try await apps.besideEdits("renaming") {
      let name: String = dice.words(length: 20)
      for number in 0..<10 {
        let feed = Feed(id: 1, name: "\(name) \(number)")
        let changes: ListChanges = try await figures.time("rename", until: list) {
          try await store.save(feed)
        }
        let cells: [Article] = list.screenful().filter { $0.feed?.id == 1 }
        let updated: [Int] = changes.updatedRows.map { list.sections[$0[0]].ids[$0[1]] }
        try check(Set(cells.map(\.id)).isSubset(of: updated), "updating the cells")
        try check(cells.allSatisfy { list.resolve($0.feed)?.name == feed.name }, "the new name")
      }
      try figures.time("raw rename") {
        try raw.run("UPDATE feed SET name = ? WHERE id = 1", [name])
        return try rawList()
      }
      let ids: [Int] = (0..<10).map { _ in dice.below(count) + 1 }
      for id in ids {
        try await figures.time("mark as read", until: list) {
          try await store.update(Article.self, id: id) { $0.isRead.toggle() }
        }
      }
      try figures.time("raw mark as read") {
        try raw.run("UPDATE article SET isRead = 1 WHERE id = ?", [ids[0]])
        return try rawList()
      }
    }
    try check(list.sections.flatMap(\.ids) == rawList(), "the articles")
  }

  /// From the end of a write to other feeds until a feed's list has taken it in.
  private func measureOtherFeeds() async throws {
    for _ in 0..<5 {
      for (name, feed) in [("other feeds", 1), ("small other feeds", 2)] {
        let list: FetchedDataSource<Article> = try await open(.related(\.feed, to: Feed(id: feed)))
        try await list.rest()
        var deliveries = 0
        let observation: ListObservation = list.observe { _ in deliveries += 1 }
        let articles: [Article] = newArticles(apps.size / 100) { 3 + $0 % 198 }
        try await store.add(contentsOf: articles)
        try await figures.time(name) { try await list.settled() }
        observation.cancel()
        try check(deliveries == 0, "a write to other feeds")
        try rawAdd(articles)
        try figures.time("raw \(name)") { try rawList("WHERE feed = \(feed)") }
      }
    }
  }

  private func open(_ filter: Filter<Article>? = nil) async throws -> FetchedDataSource<Article> {
    let list = FetchedDataSource(Article.self, in: store, where: filter)
    try await list.settled()
    try check(list.screenful().allSatisfy { !$0.body.isEmpty }, "opening the articles")
    return list
  }

  private func newArticles(_ more: Int, feed: (Int) -> Int) -> [Article] {
    let body: String = (0..<10).map { _ in dice.words(length: 290) + " it’s café " }.joined()
    count += more
    return (count - more + 1...count).map { id in
      Article(
        id: id, feed: Reference(id: feed(id)),
        date: Date(timeIntervalSinceReferenceDate: Double(id * 600)), title: dice.words(length: 50),
        body: body)
    }
  }

  private func rawAdd(_ articles: [Article]) throws {
    try raw.transaction {
      for article in articles {
        try raw.run(
          "INSERT INTO article VALUES (?, ?, ?, 0, ?, ?)",
          [article.id, article.feed?.id ?? 0, article.date, article.title, article.body])
      }
    }
  }

  /// Only the ids, which is the least that a list needs.
  private func rawList(_ filter: String = "") throws -> [Int] {
    try raw.rows("SELECT id FROM article \(filter) ORDER BY date DESC") { $0.integer(0) }
  }
}
