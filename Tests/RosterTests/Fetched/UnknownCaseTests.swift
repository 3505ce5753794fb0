import Foundation
import Roster
import RosterTesting
import TestSupport
import Testing

/// An enum that reads what it does not know as `.unknown` is filtered, sorted and grouped as it reads.
@MainActor @Suite(.timeLimit(.minutes(15))) struct UnknownCaseTests {
  enum Kind: String, Codable, CaseIterable {
    case photo, text, unknown

    init(from decoder: any Decoder) throws {
      self = try Kind(rawValue: String(from: decoder)) ?? .unknown
    }
  }

  struct Feed: Model {
    var id = 0
    var known = 0
    static var summaries: [ModelSummary<Feed>] {
      let unknown = Kind.unknown
      return [
        .count(\.known, of: \Post.feed, where: Filter(#Predicate<Post> { $0.kind != unknown }))
      ]
    }
  }

  struct Post: Model, Equatable, Sortable {
    var id = 0
    var kind = Kind.text
    var feed: Reference<Feed>? = Reference(id: 0)
    static var defaultSort: [Sort<Post>] { [.ascending(\.kind)] }
  }

  @Test(arguments: [nil, 10]) func itCountsAsUnknownEverywhere(limit: Int?) async throws {
    let scratch = try Scratch()
    let store = try await ModelController(
      .file(scratch["a"]), models: [Feed.self, Post.self], durability: .relaxed)
    try await store.add(Feed())
    try await store.add(contentsOf: [
      Post(id: 1), Post(id: 2, kind: .unknown), Post(id: 3, kind: .photo),
    ])
    let lists = [nil, .by(\.kind), .cases(of: \.kind)].map {
      FetchedDataSource(Post.self, in: store, grouping: $0)
    }
    for list in lists { list.limit = limit }
    let tables = lists.map { StrictTable($0) }
    for list in lists { try await list.settled() }
    try shell(
      scratch["a"], "INSERT INTO Post (id, kind, feed) VALUES (4, 'poll', 0), (5, 'audio', 0)")

    let unknown = Kind.unknown
    let known = [Kind.photo, .text]
    let filters: [Filter<Post>] = [
      Filter(#Predicate { $0.kind != unknown }), Filter(#Predicate { known.contains($0.kind) }),
      try Filter(format: "kind != %@", unknown),
    ]
    for filter in filters {
      #expect(try await store.fetch(Post.self, where: filter).map(\.id) == [3, 1])
      #expect(try await store.fetch(Post.self, where: !filter).map(\.id) == [2, 4, 5])
    }
    try await store.delete(Post.self, id: 5)
    #expect(try await store.fetch(Feed.self).map(\.known) == [2])
    for (list, table) in zip(lists, tables) {
      let fresh = FetchedDataSource(Post.self, in: store, grouping: list.grouping)
      fresh.limit = limit
      for each in [list, fresh] {
        try await each.settled()
        #expect(
          each.sections.map { $0.map(\.id) }
            == (list.grouping == nil ? [[3, 1, 2, 4]] : [[3], [1], [2, 4]]))
      }
      #expect(table.violations == [])
    }
    #expect(try shell(scratch["a"], "SELECT kind FROM Post WHERE id = 4") == "poll")
  }
}
