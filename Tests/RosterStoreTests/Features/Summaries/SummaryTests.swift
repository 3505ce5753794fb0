import Foundation
import TestSupport
import Testing

@testable import RosterStore

struct SummaryTests {
  struct Folder: Model, Equatable {
    var id = ""
    var unread = 0
    static var summaries: [ModelSummary<Folder>] {
      [.sum(\.unread, of: \Feed.folder, adding: \.unread)]
    }
  }

  struct Feed: Model, Equatable {
    var id = 0
    var folder: Reference<Folder>?
    var all = 0
    var unread = 0
    var odd = 0
    var cost: Decimal = 0
    var words: Int32 = 0
    var newest: Reference<Article>?
    var lastUnread: Reference<Article>?

    static var deleteRules: [DeleteRule<Feed>] { [.cascade(\.folder)] }
    static var summaries: [ModelSummary<Feed>] {
      let unread = Filter(#Predicate<Article> { !$0.isRead })
      let (titles, price) = (["é", "b"], Decimal(2))
      let odd = #Predicate<Article> {
        titles.contains($0.title) || ($0.title > "c" && $0.price < price) || $0.day == nil
      }
      return [
        .count(\.all, of: \Article.feed), .count(\.unread, of: \Article.feed, where: unread),
        .count(\.odd, of: \Article.feed, where: Filter(odd)),
        .sum(\.cost, of: \Article.feed, adding: \.price),
        .sum(\.words, of: \Article.feed, adding: \.words, where: unread),
        .last(\.newest, of: \Article.feed, by: \.day),
        .last(\.lastUnread, of: \Article.feed, by: \.title, where: unread),
      ]
    }
  }

  struct Article: Model, Equatable {
    var id = UUID()
    var feed: Reference<Feed>?
    var title = ""
    var isRead = false
    var day: Int?
    var price: Decimal = 0
    var words: Int32 = 0
    static var deleteRules: [DeleteRule<Article>] { [.cascade(\.feed)] }
  }

  /// The same table, as a program sees it that knows nothing of summaries.
  struct Stranger: Model {
    var id = UUID()
    var feed: Reference<Feed>?
    var heading = ""
    var isRead = false
    var day: Int?
    var price: Decimal = 0
    var words: Int32 = 0
    static var modelName: String { "Article" }
    static var deleteRules: [DeleteRule<Stranger>] { [.cascade(\.feed)] }
  }

  let app: Versions
  let models: [any Model.Type] = [Folder.self, Feed.self, Article.self]
  let one = Reference<Feed>(id: 1)

  init() throws { app = try Versions() }

