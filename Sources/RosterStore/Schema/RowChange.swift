/// Why a row is written.
enum WriteCause {
  case app
  /// An undo puts back a row that was removed.
  case undo
  /// A row of this table, to which the row referred, has been deleted.
  case deleteRule(Table)
  /// An outside writer's row is completed.
  case repair
}

/// The insert, replacement or removal of one row. Everything that follows writes, such as the log
/// and derived data, is told of them in this form.
struct RowChange {
  let table: Table
  /// The row's integer key.
  let row: Int64
  /// Nil for an insert.
  var old: [SQLValue]?
  /// Nil for a removal.
  var new: [SQLValue]?
  /// The columns that a replace writes. Nil for an insert or a removal, which touch them all.
  var columns: [Int]?
  var cause: WriteCause = .app

  var id: RowID { RowID((new ?? old)?[table.id] ?? .null, as: table.idKind) }

  func touches(_ column: Int) -> Bool { columns?.contains(column) ?? true }

  /// The ids that a reference column has gained and lost.
  func targets(in column: Int) -> (added: [RowID], removed: [RowID]) {
    func ids(_ value: SQLValue?) -> [RowID] { table.columns[column].targets(of: value ?? .null) }
    // If ids were only appended, there is no need to parse and compare the whole array.
    if table.columns[column].isList, let appended = new?[column].list(after: old?[column]) {
      return (ids(appended), [])
    }
    let before: [RowID] = ids(old?[column])
    let after: [RowID] = ids(new?[column])
    guard !before.isEmpty else { return (after, []) }
    let had = Set<RowID>(before)
    let has = Set<RowID>(after)
    return (after.filter { !had.contains($0) }, before.filter { !has.contains($0) })
  }
}
