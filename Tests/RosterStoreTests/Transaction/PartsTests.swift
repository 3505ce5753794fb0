import Foundation
import TestSupport
import Testing

@testable import RosterStore

/// Large reads take two connections, and must give what one would.
@Suite struct PartsTests {
  private struct Entry: Model, Equatable {
    var id = 0
    var rating = 0
  }

  private static let count = Session.leastRowsToShare + 1_500

  private func entries(at location: StoreLocation = .temporary, step: Int = 1) throws
    -> (ModelController, [Entry])
  {
    let store = try openStore(Entry.self, at: location)
    let entries = (1...Self.count).map { Entry(id: $0 * step, rating: $0 % 5) }
    try store.writeAndWait { try $0.add(contentsOf: entries) }
    return (store, entries)
  }

  /// Whether each part came from the session that asked, and the sum of its ratings.
  private func parts(in session: Session) throws -> [(isOwn: Bool, sum: Int64?)] {
    let (own, table) = (ObjectIdentifier(session), try session.catalog.table(Entry.self))
    return try session.readInParts(Window(), of: table, expecting: Self.count) { session, window in
      let builder = SQLBuilder(table, in: session)
      var sum: Int64 = 0
      try builder.each("SELECT rating FROM Entry ORDER BY id" + window.clause(builder)) {
        sum += $0.integer(0)
      }
      return (ObjectIdentifier(session) == own, sum)
    }
  }

  @Test(arguments: [1, 1_000_003])
  func aLargeFetchKeepsItsOrderLimitAndOffset(step: Int) async throws {
    let (store, entries) = try entries(step: step)
    #expect(
      try store.database.read { try $0.estimatedCount(of: $0.catalog.table(Entry.self)) }
        == Self.count)
    #expect(try await store.fetch(Entry.self) == entries)
    #expect(try await store.fetch(Entry.self, sort: [.descending(\.id)]) == entries.reversed())
    for (limit, offset) in [(20_001, 7), (.max, 300), (.max, .max)] {
      let fetched = try await store.fetch(Entry.self, limit: limit, offset: offset)
      #expect(fetched == Array(entries.dropFirst(offset).prefix(limit)))
    }
  }

  @Test func aCommitSinceTheReadBeganKeepsItToItsOwnConnection() throws {
    let (store, entries) = try entries()
    let sum = Int64(entries.map(\.rating).reduce(0, +))
    try store.database.read { session in
      let before = try parts(in: session)
      #expect(before.map(\.isOwn) == [true, false])
      try Connection(path: session.connection.path)
        .execute("UPDATE Entry SET rating = 100 WHERE id = \(Self.count)")
      let after = try parts(in: session)
      #expect(after.map(\.isOwn) == [true, true])
      for parts in [before, after] { #expect(parts.compactMap(\.sum).reduce(0, +) == sum) }
    }
  }

  @Test func aWriteFetchesItsOwnRows() async throws {
    let (store, entries) = try entries()
    let last = Entry(id: Self.count + 1)
    let fetched = try await store.write {
      try $0.add(last)
      return try $0.fetch(Entry.self)
    }
    #expect(fetched == entries + [last])
  }

  @Test(arguments: [3, count - 3])
  func aRowThatDoesNotDecodeIsNamedInEitherPart(id: Int) async throws {
    let (store, _) = try entries()
    try Connection(path: store.database.file.url.path)
      .execute("UPDATE Entry SET rating = 'high' WHERE id = \(id)")
    await expectError(.undecodable, naming: "rating", "\(id)") {
      try await store.fetch(Entry.self)
    }
  }

  @Test func aLargeListHasEveryRowInItsSectionAndOrder() throws {
    let store = try openStore(Cookbook.self, Recipe.self)
    var random = SeededRandom(seed: 5)
    let recipes = (0..<Self.count).map { _ in
      Recipe(
        name: "\(Int.random(in: 1000...9999, using: &random))",
        course: "\(Int.random(in: 10...40, using: &random))",
        rating: .random(in: 0...4, using: &random))
    }
    try store.writeAndWait { try $0.add(contentsOf: recipes) }
    let groupings: [(Grouping<Recipe>, (Recipe) -> String)] = [
      (.by(\.course), \.course), (.by(\.rating), { "\($0.rating)" }),
    ]
    for (grouping, group) in groupings {
      for least in [0, 2] {
        let (rows, sections) = try store.database.read { session in
          try ListPlan(
            filter: least == 0 ? nil : Filter(#Predicate { $0.rating >= least }), search: nil,
            sort: Recipe.defaultSort, grouping: grouping, in: session
          ).load(in: session)
        }
        let expected = Dictionary(grouping: recipes.filter { $0.rating >= least }, by: group)
          .sorted { $0.key < $1.key }.map { $0.value.sorted { $0.name < $1.name } }
        #expect(sections.map(\.count) == expected.map(\.count))
        #expect(
          (0..<rows.count).map { rows.id(at: $0).typed(for: Recipe.self) }
            == expected.joined().map(\.id))
      }
    }
  }
}
