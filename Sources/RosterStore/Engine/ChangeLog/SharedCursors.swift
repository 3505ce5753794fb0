/// Tells other controllers, in any process, how far this one's lists have read each log, so that
/// they do not blank old values which those lists still need.
///
/// A cursor is published as a lock on one byte, far past the end of the store's file. That takes no
/// write, so a program that only reads can do it too, and the lock goes when its process ends.
struct SharedCursors {
  private let claim: FileClaim
  private var shown: [String: Int64] = [:]

  init(_ claim: FileClaim) { self.claim = claim }

  /// Publishes these cursors, by table, in place of the previous ones. It marks the new bytes
  /// before it unmarks the old, so that a list is never without a mark.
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

  /// The offset of the byte that stands for a cursor. Each table has a range of 2³⁶ bytes, placed
  /// by a hash of its name. The hash is part of the file format, as all programs must agree on it.
  private func byte(for cursor: Int64, in table: String) -> Int64 {
    let length: Int64 = 1 << LogEntryKind.generationShift
    let hash: Int64 = table.utf8.reduce(0) { ($0 * 131 + Int64($1)) % 67_108_859 }
    return (hash + 1) * length + (cursor & (length - 1))
  }
}
