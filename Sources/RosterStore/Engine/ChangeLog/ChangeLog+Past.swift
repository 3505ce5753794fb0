/// Reads rows as they were at a cursor: from the log where they have been written since, and from
/// the table where they have not. After a bulk write, or where the log has been trimmed or has
/// forgotten its values, a row may be newer, but it is always one that was committed.
extension ChangeLog {
  /// Nil if there was no such row.
  func values(ofRow row: Int64, before changes: LogTail) throws -> [SQLValue]? {
    guard let entry = try changes.rows[row].flatMap(entry),
      entry.kind == .wasPresent || entry.kind == .wasAbsent
    else { return try current(row) }
    let mayLackEntries: Bool = !changes.isComplete || !changes.bulkEntries.isEmpty
    // An omitted value cannot be recovered if the entry that holds it may be missing.
    if mayLackEntries, !entry.omitted.isEmpty { return try current(row) }
    return try values(in: entry, ofRow: row, among: changes, now: current(row))
  }

  /// The row with this id. Nil if there was none, or if it has been written since.
  func unwrittenValues(withID id: RowID, since changes: LogTail) throws -> [SQLValue]? {
    guard let row = try connection.row(table.sqlSelectByID, [id.stored]) else { return nil }
    return changes.rows[row.number] == nil ? row.values : nil
  }

  /// The rows with these ids that have been written since the cursor, as they were at the cursor.
  /// - Complexity: O(k) for k rows in `changes`.
  func writtenValues(withIDs ids: Set<RowID>, before changes: LogTail) throws
    -> [RowID: [SQLValue]]
  {
    var found: [RowID: [SQLValue]] = [:]
    let sql = "SELECT \(table.sqlColumns[table.id]) FROM \(table.sqlLog) WHERE _roster_number = ?"
    for (row, number) in changes.rows {
      let stored: SQLValue = try connection.first(sql, [.integer(number)])?[0] ?? .null
      let id = RowID(stored, as: table.idKind)
      if ids.contains(id) { found[id] = try values(ofRow: row, before: changes) }
    }
    return found
  }

  /// The row as it was before `entry`, which must be its earliest entry in `changes`. Nil if the
  /// row was absent.
  ///
  /// A value that the entry omits is taken from the first later entry that has it, or else from the
  /// row as it is `now`.
  func values(
    in entry: LogEntry, ofRow row: Int64, among changes: LogTail,
    now: @autoclosure () throws -> [SQLValue]?
  ) throws -> [SQLValue]? {
    guard entry.kind == .wasPresent else { return nil }
    var values: [SQLValue] = entry.values
    var omitted: [Int] = entry.omitted
    for number in changes.laterEntries[row] ?? [] where !omitted.isEmpty {
      guard let later = try self.entry(number), later.kind == .wasPresent else { continue }
      for column in omitted { values[column] = later.values[column] }
      omitted.removeAll { !later.omitted.contains($0) }
    }
    guard !omitted.isEmpty else { return values }
    guard let now = try now() else { return nil }
    for column in omitted { values[column] = now[column] }
    return values
  }

  private func current(_ row: Int64) throws -> [SQLValue]? {
    try connection.row(table.sqlSelectByRow, [.integer(row)])?.values
  }
}
