extension Connection {
  /// A column that a table really has, whether Roster or someone else made it.
  struct ActualColumn {
    let name: String
    let isPrimaryKey: Bool
  }

  /// A table's columns. Empty if there is no such table.
  func columns(of table: String, withGenerated: Bool = false) throws -> [ActualColumn] {
    let sql = "SELECT name, pk FROM pragma_table_xinfo(?) WHERE hidden = 0 OR ?"
    return try rows(sql, [.text(table), SQLValue(withGenerated)]).map { row in
      ActualColumn(name: row[0].text ?? "", isPrimaryKey: row[1].integer != 0)
    }
  }

  /// The name for a table that exists only briefly, as while another is renamed or rebuilt.
  static let spareTable: String = "\(TableLayout.prefix)spare"

  /// Renames a table. It goes through a temporary name, because SQLite ignores case in names and
  /// would refuse a change of case alone.
  func rename(table old: String, to new: String) throws {
    try execute(
      """
      ALTER TABLE \(old.quoted) RENAME TO \(Connection.spareTable);
      ALTER TABLE \(Connection.spareTable) RENAME TO \(new.quoted)
      """)
  }

  func hasTable(_ name: String) throws -> Bool {
    try first("SELECT 1 FROM sqlite_schema WHERE name = ?", [.text(name)]) != nil
  }

  func hasRows(in table: String) throws -> Bool {
    try first("SELECT 1 FROM \(table.quoted)") != nil
  }

  /// The quoted name of each table, index, view and trigger.
  func schemaNames() throws -> Set<String> {
    Set(try rows("SELECT name FROM sqlite_schema").compactMap { $0[0].text?.quoted })
  }
}
