/// Tells other controllers, in any process, how far this one's lists have read each log. They leave
/// the old values after that place alone.
///
/// A cursor is a lock on one byte, far past the end of the store's file. So a program that only reads
/// can show one, and it goes when its process ends.
struct SharedCursors {
  private let claim: FileClaim
  private var shown: [String: Int64] = [:]

  init(_ claim: FileClaim) { self.claim = claim }

  /// Shows these cursors, by table, in place of the last.
  mutating func show(_ cursors: [String: Int64]) {
    for (table, cursor) in cursors where shown[table] != cursor {
      claim.mark(byte: byte(for: cursor, in: table))
    }
    for (table, cursor) in shown where cursors[table] != cursor {
      claim.unmark(byte: byte(for: cursor, in: table))
    }
    shown = cursors
  }

  /// Whether another controller has a list that has yet to read this entry of a table's log.
  func anyIsBefore(_ entry: Int64, in table: String) -> Bool {
    claim.isMarkedByOthers(byte(for: 0, in: table)..<byte(for: entry, in: table))
  }

  /// Each table has 2³⁶ bytes, at a place that every program works out alike from its name.
  private func byte(for cursor: Int64, in table: String) -> Int64 {
    let length: Int64 = 1 << LogEntryKind.generationShift
    let hash: Int64 = table.utf8.reduce(0) { ($0 * 131 + Int64($1)) % 67_108_859 }
    return (hash + 1) * length + (cursor & (length - 1))
  }
}
