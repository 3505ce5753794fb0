extension ListStep {
  /// Turns moves that happen all at once into moves that happen one after another.
  ///
  /// The entries that do not move divide the list into gaps: gap n has n such entries above it. The
  /// moves are made in the order of their targets. A moved entry goes ahead of any entries in its
  /// new gap that are still waiting to move.
  ///
  /// So at any moment, an entry's position is the number of its gap, plus the entries above it that
  /// have already moved, plus those above it that are still waiting.
  ///
  /// - Complexity: O(k log k) for k moves, however long the list is.
  static func serialMoves(_ moves: [(from: Int, to: Int)]) -> [ListStep] {
    let sources: [Int] = moves.map(\.from).sorted()
    // An entry's gap is its position minus the number of moving entries above it.
    let sourceGaps: [Int] = sources.enumerated().map { $1 - $0 }
    // The entries that have yet to move, by their index in `sources`.
    var waiting = FenwickTree(count: sources.count)
    // The new gap of each entry that has moved, in ascending order.
    var placedGaps: [Int] = []
    var steps: [ListStep] = []
    for move in moves.sorted(by: { $0.to < $1.to }) {
      // Find where the entry is now.
      let rank: Int = sources.indices.firstWhereSorted { sources[$0] >= move.from }
      let placed: Int = placedGaps.indices.firstWhereSorted { placedGaps[$0] > sourceGaps[rank] }
      let from: Int = sourceGaps[rank] + placed + waiting.count(before: rank)
      waiting.remove(rank)

      // Find where it goes: below the entries that still wait in earlier gaps.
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
  /// `sums[i]` counts the members in `i - b..<i`, where `b` is the lowest set bit of `i`, `i & -i`.
  /// So adding `b` to `i` leads to the next range that contains this one, and subtracting it leads
  /// to the range just before.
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
