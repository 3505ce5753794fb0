/// One model's log. An entry means "read this row again", and holds the row as it was before, so
/// that a snapshot can stand still without holding a transaction open.
struct ChangeLog {
  /// The entries after a cursor.
  struct Changes {
    /// The number of the last entry read.
    var head: Int64
    /// For each row, the number of its earliest entry.
    var rows: [Int64: Int64] = [:]
    /// False where entries were trimmed, skipped by a bulk write, or too many to read.
    var isComplete: Bool = true
  }

  /// Entries kept for lists in other processes, whose places the writer does not know.
  static let usualLength: Int64 = 4096
  /// Entries kept for this controller's lists, however far behind they are.
  static let greatestLength: Int64 = 32_768
  /// The bytes of old values kept, beyond what this controller's lists need.
  static let usualSize: Int64 = 8 << 20
  /// The bytes of old values kept for this controller's lists.
  static let greatestSize: Int64 = 512 << 20

  let table: Table
  let connection: Connection

  func append(_ entry: LogEntry, row: Int64) throws {
    let sql: String =
      entry == .wasPresent
      ? table.sqlLogPresent(where: "\(table.sqlRow) = ?") : table.sqlLog(entry, row: "?")
    try connection.run(sql, [.integer(row)])
  }

  func head() throws -> Int64 {
    try connection.integer("SELECT max(_roster_number) FROM \(table.sqlLog)") ?? 0
  }

  /// - Complexity: O(k) for k entries after the cursor, up to `greatestLength`.
  func changes(after cursor: Int64) throws -> Changes {
    var changes = Changes(head: cursor)
    // A log that ends before the cursor belongs to an older copy, restored over the store.
    var reachesCursor: Bool = cursor == 0
    try connection.each(
      """
      SELECT _roster_number, _roster_entry, _roster_row FROM \(table.sqlLog) \
      WHERE _roster_number >= ? ORDER BY 1 LIMIT \(ChangeLog.greatestLength + 1)
      """, [.integer(cursor)]
    ) { entry in
      let number: Int64 = entry.integer(0)
      reachesCursor = true
      guard number > cursor else { return }
      if number != changes.head + 1 || entry.integer(1) == LogEntry.reload.rawValue {
        changes.isComplete = false
      }
      changes.head = number
      guard entry.integer(1) != LogEntry.reload.rawValue else { return }
      if changes.rows[entry.integer(2)] == nil { changes.rows[entry.integer(2)] = number }
    }
    if !reachesCursor || changes.head - cursor >= ChangeLog.greatestLength {
      changes.isComplete = false
    }
    return changes
  }

  /// The row as it was before an entry, or nil if there was none.
  func values(before number: Int64) throws -> [SQLValue]? {
    try connection.first(
      """
      SELECT \(table.sqlColumns.joined(separator: ", ")) FROM \(table.sqlLog) \
      WHERE _roster_number = ? AND _roster_entry = \(LogEntry.wasPresent.rawValue)
      """, [.integer(number)])
  }

  /// The last entry that may go, or nil if none may. `needed` is the oldest cursor of a live list.
  func trimPoint(head: Int64, needed: Int64?) throws -> Int64? {
    let sizes: String = table.columns.indices.map { index in
      let column: String = table.sqlColumns[index]
      return table.columns[index].kind == .blob || table.columns[index].kind.declaration == "TEXT"
        ? "coalesce(length(\(column)), 0) + " : ""
    }.joined()
    let needed: Int64 = needed ?? head
    var point: Int64 = max(
      min(head - ChangeLog.usualLength, needed), head - ChangeLog.greatestLength)
    var size: Int64 = 0
    try connection.withStatement(
      "SELECT _roster_number, \(sizes)0 FROM \(table.sqlLog) WHERE _roster_number > ? ORDER BY 1 DESC"
    ) { entries in
      try entries.bind([.integer(point)])
      while try entries.step() {
        let number: Int64 = entries.integer(0)
        size += entries.integer(1)
        if size > (number > needed ? ChangeLog.greatestSize : ChangeLog.usualSize) {
          point = min(number, head - 1)
          return
        }
      }
    }
    let first: Int64? = try connection.integer("SELECT min(_roster_number) FROM \(table.sqlLog)")
    return point >= first ?? head ? point : nil
  }

  /// Drops every old value. A list that has read the last entry goes on, and any other reloads.
  func clear() throws {
    let head: Int64 = try head()
    try trim(through: head)
    try connection.run(
      "INSERT INTO \(table.sqlLog) (_roster_number, _roster_entry) VALUES (?, ?)",
      [.integer(head), .integer(LogEntry.reload.rawValue)])
  }

  func trim(through point: Int64) throws {
    try connection.run("DELETE FROM \(table.sqlLog) WHERE _roster_number <= ?", [.integer(point)])
  }
}
