extension ListStep {
  /// Turns moves that happen all at once into moves that happen one after another.
  ///
  /// The entries that stand still divide the list into gaps. Movers are placed in the order of
  /// their targets, each ahead of the movers that still wait in its gap. So an entry's position is
  /// its gap's number plus the placed and the waiting movers before it.
  ///
  /// - Complexity: O(k log k) for k moves, however long the list is.
  static func serialMoves(_ moves: [(from: Int, to: Int)]) -> [ListStep] {
    let sources: [Int] = moves.map(\.from).sorted()
    let sourceGaps: [Int] = sources.enumerated().map { $1 - $0 }
    var waiting = FenwickTree(count: sources.count)
    var placedGaps: [Int] = []
    var steps: [ListStep] = []
    for move in moves.sorted(by: { $0.to < $1.to }) {
      let rank: Int = sources.indices.firstWhereSorted { sources[$0] >= move.from }
      let placed: Int = placedGaps.indices.firstWhereSorted { placedGaps[$0] > sourceGaps[rank] }
      let from: Int = sourceGaps[rank] + placed + waiting.count(before: rank)
      waiting.remove(rank)

      let gap: Int = move.to - placedGaps.count
      let earlier: Int = sourceGaps.indices.firstWhereSorted { sourceGaps[$0] >= gap }
      let to: Int = move.to + waiting.count(before: earlier)
      placedGaps.append(gap)
      if from != to { steps.append(.move(from: from, to: to)) }
    }
    return steps
  }
}

/// A set that starts as `0..<count`, and can count its members below any number.
///
/// - Complexity: O(n) to make, and O(log n) to remove a member or to count.
private struct FenwickTree {
  private var sums: [Int]

  init(count: Int) { sums = (0...count).map { $0 & -$0 } }

  mutating func remove(_ number: Int) {
    assert(count(before: number + 1) > count(before: number), "\(number) is not a member")
    var node: Int = number + 1
    while node < sums.count {
      sums[node] -= 1
      node += node & -node
    }
  }

  func count(before number: Int) -> Int {
    var node: Int = number
    var total = 0
    while node > 0 {
      total += sums[node]
      node -= node & -node
    }
    return total
  }
}
