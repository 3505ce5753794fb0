import Foundation
import TestSupport
import Testing

@testable import RosterStore

struct SortRankTests {
  struct Card: Model, Equatable {
    struct Pin: Codable, Equatable { var rank = SortRank() }
    var id = 0
    var rank = SortRank()
    var other: SortRank?
    var pins = [Pin()]
  }

  @Test func aNewRankGoesAfterAllThatWereMade() {
    var last = SortRank()
    let future = SortRank(stored: .blob([0x30, 1]))!
    for round in 0..<1000 {
      let made = [SortRank(), SortRank(between: last, and: nil), SortRank(between: nil, and: nil)]
      #expect(last < made[0] && made[0] < made[1] && made[1] < made[2])
      last = round == 500 ? SortRank(between: future, and: nil) : made[2]
    }
    #expect(future < last && last.digits.count == 12)
  }

  @Test(arguments: [true, false], [true, false])
  func movesToOneSideKeepARankShort(upwards: Bool, hasBound: Bool) throws {
    var (lower, upper): (SortRank?, SortRank?) = (SortRank(), SortRank())
    if !hasBound { if upwards { upper = nil } else { lower = nil } }
    for _ in 0..<10_000 {
      let rank = SortRank(between: lower, and: upper)
      try #require(lower.map { $0 < rank } ?? true && upper.map { rank < $0 } ?? true)
      try #require(rank.digits.count < 50)
      if upwards { lower = rank } else { upper = rank }
    }
  }

  /// A long run to one side makes the next step small, and a turn then goes into that step.
  @Test(arguments: [1, 60, 110, 130, 150, 200]) func theWorstOrderCostsAboutABitAMove(run: Int)
    throws
  {
    var (lower, upper) = (SortRank(), SortRank())
    for move in 0..<3000 {
      let rank = SortRank(between: lower, and: upper)
      try #require(lower < rank && rank < upper)
      if move / run % 2 == 0 { lower = rank } else { upper = rank }
    }
    #expect(lower.digits.count * 8 < 3000 * 11 / 10 + 160)
  }

  @Test func anyTwoRanksHaveOneBetweenThem() throws {
    var random = SeededRandom(seed: 1)
    func rank() -> SortRank {
      let bytes = (0..<random.below(12)).map { _ in random.pick([0, 0, 1, 254, 255, 255]) as UInt8 }
      return SortRank(stored: .blob(bytes + [random.pick([1, 2, 255])]))!
    }
    for _ in 0..<3000 {
      let (one, other) = (rank(), rank())
      let middle = SortRank.dividing(one, other)
      try #require(one < middle && SortRank(stored: middle.stored!) == middle)
      try #require(middle < (one < other ? other : SortRank(stored: .blob(one.digits + [1]))!))
      try #require(SortRank.dividing(nil, one) < one && one < SortRank.dividing(one, nil))
    }
  }

  @Test func twoMovesToOnePlaceDoNotTie() {
    let (lower, upper) = (SortRank(), SortRank())
    #expect(Set((0..<1000).map { _ in SortRank(between: lower, and: upper) }).count == 1000)
  }

  @Test func itIsStoredSortedComparedAndCoded() async throws {
    let app = try Versions()
    let store = try app.open([Card.self])
    let (first, last) = (Card(id: 3), Card(id: 1, other: SortRank()))
    let cards = [first, Card(id: 2, rank: SortRank(between: first.rank, and: last.rank)), last]
    try await store.add(contentsOf: cards)
    #expect(try await store.fetch(Card.self, sort: [.ascending(\.rank)]) == cards)
    let rank = first.rank
    #expect(try await store.total(Card.self, where: #Predicate { $0.rank > rank }) == 2)
    #expect(try JSONDecoder().decode([Card].self, from: JSONEncoder().encode(cards)) == cards)
    #expect(throws: DecodingError.self) {
      try JSONDecoder().decode([SortRank].self, from: Data(#"["AQA="]"#.utf8))
    }
    try await store.close()
    #expect(try await app.rows(Card.self) == cards.reversed())
  }

  @Test func oldRowsGetRanksInTheirOrder() async throws {
    struct Old: ItemVersion { var id = 0 }
    struct New: ItemVersion {
      var id = 0
      var rank = SortRank()
    }
    let app = try Versions()
    try await app.seed(Old(id: 1), Old(id: 2), Old(id: 3))
    let ranks = try await app.rows(New.self).map(\.rank)
    #expect(ranks[0] < ranks[1] && ranks[1] < ranks[2])
  }
}
