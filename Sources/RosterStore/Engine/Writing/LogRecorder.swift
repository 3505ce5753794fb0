/// Writes the log entries for one write transaction.
///
/// A list needs only the values that a row had before the transaction, so a row usually gets one
/// entry however often it changes. Once a table has `Limits.loggedRows` such rows, the rest share
/// one bulk entry, which has no old values.
final class LogRecorder: RowObserver {
  /// What the transaction has done to one table.
  private final class TableRecord {
    let log: ChangeLog
    /// The rows whose old values are all in the log.
    var loggedRows: Set<Int64> = []
    /// Each row that has an entry.
    var seenRows: Set<Int64> = []
    var entryCount: Int64 = 0
    var firstEntry: Int64?
    var mentionedIDs: Set<RowID> = []
    var writtenColumns: Set<Int> = []
    var bulkRuns: [ClosedRange<Int64>] = []
    var isWrittenInBulk: [Bool]

    init(_ log: ChangeLog) {
      self.log = log
      isWrittenInBulk = log.table.columns.map { _ in false }
    }
  }

  private let connection: Connection
  private var records: [TableRecord] = []
  /// What the transaction added to each table's log. A table has no digest after a bulk write, or
  /// if this recorder cannot account for every new entry.
  private(set) var digests: [String: CommitDigest] = [:]

  init(_ connection: Connection) { self.connection = connection }

  // Before the write, so that this entry precedes any that an app's own trigger causes.
  func willWrite(_ change: RowChange) throws { try log(change) }

  // An insert is logged afterwards, since only then is its integer key known.
  func didWrite(_ change: RowChange) throws { if change.old == nil { try log(change) } }

  // The rollback may have removed entries, so rows have to be logged again. The bulk entry keeps
  // its rows: naming one needlessly only makes a list read it again.
  func didRollBack(_ count: Int) {
    for record in records {
      record.loggedRows = []
      if record.bulkRuns.isEmpty { record.seenRows = [] }
    }
  }

  func willCommit() throws {
    for record in records {
      guard record.bulkRuns.isEmpty else {
        let flags: [SQLValue] = record.isWrittenInBulk.map { $0 ? .integer(1) : .null }
        try record.log.append(.bulk, row: RowRanges(record.bulkRuns).stored, values: flags)
        continue
      }
      // The numbers do not add up after a rollback, or if anything else has added to the log.
      let head: Int64 = try record.log.head()
      guard let first = record.firstEntry, head - first + 1 == record.entryCount else { continue }
      digests[record.log.table.name] = CommitDigest(
        previousHead: first - 1, head: head, mentionedIDs: record.mentionedIDs,
        columns: record.writtenColumns)
    }
  }

  private func log(_ change: RowChange) throws {
    let record: TableRecord = record(of: change.table)
    let isFull: Bool = record.seenRows.count >= Limits.loggedRows
    if isFull, !record.bulkRuns.isEmpty || !record.seenRows.contains(change.row) {
      RowRanges.append(change.row...change.row, to: &record.bulkRuns)
      for column in record.isWrittenInBulk.indices where change.touches(column) {
        record.isWrittenInBulk[column] = true
      }
      return
    }
    record.mentionedIDs.formUnion(change.mentionedIDs)
    record.writtenColumns.formUnion(change.columns ?? [change.table.id])
    guard !record.loggedRows.contains(change.row) else { return }
    let old: [SQLValue] = change.old ?? []
    let omitted: [Int] = change.table.omissible.filter {
      !change.touches($0) && old[$0].size > LogEntryKind.largestRepeated
    }
    let number: Int64 = try record.log.append(
      change.old == nil ? .wasAbsent : .wasPresent, row: .integer(change.row), values: old,
      omitting: omitted)
    record.firstEntry = record.firstEntry ?? number
    record.entryCount += 1
    record.seenRows.insert(change.row)
    // If the entry omits values, the row's next change must be logged too, since it may replace one
    // of them.
    if omitted.isEmpty { record.loggedRows.insert(change.row) }
  }

  private func record(of table: Table) -> TableRecord {
    if let known = records.first(where: { $0.log.table === table }) { return known }
    let record = TableRecord(ChangeLog(table: table, connection: connection))
    records.append(record)
    return record
  }
}

extension RowChange {
  /// The row's id, and those that its single references held before or hold now.
  fileprivate var mentionedIDs: [RowID] {
    var ids: [RowID] = [id]
    for column in table.references where !table.columns[column].isList {
      ids += [old, new].compactMap { $0 }.flatMap { table.targets(of: $0, in: column) }
    }
    return ids
  }
}
