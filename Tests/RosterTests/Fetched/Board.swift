import Foundation
import RosterTesting
import TestSupport

@testable import Roster

/// The models and the store that the tests of dragging and of fixed sections share.
@MainActor struct Board {
  struct Lane: Sortable, Equatable {
    var id = 0
    var name = ""
    var position = 0
    var board = 0
    static var defaultSort: [Sort<Lane>] { [.ascending(\.position), .ascending(\.name)] }
  }

  enum Stage: String, Codable, CaseIterable { case todo, doing, done }
  enum Size: Codable, CaseIterable { case small, large }
  struct Locked: Error {}

  struct Card: Sortable, TextSearchable, ValidatedModel, Equatable {
    var id = 0
    var name = ""
    var rank = SortRank()
    var lane: Reference<Lane>?
    var stage = Stage.todo
    var size = Size.small

    static var defaultSort: [Sort<Card>] { [.ascending(\.rank)] }
    static var searchedProperties: [PartialKeyPath<Card>] { [\.name] }
    func validate() throws { if name == "locked", stage != .todo { throw Locked() } }
  }

  let scratch: Scratch
  let store: ModelController
  var url: URL { scratch["board"] }

  init(_ cards: [Card] = [], lanes: [Lane] = []) throws {
    scratch = try Scratch()
    store = try ModelController(
      .file(scratch["board"]), models: [Lane.self, Card.self], durability: .relaxed)
    try store.writeAndWait {
      try $0.add(contentsOf: lanes)
      try $0.add(contentsOf: cards)
    }
  }

  /// A loaded list, and a table that shows it.
  func show(_ grouping: Grouping<Card>? = nil, where filter: Filter<Card>? = nil) async throws
    -> (FetchedDataSource<Card>, StrictTable<Card>)
  {
    let list = FetchedDataSource(Card.self, in: store, where: filter, grouping: grouping)
    try await list.settled()
    return (list, StrictTable(list))
  }

  /// The ids of the cards that a call changes.
  func written(by call: () async throws -> Void) async throws -> [Int] {
    let before = try await store.fetch(Card.self)
    try await call()
    return try await store.fetch(Card.self).filter { !before.contains($0) }.map(\.id).sorted()
  }
}

extension DataSource<Board.Card> {
  var ids: [[Int]] { sections.map { Array($0.ids) } }
  var titles: [String] { sections.map(\.title) }
}
