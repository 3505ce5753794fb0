import Foundation
import Testing

@testable import RosterStore

/// A write touches only what it changes, and stores only what comes back.
struct KeptBytesTests {
  struct Post: ItemVersion, TextSearchable {
    var id = 0
    var title = ""
    var likes = 0
    var kind = Lenient.calm
    var kinds: [Lenient] = []
    var links: [Reference<Post>] = []
    static var searchedProperties: [PartialKeyPath<Post>] { [\.title] }
  }

  let app: Versions
  let store: ModelController

  init() async throws {
    app = try Versions()
    store = try app.open([Post.self])
    try await store.add(contentsOf: [Post(id: 1), Post(id: 2, links: [Reference(id: 1)])])
  }

  @MainActor @Test func aCaseThatThisProgramDoesNotKnowSurvivesEveryWayToEdit() async throws {
    try app.sql(#"UPDATE Item SET kind = 'video', kinds = '[ "video" ]'"#)
    var post = try await store.update(Post.self, id: 1) { $0.likes += 1 }
    #expect(post.kind == .unknown && post.kinds == [.unknown])
    post.likes += 1
    try await store.save(post)
    try await store.upsert(contentsOf: [post], by: [\.id]) { stored, _ in stored.likes += 1 }
    try await store.update(Post.self, where: #Predicate { $0.id == 1 }) { $0.likes += 1 }
    let context = EditingContext(store)
    try await context.update(Post.self, id: 1) { $0.likes += 1 }
    try await context.save()
    #expect(
      try app.sql("SELECT likes, kind, kinds FROM Item WHERE id = 1") == #"5|video|[ "video" ]"#)
    try await store.update(Post.self, id: 1) { $0.kind = .calm }
    #expect(try app.sql("SELECT kind FROM Item WHERE id = 1") == "calm")
  }

  @Test func whatAnUpdatesClosureWritesThroughTheTransactionStays() async throws {
    let returned = try await store.write { transaction in
      try transaction.update(Post.self, id: 2) { post in
        try transaction.delete(Post.self, id: 1)
        try transaction.update(Post.self, id: 2) { $0.title = "Inner" }
        post.likes = 5
      }
    }
    #expect(returned == Post(id: 2, title: "Inner", likes: 5))
    #expect(try await store.fetch(Post.self, where: .searching("inner")) == [returned])
  }

  @Test func aClosureThatChangesOneValueTwoWaysIsMisuse() async throws {
    let before = try await store.fetch(Post.self)
    for (word, id) in [("links", 1), ("deleted", 2)] {
      await expectError(.misuse, naming: word) {
        try await store.write { transaction in
          try transaction.update(Post.self, id: 2) { post in
            try transaction.delete(Post.self, id: id)
            post.links.append(Reference(id: 2))
          }
        }
      }
    }
    #expect(try await store.fetch(Post.self) == before)
  }

  @Test func aRowThatItsOwnDecoderRejectsIsRefused() async throws {
    struct Span: Model, Equatable {
      var id = 0
      var range = 0..<1
      var low = 0
      init() {}
      init(from decoder: any Decoder) throws {
        let values = try decoder.container(keyedBy: CodingKeys.self)
        (id, low) = try (
          values.decode(Int.self, forKey: .id), values.decode(Int.self, forKey: .low)
        )
        range = try values.decode(Range<Int>.self, forKey: .range)
        guard low >= 0 else { throw CancellationError() }
      }
    }
    let store = try openStore(Span.self)
    var bad = Span()
    bad.low = -1
    await expectError(.invalidValue, naming: "id 0", "init(from:)") { try await store.add(bad) }
    await expectError(.invalidValue) { try await store.add(contentsOf: [bad]) }
    try await store.add(Span())
    await expectError(.invalidValue) { try await store.save(bad) }
    await expectError(.invalidValue) { try await store.update(Span.self, id: 0) { $0.low = -1 } }
    #expect(try await store.fetch(Span.self) == [Span()])
  }
}
