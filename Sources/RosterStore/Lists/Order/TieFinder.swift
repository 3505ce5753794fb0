/// Finds the runs of rows that tie, as a statement steps through an order.
struct TieFinder {
  /// The position at which the last run began.
  private(set) var start: Int = 0
  private let columns: Range<Int>
  /// The keys of that run. A text or a blob is in `bytes`, so that no row takes an allocation.
  private var numbers: [SQLValue]
  private var bytes: [[UInt8]]

  /// `columns` are the statement's sort keys.
  init(columns: Range<Int>) {
    self.columns = columns
    numbers = columns.map { _ in .null }
    bytes = columns.map { _ in [] }
  }

  /// Takes the row at a position. Returns the run before it, if that ends here and has several rows.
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
