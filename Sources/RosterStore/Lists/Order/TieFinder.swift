/// Finds the runs of rows that have equal sort keys, as a statement steps through an order.
///
/// An index that is read backwards gives such rows in reverse, so the caller reverses each run.
struct TieFinder {
  /// The position at which the last run began.
  private(set) var start: Int = 0
  private let columns: Range<Int>
  /// The sort keys of the current run. A text or a blob is kept in `bytes`, whose buffers are
  /// reused so that a row costs no allocation.
  private var numbers: [SQLValue]
  private var bytes: [[UInt8]]

  /// `columns` are the statement's sort keys.
  init(columns: Range<Int>) {
    self.columns = columns
    numbers = columns.map { _ in .null }
    bytes = columns.map { _ in [] }
  }

  /// Looks at the statement's current row, which will stand at `position`. If that row starts a new
  /// run, this returns the previous run, provided it has more than one row.
  @inline(__always)
  mutating func run(endedBy statement: Statement, at position: Int) -> Range<Int>? {
    var isTie = true
    for index in 0..<columns.count {
      let (number, new): (SQLValue, UnsafeRawBufferPointer) = statement.parts(
        of: columns.lowerBound + index)
      let hasSameBytes: Bool = bytes[index].withUnsafeBytes { compareBytes($0, new) == 0 }
      if hasSameBytes, number.order(numbers[index]) == 0 { continue }
      isTie = false
      numbers[index] = number
      if bytes[index].count == new.count {
        bytes[index].withUnsafeMutableBytes { $0.copyMemory(from: new) }
      } else {
        bytes[index].removeAll(keepingCapacity: true)
        bytes[index].append(contentsOf: new)
      }
    }
    guard !isTie else { return nil }
    defer { start = position }
    return position - start > 1 ? start..<position : nil
  }
}
