/// The rows of one table that were written after a cursor, one by one or in bulk.
struct WrittenRows {
  /// A row before the writes.
  enum Past {
    case values([SQLValue])
    case absent
    /// The log has forgotten its old values.
    case unknown
  }

  private let log: ChangeLog
  private var changes: LogTail
  private let bulk: RowRanges
  private var bulkColumns: Set<Int> = []
  /// False where an entry may show its row half changed: an app's trigger that writes its own row
  /// can be logged before the write that fired it.
  private let trustsOldValues: Bool

  /// Nil where the log no longer tells which rows they are.
  init?(in log: ChangeLog, after cursor: Int64, trustsOldValues: Bool) throws {
    self.log = log
    self.trustsOldValues = trustsOldValues
    changes = LogTail(after: cursor)
    try log.read(into: &changes)
    guard changes.isComplete else { return nil }
    var runs: [ClosedRange<Int64>] = []
    for number in changes.bulkEntries {
      guard let entry = try log.entry(number), let more = RowRanges.runs(in: entry.row) else {
        return nil
      }
      runs += more
      bulkColumns.formUnion(entry.values.indices.filter { !entry.values[$0].isNull })
    }
    bulk = RowRanges(runs)
  }

  /// The number of the log's last entry.
  var head: Int64 { changes.head }
  var isEmpty: Bool { changes.head == changes.cursor }
  var hasBulkWrites: Bool { !changes.bulkEntries.isEmpty }
  /// An upper bound on the number of rows. One that was written both singly and in bulk counts
  /// twice.
  var count: Int { changes.rows.count + bulk.count }

  func contains(_ row: Int64) -> Bool { changes.rows[row] != nil || bulk.contains(row) }

  /// The integer keys of the written rows, without duplicates.
  var rows: [Int64] { changes.rows.keys.sorted() + bulk.rows.filter { changes.rows[$0] == nil } }

  /// The rows that have entries of their own, which a bulk write does not give them.
  var loggedRows: some Sequence<Int64> { changes.rows.keys }

  /// Like `rows`, but without those of a bulk write that left these columns alone.
  func rows(mayHaveChangedIn columns: Set<Int>) -> [Int64] {
    bulkColumns.isDisjoint(with: columns) ? Array(loggedRows) : rows
  }

  func isLogged(_ row: Int64) -> Bool { changes.rows[row] != nil }

  /// Whether `past(ofRow:now:)` gives the true old values of these columns.
  func hasOldValues(of columns: Set<Int>) -> Bool {
    isEmpty || trustsOldValues && bulkColumns.isDisjoint(with: columns)
  }

  /// The row that had this key. `now` is the row as it stands, or nil if it is gone.
  func past(ofRow row: Int64, now: [SQLValue]?) throws -> Past {
    guard let number = changes.rows[row] else { return now.map { .values($0) } ?? .absent }
    guard let entry = try log.entry(number), entry.kind != .forgotten else { return .unknown }
    guard entry.kind == .wasPresent else { return .absent }
    return try log.values(in: entry, ofRow: row, among: changes, now: now).map { .values($0) }
      ?? .unknown
  }

  /// How the row that had this key differs from `now`, which is nil for a row that is gone.
  /// - Returns: The columns that differ, or may, and the old id where the log has it.
  func change(ofRow row: Int64, to now: [SQLValue]?) throws -> (columns: Set<Int>, oldID: RowID?) {
    let all: Range<Int> = log.table.columns.indices
    var columns: Set<Int> = bulk.contains(row) ? bulkColumns : []
    guard let entry = try changes.rows[row].flatMap(log.entry) else { return (columns, nil) }
    if entry.kind == .forgotten { return (Set(all), log.table.id(of: entry.values)) }
    let old: [SQLValue]? = try log.values(in: entry, ofRow: row, among: changes, now: now)
    if let old, let now, trustsOldValues, old[log.table.id] == now[log.table.id] {
      columns.formUnion(all.filter { old[$0] != now[$0] })
    } else if old != nil || now != nil {
      columns = Set(all)
    }
    return (columns, old.map(log.table.id(of:)))
  }
}
