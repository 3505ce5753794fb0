/// Rows' integer keys, as runs. A million rows that were added together take 16 bytes.
struct RowRanges: Sendable {
  /// In ascending order. No two overlap or touch.
  private let runs: [ClosedRange<Int64>]

  /// - Complexity: O(n log n).
  init(_ unsorted: [ClosedRange<Int64>] = []) {
    var runs: [ClosedRange<Int64>] = []
    for run in unsorted.sorted(by: { $0.lowerBound < $1.lowerBound }) {
      RowRanges.append(run, to: &runs)
    }
    self.runs = runs
  }

  /// Adds a run to others, joined to the last if it starts within or just after it.
  static func append(_ run: ClosedRange<Int64>, to runs: inout [ClosedRange<Int64>]) {
    guard let last = runs.last, last.lowerBound <= run.lowerBound,
      run.lowerBound <= last.upperBound || run.lowerBound - 1 == last.upperBound
    else { return runs.append(run) }
    runs[runs.count - 1] = last.lowerBound...max(last.upperBound, run.upperBound)
  }

  /// The runs in a stored value. Nil if it holds something else, or more rows than a write can
  /// have.
  static func runs(in stored: SQLValue) -> [ClosedRange<Int64>]? {
    guard case .blob(let bytes) = stored, bytes.count.isMultiple(of: 16) else { return nil }
    return bytes.withUnsafeBytes { bytes in
      var runs: [ClosedRange<Int64>] = []
      for offset in stride(from: 0, to: bytes.count, by: 16) {
        let first = Int64(littleEndian: bytes.loadUnaligned(fromByteOffset: offset, as: Int64.self))
        let last = Int64(
          littleEndian: bytes.loadUnaligned(fromByteOffset: offset + 8, as: Int64.self))
        guard first <= last, (0..<1 << 31).contains(last &- first) else { return nil }
        runs.append(first...last)
      }
      return runs
    }
  }

  /// Each run's first and last key, as little-endian integers of 8 bytes.
  var stored: SQLValue {
    let ends: [Int64] = runs.flatMap { [$0.lowerBound.littleEndian, $0.upperBound.littleEndian] }
    return .blob(ends.withUnsafeBytes { Array($0) })
  }

  /// - Complexity: O(runs).
  var count: Int { runs.reduce(0) { $0 + $1.count } }
  var rows: some Sequence<Int64> { runs.joined() }

  /// - Complexity: O(log runs).
  func contains(_ row: Int64) -> Bool {
    var low = 0
    var high: Int = runs.count
    while low < high {
      let middle: Int = (low + high) / 2
      if runs[middle].upperBound < row { low = middle + 1 } else { high = middle }
    }
    return low < runs.count && runs[low].contains(row)
  }
}
