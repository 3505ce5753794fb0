/// A set of positions in a list, kept as ranges. It works out how the other positions shift when
/// those ranges are removed from the list or inserted into it.
///
/// - Complexity: O(r log r) to make from r ranges, and O(log r) to shift a position.
struct PositionRanges {
  /// The ranges in ascending order, with neighbours joined into one.
  private(set) var ranges: [Range<Int>] = []
  /// `totals[i]` is the number of positions in the first `i` ranges.
  private var totals: [Int] = [0]

  /// The ranges may come in any order, but must not overlap.
  init(_ given: some Sequence<Range<Int>>) {
    for range in given.sorted(by: { $0.lowerBound < $1.lowerBound }) where !range.isEmpty {
      if let last: Range<Int> = ranges.last, last.upperBound == range.lowerBound {
        ranges[ranges.count - 1] = last.lowerBound..<range.upperBound
      } else {
        ranges.append(range)
      }
    }
    for range in ranges { totals.append(totals[totals.count - 1] + range.count) }
  }

  /// Each position as a range of its own.
  init(positions: some Sequence<Int>) { self.init(positions.map { $0..<$0 + 1 }) }

  /// The number of positions in the ranges.
  var count: Int { totals[totals.count - 1] }

  /// What a position becomes once the ranges are taken out of the list. One inside a range becomes
  /// the position that follows that range.
  func afterRemoval(_ position: Int) -> Int {
    let next = ranges.indices.firstWhereSorted { ranges[$0].upperBound > position }
    return min(position, next < ranges.count ? ranges[next].lowerBound : position) - totals[next]
  }

  // Removal maps a position and the next to the same place only if the first is removed.
  func contains(_ position: Int) -> Bool { afterRemoval(position) == afterRemoval(position + 1) }

  /// What a position becomes once the ranges are put into the list.
  func afterInsertion(_ position: Int) -> Int {
    let next = ranges.indices.firstWhereSorted { ranges[$0].lowerBound - totals[$0] > position }
    return position + totals[next]
  }
}
