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
      if !bytes[index].withUnsafeBytes({ compareBytes($0, new) == 0 }) {
        isTie = false
        bytes[index].replaceSubrange(0..<bytes[index].count, with: new)
      }
      if number.order(numbers[index]) != 0 { (isTie, numbers[index]) = (false, number) }
    }
    guard !isTie else { return nil }
    defer { start = position }
    return position - start > 1 ? start..<position : nil
  }
}
