/// The indexes, ascending, of a longest strictly increasing run through `values`.
///
/// Given rows' old positions in their new order, these are the most rows that need not move.
///
/// - Complexity: O(n log n), and O(n) for values that are already in order.
package func longestIncreasingSubsequence(_ values: [Int]) -> [Int] {
  // `ends[k]` is the index of the smallest value that ends a run of k + 1 values.
  var ends: [Int] = []
  var previous: [Int?] = Array(repeating: nil, count: values.count)
  for (index, value) in values.enumerated() {
    if let last: Int = ends.last, values[last] >= value {
      let length: Int = ends.indices.firstWhereSorted { values[ends[$0]] >= value }
      previous[index] = length > 0 ? ends[length - 1] : nil
      ends[length] = index
    } else {
      previous[index] = ends.last
      ends.append(index)
    }
  }
  guard let last: Int = ends.last else { return [] }
  return sequence(first: last) { previous[$0] }.reversed()
}

extension Range<Int> {
  /// Finds the first number that passes by binary search, or else returns the upper bound. Every
  /// number that fails must come before every number that passes.
  ///
  /// - Complexity: O(log n).
  package func firstWhereSorted(_ passes: (Int) -> Bool) -> Int {
    var low: Int = lowerBound
    var high: Int = upperBound
    while low < high {
      let middle: Int = low + (high - low) / 2
      if passes(middle) { high = middle } else { low = middle + 1 }
    }
    return low
  }
}
