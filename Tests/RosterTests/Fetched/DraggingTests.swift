import Foundation
import Roster
import RosterTesting
import TestSupport
import Testing

private typealias Card = Board.Card

@MainActor @Suite(.timeLimit(.minutes(15))) struct DraggingTests {
  /// Cards from 100 on are another writer's, which come, go and move between the user's drops.
  @Test(arguments: 0..<6) func dropsStayPutWhateverElseIsWritten(seed: Int) async throws {
    var random = SeededRandom(seed: seed)
    let tied = SortRank()
    let board = try Board((0..<8).map { Card(id: $0, rank: seed % 2 == 0 ? tied : SortRank()) })
    let (list, _) = try await board.show(.cases(of: \.stage, includingEmpty: true))
    let view = Reorderer(list)
    let table = StrictTable(view)
    func own() -> [[Int]] { view.ids.map { $0.filter { $0 < 100 } } }
    func interfere() throws {
      let card = Card(
        id: 100 + random.below(4), name: "\(random.below(3))",
        stage: random.pick(Board.Stage.allCases))
      let deletes = random.below(3) == 0
      try board.store.writeAndWait { if deletes { try $0.delete(card) } else { try $0.save(card) } }
    }
    for round in 0..<60 {
      let isQuiet = round % 2 == 0
      var expected = own()
      view.isHeld = true
      for _ in 0...random.below(3) {
        if !isQuiet { try interfere() }
        if random.below(2) == 0 { try await list.settled() }
        let (from, section) = (try #require(view.indexPath(of: random.below(8))), random.below(3))
        let row = random.below(view.sections[section].count + (section == from[0] ? 0 : 1))
        view.move(from: from, to: [section, row], with: list.move)
        expected = own()
      }
      let seen = table.batches.count
      view.isHeld = false
      try await view.settled()
      try #require(view.ids == list.ids && table.violations == [], "round \(round)")
      #expect(own().map(Set.init) == expected.map(Set.init), "round \(round)")
      guard isQuiet else { continue }
      #expect(
        own() == expected && table.batches[seen...].allSatisfy { $0.editCount == 0 },
        "round \(round)")
    }
  }

  @Test func aRowGoesBackIfItsWriteFails() async throws {
    let board = try Board([Card(id: 1, name: "locked"), Card(id: 2, stage: .done)])
    let (list, _) = try await board.show(.cases(of: \.stage))
    let view = Reorderer(list)
    let table = StrictTable(view)
    view.move(from: [0, 0], to: [1, 1], with: list.move)
    #expect(view.ids == [[], [2, 1]])
    try await view.settled()
    #expect(view.ids == [[1], [2]] && table.batches.map(\.movedRows.count) == [1, 1])
    view.move(from: [1, 0], to: [0, 0], with: list.move)
    try await view.settled()
    #expect(view.ids == [[2, 1]] && table.batches.last?.movedRows == [] && table.violations == [])
  }

  @Test func aDropGoesByTheNeighbourThatHasNotMoved() async throws {
    let board = try Board((0..<5).map { Card(id: $0) })
    let (list, _) = try await board.show()
    try board.store.writeAndWait { try $0.update(Card.self, id: 2) { $0.rank = SortRank() } }
    try await list.move(0, to: [0, 2])
    #expect(list.ids == [[1, 0, 3, 4, 2]])
    try board.store.writeAndWait { try $0.delete(Card.self, where: #Predicate { $0.id >= 3 }) }
    try await list.move(1, to: [0, 2])
    #expect(list.ids == [[0, 1, 2]])
  }
}