  func check(_ store: ModelController, _ note: Comment? = nil) throws {
    try store.readAndWait { transaction in
      let feeds = try transaction.fetch(Feed.self)
      for feed in feeds {
        let own = try transaction.fetch(Article.self, where: .related(\.feed, to: feed))
        let unread = own.filter { !$0.isRead }
        let odd = own.count {
          ["é", "b"].contains($0.title) || ($0.title > "c" && $0.price < 2) || $0.day == nil
        }
        let byTitle = try transaction.fetch(
          Article.self, where: .related(\.feed, to: feed), sort: [.ascending(\.title)])
        let fresh = Feed(
          id: feed.id, folder: feed.folder, all: own.count, unread: unread.count, odd: odd,
          cost: own.map(\.price).reduce(0, +), words: unread.map(\.words).reduce(0, +),
          newest: own.sorted { $0.day ?? -1 < $1.day ?? -1 }.last.map(Reference.init),
          lastUnread: byTitle.last { !$0.isRead }.map(Reference.init))
        try #require(feed == fresh, note)
      }
      for folder in try transaction.fetch(Folder.self) {
        try #require(
          folder.unread == feeds.filter { $0.folder?.id == folder.id }.map(\.unread).reduce(0, +),
          note)
      }
    }
  }

  @Test(arguments: 0..<4) func eachEqualsAFreshCountUnderRandomWrites(seed: Int) async throws {
    var random = SeededRandom(seed: seed)
    var migrations: [Migration] = []
    var store = try app.open(models)
    let outsider = try Connection(path: app.url.path)
    if seed == 3 {
      try app.sql(
        "CREATE TRIGGER own AFTER UPDATE OF day ON Article BEGIN UPDATE Article SET isRead = 1 WHERE day = NEW.day - 1; END"
      )
    }
    func change(_ article: inout Article, among feeds: [Feed]) {
      switch random.below(6) {
      case 0: article.feed = random.pick([nil] + feeds.map(Reference.init))
      case 1: article.title = random.pick(["a", "b", "é", "e\u{301}", "d", "D"])
      case 2: article.day = random.pick([nil, 1, 2, 3, 4])
      case 3: article.price = random.pick([Decimal(string: "0.10")!, 2, -7, 10])
      case 4: article.words = Int32(random.below(100))
      default: article.isRead.toggle()
      }
    }
    func edit(in transaction: StoreTransaction) throws {
      let (feeds, articles) = (
        try transaction.fetch(Feed.self), try transaction.fetch(Article.self)
      )
      switch random.below(14) {
      case 0, 1:
        let folder = Folder(id: random.pick(["x", "é"]), unread: 99)
        try transaction.save(
          Feed(
            id: random.below(4), folder: Reference(folder), all: 5, newest: Reference(id: UUID())))
        try transaction.save(folder)
      case 2 where random.below(3) == 0: try transaction.delete(Feed.self, id: random.below(4))
      case 3 where random.below(6) == 0: try transaction.delete(Folder.self, id: "x")
      case 4 where !articles.isEmpty: try transaction.delete(random.pick(articles))
      case 5:
        try transaction.update(Article.self, where: #Predicate { $0.words < 50 }) {
          change(&$0, among: feeds)
        }
      case 6 where !articles.isEmpty:
        let failing = [Article(feed: feeds.first.map(Reference.init)), articles[0]]
        #expect(throws: RosterError.self) { try transaction.add(contentsOf: failing) }
      case 7..<11 where !articles.isEmpty:
        try transaction.update(Article.self, id: random.pick(articles).id) {
          change(&$0, among: feeds)
        }
      default:
        var article = Article(feed: feeds.randomElement(using: &random).map(Reference.init))
        for _ in 0..<5 { change(&article, among: feeds) }
        try transaction.add(article)
      }
    }
    func sql() -> String {
      let (feed, some) = (random.below(4), "words % 4 = \(random.below(4))")
      return random.pick([
        "UPDATE Article SET isRead = 1 - isRead WHERE \(some)",
        "UPDATE Article SET feed = \(feed) WHERE \(some)",
        "DELETE FROM Article WHERE \(some) AND day = 2",
        "INSERT INTO Article (feed) VALUES (\(feed))",
        "UPDATE Feed SET unread = 77, newest = NULL WHERE id = \(feed)",
        "INSERT OR IGNORE INTO Feed (id) VALUES (\(feed))",
        "REPLACE INTO Article (id, feed, day) SELECT id, \(feed), 3 FROM Article WHERE \(some) LIMIT 1",
      ])
    }
    for round in 0..<150 {
      switch random.below(30) {
      case 0:
        // While a migration runs, a table has no index by which REPLACE would find a row.
        let statement = sql().replacing(/^REPLACE.*/, with: "DELETE FROM Article WHERE day = 3")
        migrations.append(Migration("\(round)") { try $0.execute(statement) })
        try await store.close()
        store = try app.open(models, migrations)
      case 1..<7: for _ in 0...random.below(2) { try outsider.execute(sql()) }
      default: try store.writeAndWait { for _ in 0...random.below(4) { try edit(in: $0) } }
      }
      try check(store, "round \(round)")
    }
  }

  @Test func aWriteSeesItsOwnSummariesAndAParentMayComeLast() async throws {
    let store = try app.open(models)
    try await store.write {
      try $0.add(contentsOf: [Article(feed: one), Article(feed: one)])
      try $0.add(Feed(id: 1, all: 9))
      #expect(try $0.fetch(one)?.all == 2)
      try $0.add(Article(feed: one))
      #expect(try $0.update(Feed.self, id: 1) { $0.all = 0 }.all == 3)
    }
    try check(store)
  }

  @Test func aProgramWithoutTheParentKeepsItsSummaries() async throws {
    try await app.open(models).add(Feed(id: 1))
    try await app.open([Article.self]).add(Article(feed: one, title: "b", day: 1))
    #expect(try app.sql("SELECT unread, odd, newest NOTNULL FROM Feed") == "1|1|1")
    let away = Migration("away") { try $0.rename(property: "title", to: "heading", in: "Article") }
    try await app.open([Stranger.self], [away]).add(Stranger(feed: one, heading: "b", day: 1))
    let back = Migration("back") { try $0.rename(property: "heading", to: "title", in: "Article") }
    try check(app.open(models, [away, back]))
    #expect(try app.sql("SELECT unread, odd FROM Feed") == "2|2")
  }

  @Test func aSummaryMayBeAddedAndTakenAway() async throws {
    struct Plain: ShelfVersion { var id = 0, books = 0 }
    struct Counting: ShelfVersion {
      var id = 0, books = 0
      static var summaries: [ModelSummary<Self>] { [.count(\.books, of: \Book<Self>.shelf)] }
    }
    struct Book<Shelf: ShelfVersion>: ItemVersion where Shelf.ID == Int {
      var id = 0
      var shelf = Reference<Shelf>(id: 0)
    }
    try await app.seed(Plain(books: 7), Book<Plain>(id: 1), Book<Plain>(id: 2))
    #expect(
      try await app.rows(Counting.self, beside: [Book<Counting>.self]) == [Counting(books: 2)])
    try app.sql("DROP TRIGGER \"_roster_summary:books:Shelf\"; DELETE FROM Item WHERE id = 1")
    #expect(
      try await app.rows(Counting.self, beside: [Book<Counting>.self]) == [Counting(books: 1)])
    try await app.seed(Plain(id: 1, books: 7), Book<Plain>(id: 3))
    #expect(
      try app.sql(
        "SELECT books FROM Shelf; SELECT name FROM sqlite_schema WHERE name GLOB '*summary*'")
        == "1\n7")
  }

  @Test func aSumThatDoesNotFitIsRefusedOrIsItsRowsError() async throws {
    let store = try app.open(models)
    try await store.add(Feed(id: 1))
    try await store.add(Article(feed: one, words: .max))
    await expectError(.invalidValue, naming: "Feed.words") {
      try await store.add(Article(feed: one, words: 1))
    }
    #expect(try await store.total(Article.self) == 1)
    try app.sql("INSERT INTO Article (feed, words) VALUES (1, 9223372036854775807)")
    await expectError(.undecodable, naming: "words") { _ = try await store.fetch(one) }
    try await store.delete(Article.self, where: #Predicate { _ in true })
    try check(store)
  }

  @Test func aDecimalThatWasRoundedLeavesNoTrace() async throws {
    let store = try app.open(models)
    let (third, large) = (
      Article(feed: one, price: Decimal(1) / 3), Article(feed: one, price: 1_000_000)
    )
    try await store.add(Feed(id: 1))
    try await store.add(contentsOf: [third, large])
    try await store.delete(large)
    #expect(try await store.fetch(one)?.cost == third.price)
  }

  @Test func aWriteCostsTheSameWithManyChildren() async throws {
    let store = try app.open(models)
    try await store.add(Feed(id: 1))
    let articles = (0..<3000).map { Article(feed: one, title: "\($0)", isRead: $0 > 5, day: $0) }
    try await store.add(contentsOf: articles)
    let fits = try store.writeAndWait { transaction in
      try transaction.reading(Feed.self) { $0.context.connection }.within(steps: 3000) {
        try transaction.update(Article.self, id: articles[0].id) { $0.isRead = true }
        try transaction.delete(articles[2999])
        return try transaction.fetch(one)?.unread
      }
    }
    #expect(fits == 5)
    try check(store)
  }

  struct Node: Model {
    static let declared = TaskLocal<[ModelSummary<Node>]>(wrappedValue: [])
    static var summaries: [ModelSummary<Node>] { declared.get() }
    var id = 0, count = 0, weight = 0.0, name = ""
    var parent: Reference<Node>?
    var isOdd: Bool { id % 2 == 1 }
  }

  @Test func whatCannotBeKeptIsRefusedByName() throws {
    let refused: [(ModelSummary<Node>, String)] = [
      (.sum(\.count, of: \Node.parent, adding: \.count), "depends on itself"),
      (.sum(\.weight, of: \Node.parent, adding: \.weight), "integers or Decimals"),
      (.count(\.id, of: \Node.parent), "the id"),
      (.count(\.count, of: \Node.parent, where: Filter(#Predicate { $0.isOdd })), "only compares"),
      (
        .count(\.count, of: \Node.parent, where: .related(\.parent, where: .nothing)),
        "only compares"
      ),
    ]
    for (summary, cause) in refused {
      let error = #expect(throws: RosterError.self) {
        try Node.declared.withValue([summary]) { try app.open([Node.self]) }
      }
      #expect(
        error?.code == .invalidModel && error?.description.contains(cause) == true, "\(cause)")
    }
    #expect(
      #expect(throws: RosterError.self) { try app.open([Folder.self]) }?.code == .unregisteredModel)
  }
}
