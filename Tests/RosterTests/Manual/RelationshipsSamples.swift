import Foundation
import Roster
import Testing

@Suite struct RelationshipsSamples {
  struct Album: Model {
    var id = UUID()
    var title = ""
    var highlights: [Reference<Photo>] = []
  }

  struct Photo: Model {
    var id = UUID()
    var isStarred = false
    var album: Reference<Album>?

    static var deleteRules: [DeleteRule<Photo>] { [.cascade(\.album)] }
  }

  @Test func followsAReference() async throws {
    let models = try await ModelController(.temporary, models: [Album.self, Photo.self])
    let album = try await models.add(Album.self) { $0.title = "Holiday" }
    try await models.add(contentsOf: [Photo(isStarred: true, album: Reference(album)), Photo()])
    let photos = try await models.fetch(Photo.self, where: .related(\.album, to: album))
    let holidays = Filter<Album>(#Predicate { $0.title == "Holiday" })
    let count = try await models.total(Photo.self, where: .related(\.album, where: holidays))
    let owner = try await models.fetch(Reference(album))
    let best = try await models.fetch(album.highlights)
    #expect(photos.count == 1 && count == 1 && owner?.title == "Holiday" && best.isEmpty)
    let starred = Filter<Photo>(#Predicate { $0.isStarred })
    let albums = try await models.fetch(Album.self, where: .having(\Photo.album, where: starred))
    #expect(albums.map(\.id) == [album.id])
    #expect(try await models.total(Album.self, where: !.having(\Photo.album)) == 0)
  }

  struct Feed: Model {
    var id = UUID()
    var unread = 0
    var minutes = 0
    var newest: Reference<Article>?

    static var summaries: [ModelSummary<Feed>] {
      [
        .count(\.unread, of: \Article.feed, where: Filter(#Predicate<Article> { !$0.isRead })),
        .sum(\.minutes, of: \Article.feed, adding: \.minutes),
        .last(\.newest, of: \Article.feed, by: \.date),
      ]
    }
  }

  struct Article: Model {
    var id = UUID()
    var feed: Reference<Feed>?
    var isRead = false
    var minutes = 4
    var date = Date()
  }

  @Test func aFeedSummarizesItsArticles() async throws {
    let models = try await ModelController(.temporary, models: [Feed.self, Article.self])
    let feed = Reference(try await models.add(Feed.self))
    let newest = Article(feed: feed, date: .distantFuture)
    try await models.add(contentsOf: [newest, Article(feed: feed, isRead: true)])
    let stored = try #require(try await models.fetch(feed))
    #expect(stored.unread == 1 && stored.minutes == 8 && stored.newest?.id == newest.id)
  }
}
