/// Enforces the unique keys that stored rows already break.
///
/// Rows may come to share a key while a build without that key has the store. Those rows are kept,
/// so SQLite cannot have a unique index on the key, and the writer checks new values itself.
extension WriteContext {
  /// Throws if these values would give the row the same key as another. `change` is nil for a new
  /// row.
  func checkBrokenKeys(in values: [SQLValue], of table: Table, change: RowChange?) throws {
    for key in reader.brokenKeys[table.name] ?? [] {
      let columns: [Int] = key.compactMap(table.column(named:))
      guard change.map({ columns.contains(where: $0.touches) }) ?? true else { continue }
      let test: String = columns.map { "\(table.sqlColumns[$0]) = ?" }.joined(separator: " AND ")
      let sql = "SELECT 1 FROM \(table.sqlName) WHERE \(test) AND \(table.sqlRow) IS NOT ?"
      let own: SQLValue = change.map { .integer($0.row) } ?? .null
      guard try connection.first(sql, columns.map { values[$0] } + [own]) != nil else { continue }
      let names: String = key.map { "\(table.name).\($0)" }.joined(separator: ", ")
      throw RosterError(.duplicate, "Duplicate: another row has the same \(names).")
    }
  }
}
