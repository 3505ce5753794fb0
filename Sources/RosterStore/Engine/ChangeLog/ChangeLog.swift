/// One model's log. An entry means "read this row again", and holds the row as it was before, so
/// that a snapshot can stand still without holding a transaction open.
struct ChangeLog {
  struct LogEntry {
    let kind: LogEntryKind?
    /// The row's integer key. In a bulk entry, `RowRanges`.
    let row: SQLValue
    /// The row as it was. In a bulk entry, 1 for each column that was written.
    let values: [SQLValue]
    /// The columns whose values it leaves out, since they are large and did not change.
    let omitted: [Int]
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
  /// The table as the file has it, if that differs from `table`. An entry's bits for omitted
  /// columns follow the file's layout.
  var stored: Table?

  /// Adds an entry, and returns its number. The values of the `omitted` columns are left out, and a
  /// bit in the entry marks each of them.
  @discardableResult
  func append(
    _ kind: LogEntryKind, row: SQLValue = .null, values: [SQLValue] = [],
    omitting omitted: [Int] = []
  ) throws -> Int64 {
    var entry: Int64 = kind.rawValue
    var values: [SQLValue] = values
    for (bit, column) in table.omissible.enumerated() where omitted.contains(column) {
      entry |= 1 << (LogEntryKind.firstOmissionBit + bit)
      values[column] = .null
    }
    try connection.run(table.sqlAppendToLog, [.integer(entry), row] + values)
    return connection.lastRowID
  }

  /// The number of the last entry, or 0 if there is none.
  func head() throws -> Int64 {
    try connection.integer("SELECT max(_roster_number) FROM \(table.sqlLog)") ?? 0
  }

  /// Reads the entries after `changes.head` into `changes`.
  /// - Complexity: O(k) for k new entries. If `greatestLength` or more follow the cursor, it reads
  ///   none, and marks `changes` as incomplete.
  func read(into changes: inout LogTail) throws {
    let head: Int64 = try head()
    guard head != changes.head else { return }
    // A log that ends before the cursor belongs to an older copy, restored over the store.
    guard head > changes.head, head - changes.cursor < ChangeLog.greatestLength else {
      changes.isComplete = false
      return
    }
    try connection.each(
      """
      SELECT _roster_number, _roster_entry & 255, _roster_row FROM \(table.sqlLog) \
      WHERE _roster_number > ? ORDER BY 1
      """, [.integer(changes.head)]
    ) { entry in
      let number: Int64 = entry.integer(0)
      if number != changes.head + 1 { changes.isComplete = false }
      changes.head = number
      switch LogEntryKind(rawValue: entry.integer(1)) {
      case .wasAbsent, .wasPresent, .forgotten:
        let row: Int64 = entry.integer(2)
        if changes.rows[row] == nil {
          changes.rows[row] = number
        } else {
          changes.laterEntries[row, default: []].append(number)
        }
      case .bulk: changes.bulkEntries.append(number)
      case .reload, nil: changes.isComplete = false
      }
    }
  }

  /// One entry. Nil once it has been trimmed.
  func entry(_ number: Int64) throws -> LogEntry? {
    try connection.withStatement(table.sqlSelectFromLog) { statement in
      try statement.bind([.integer(number)])
      guard try statement.step() else { return nil }
      let bits: Int64 = statement.integer(0)
      var omitted: [Int] = (stored ?? table).omissible.enumerated()
        .filter { bit, _ in bits >> (LogEntryKind.firstOmissionBit + bit) & 1 == 1 }.map(\.element)
      if let stored {
        omitted = omitted.compactMap { table.column(named: stored.columns[$0].name) }
      }
      return LogEntry(
        kind: LogEntryKind(rawValue: bits & 255), row: statement[1],
        values: statement.values(from: 2),
        omitted: omitted)
    }
  }

  /// The number of the last entry that may be trimmed, or nil if none may. `needed` is the oldest
  /// cursor of this controller's lists.
  func trimPoint(head: Int64, needed: Int64?) throws -> Int64? {
    let sizes: String = table.columns.indices.map { index in
      let column: String = table.sqlColumns[index]
      return table.columns[index].kind == .blob || table.columns[index].kind.declaration == "TEXT"
        ? "coalesce(length(\(column)), 0) + " : ""
    }.joined()
    let keys = "coalesce(length(_roster_row), 0)"
    let needed: Int64 = needed ?? head
    // First apply the limits on the number of entries.
    var point: Int64 = max(
      min(head - ChangeLog.usualLength, needed), head - ChangeLog.greatestLength)
    // Then add up sizes from the newest entry backwards, and trim more if they pass their limit.
    // The last entry always stays, since the numbering goes on from it.
    var size: Int64 = 0
    try connection.withStatement(
      "SELECT _roster_number, \(sizes)\(keys) FROM \(table.sqlLog) WHERE _roster_number > ? ORDER BY 1 DESC"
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

  func hasOldValues(through point: Int64) throws -> Bool {
    let sql = "SELECT 1 FROM \(table.sqlLog) WHERE \(ChangeLog.sqlHasOldValues)"
    return try connection.first(sql, [.integer(point)]) != nil
  }

  /// Blanks the old values in the entries up to `point`, but keeps their ids. A list that has yet
  /// to read those entries still learns which rows were written.
  ///
  /// A text id may itself be private, so it is blanked too if its row has been deleted. A list that
  /// has yet to read such an entry reloads.
  func forgetOldValues(through point: Int64) throws {
    let id: String = table.sqlColumns[table.id]
    func forget(_ columns: [String], as kind: LogEntryKind, where test: String) throws {
      let changes: [String] = ["_roster_entry = \(kind.rawValue)"] + columns.map { "\($0) = NULL" }
      try connection.run(
        """
        UPDATE \(table.sqlLog) AS log SET \(changes.joined(separator: ", ")) \
        WHERE \(ChangeLog.sqlHasOldValues) AND \(test)
        """, [.integer(point)])
    }
    if table.idKind == .text {
      let isGone = "NOT EXISTS (SELECT 1 FROM \(table.sqlName) AS t WHERE t.\(id) = log.\(id))"
      try forget(table.sqlColumns, as: .reload, where: isGone)
    }
    try forget(table.sqlColumns.filter { $0 != id }, as: .forgotten, where: "1")
  }

  private static let sqlHasOldValues: String =
    "_roster_number <= ? AND _roster_entry & 255 = \(LogEntryKind.wasPresent.rawValue)"

  /// Replaces all entries with one `reload` entry that has the head's number. A list that has
  /// already read the head is not affected, and any other reloads.
  func clear() throws {
    let head: Int64 = try head()
    try trim(through: head)
    try connection.run(
      "INSERT INTO \(table.sqlLog) (_roster_number, _roster_entry) VALUES (?, ?)",
      [.integer(head), .integer(LogEntryKind.reload.rawValue)])
  }

  func trim(through point: Int64) throws {
    try connection.run("DELETE FROM \(table.sqlLog) WHERE _roster_number <= ?", [.integer(point)])
  }
}
