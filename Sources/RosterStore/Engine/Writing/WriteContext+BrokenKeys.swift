/// While a build that lacks a unique key had the store, rows may have come to share it. They stay, so
/// SQLite cannot enforce that key, and the writer does.
extension WriteContext {
  /// Throws if these values would make another such row. `change` is nil for a new row.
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
