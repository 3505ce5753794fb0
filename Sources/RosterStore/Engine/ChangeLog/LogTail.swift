/// What a log holds after a cursor.
struct LogTail {
  let cursor: Int64
  /// The number of the last entry read.
  var head: Int64
  /// For each row, the number of its earliest entry.
  var rows: [Int64: Int64] = [:]
  /// For a row that has more than one, the numbers of the others.
  var laterEntries: [Int64: [Int64]] = [:]
  /// The numbers of the entries that each stand for many rows.
  var bulkEntries: [Int64] = []
  /// False where entries were trimmed, or are too many to read.
  var isComplete: Bool = true

  /// Makes an empty tail, for `ChangeLog.read(into:)` to fill.
  init(after cursor: Int64) {
    self.cursor = cursor
    head = cursor
  }
}
