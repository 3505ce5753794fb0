import Foundation
import Roster
import Testing

@MainActor @Suite struct SearchingSamples {
  struct Article: TextSearchable {
    var id = UUID()
    var title = ""
    var body = ""
    var isRead = false

    static var searchedProperties: [PartialKeyPath<Article>] { [\.title, \.body] }
  }

  @Test func aSearchIsRankedAndMarked() async throws {
    let models = try await ModelController(.temporary, models: [Article.self])
    let article = Article(title: "A journey", body: "By tram through Łódź")
    let best = Article(title: "Łódź tram", isRead: true)
    try await models.add(contentsOf: [article, best, Article(title: "Soup")])

    let articles = FetchedDataSource(Article.self, in: models)
    articles.searchTerm = "lodz tram"
    let found = try await models.fetch(Article.self, where: .matching("lodz tram"))

    articles.sort = [.relevance, .ascending(\.title)]

    let excerpt = SearchExcerpt(of: article.body, matching: articles.searchTerm, length: 80)
    let marked = excerpt.matches.map { excerpt.text[$0] }  // ["tram", "Łódź"]

    try await articles.settled()
    #expect(found.count == 2 && marked == ["tram", "Łódź"])
    #expect(articles.snapshot.map(\.id) == [best.id, article.id])
    articles.searchTerm = "is:unread tram"
    try await articles.settled()
    #expect(articles.snapshot.map(\.id) == [article.id])
  }

  @Test func anExcerptMarksTheOriginalSpelling() {
    let excerpt = SearchExcerpt(of: "A week in Łódź", matching: "lodz")
    let marked = excerpt.matches.map { excerpt.text[$0] }  // ["Łódź"]
    #expect(marked == ["Łódź"])
  }
}

extension SearchingSamples.Article {
  typealias Article = Self

  static var isSearchIndexed: Bool { true }

  static func filter(searching term: String) -> Filter<Article>? {
    guard term.hasPrefix("is:unread") else { return nil }
    return #Predicate { !$0.isRead } && .matching(term.replacing("is:unread", with: ""))
  }
}
