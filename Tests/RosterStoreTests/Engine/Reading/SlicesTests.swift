import Foundation
import TestSupport
import Testing

@testable import RosterStore

/// Large reads take two connections, and must give what one would.
@Suite struct SlicesTests {
  private struct Entry: Model, Equatable {
    var id = 0
    var rating = 0
  }

  private static let count = ReadContext.leastRowsToShare + 1_500

  private func entries(step: Int = 1) throws -> (ModelController, [Entry]) {
    let store = try openStore(Entry.self)
    let entries = (1...Self.count).map { Entry(id: $0 * step, rating: $0 % 5) }
    try store.writeAndWait { try $0.add(contentsOf: entries) }
    return (store, entries)
  }

  /// Whether each part came from the context that asked, and the sum of its ratings.
  private func parts(in context: ReadContext) throws -> [(isOwn: Bool, sum: Int64?)] {
    let (own, table) = (ObjectIdentifier(context), try context.catalog.model(Entry.self).table)
    return try context.read(["id < 100", "id >= 100"], of: table) { context, slice in
      let sum = try context.connection.integer("SELECT sum(rating) FROM Entry WHERE \(slice)")
      return (ObjectIdentifier(context) == own, sum)
    }
  }

  @Test(arguments: [1, 1_000_003])
  func aLargeFetchKeepsItsOrderLimitAndOffset(step: Int) async throws {
    let (store, entries) = try entries(step: step)
    #expect(
      try store.database.read { try $0.estimatedCount(of: $0.catalog.model(Entry.self).table) }
        == Self.count)
    #expect(try await store.fetch(Entry.self) == entries)
    #expect(try await store.fetch(Entry.self, sort: [.descending(\.id)]) == entries.reversed())
    for (limit, offset) in [(20_001, 7), (.max, 300), (.max, .max)] {
      let fetched = try await store.fetch(Entry.self, limit: limit, offset: offset)
      #expect(fetched == Array(entries.dropFirst(offset).prefix(limit)))
    }
  }

  @Test(arguments: [1, 1_000_003])
  func aLargeSearchFindsEachRowOnce(step: Int) throws {
    let (store, entries) = try entries(step: step)
    let hits = try store.database.read { context in
      try ListPlan(
        filter: nil, search: Filter<Entry>(#Predicate { $0.rating >= 0 || $0.id == 1 }), sort: [],
        grouping: nil, in: context
      ).hits(among: [], count: Self.count, in: context)
    }
    #expect(hits == entries.map { Int64($0.id) })
  }

  @Test func aCommitSinceTheReadBeganKeepsItToItsOwnConnection() throws {
    let (store, entries) = try entries()
    let sum = Int64(entries.map(\.rating).reduce(0, +))
    try store.database.read { context in
      let before = try parts(in: context)
      #expect(before.map(\.isOwn) == [true, false])
      try Connection(path: context.connection.path)
        .execute("UPDATE Entry SET rating = 100 WHERE id = \(Self.count)")
      let after = try parts(in: context)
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

  private struct Card: Model, Sortable, Groupable {
    var id = UUID()
    var name: String?
    var suit = 0
    var rating = 0

    static var defaultSort: [Sort<Card>] { [.ascending(\.name)] }
    static var defaultGrouping: Grouping<Card> { .by(\.suit) }
  }

  /// With 6 in 10 names missing, the order's middle is among those.
  @Test(arguments: [0, 1, 6])
  func aLargeListHasEveryRowInItsSectionAndOrder(missing: Int) throws {
    let store = try openStore(Card.self)
    var random = SeededRandom(seed: 5)
    let cards = (0..<Self.count).map { index in
      Card(
        name: index % 10 < missing ? nil : "\(Int.random(in: 1000...9999, using: &random))",
        suit: .random(in: 0...30, using: &random), rating: .random(in: 0...4, using: &random))
    }
    try store.writeAndWait { try $0.add(contentsOf: cards) }
    let shapes: [(group: KeyPath<Card, Int> & Sendable, least: Int, isDescending: Bool)] = [
      (\.suit, 0, false), (\.suit, 2, true), (\.rating, 0, true), (\.rating, 2, false),
    ]
    for (group, least, isDescending) in shapes {
      let order = try store.database.read { context in
        let plan = try ListPlan(
          filter: least == 0 ? nil : Filter(#Predicate { $0.rating >= least }), search: nil,
          sort: [isDescending ? .descending(\Card.name) : .ascending(\Card.name)],
          grouping: .by(group), in: context)
        #expect(
          try plan.sort.slices(of: Self.count, in: context).count
            == [0: 2, 1: 3, 6: 1][missing])
        return try plan.load(in: context)
      }
      let inOrder = cards.filter { $0.rating >= least }.sorted {
        isDescending ? $0.name ?? "" > $1.name ?? "" : $0.name ?? "" < $1.name ?? ""
      }
      let expected = Dictionary(grouping: inOrder) { $0[keyPath: group] }
        .sorted { $0.key < $1.key }.map(\.value)
      #expect((0..<order.sections.count).map { order.sections[$0].weight } == expected.map(\.count))
      #expect(
        (0..<order.count).map { order.entry(at: $0).id.typed(for: Card.self) }
          == expected.joined().map(\.id))
    }
  }
}
