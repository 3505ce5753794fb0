extension Connection {
  /// A column as SQLite has it, whoever made it.
  struct ActualColumn {
    let name: String
    /// Enough to make it again: its name, type and default.
    let definition: String
    let isPrimaryKey: Bool
  }

  /// Empty where there is no such table.
  func columns(of table: String) throws -> [ActualColumn] {
    let sql = """
      SELECT name, type || iif("notnull", ' NOT NULL', '') \
      || coalesce(' DEFAULT (' || dflt_value || ')', ''), pk FROM pragma_table_info(?)
      """
    return try rows(sql, [.text(table)]).map { row in
      let name: String = row[0].text ?? ""
      return ActualColumn(
        name: name, definition: "\(name.quoted) \(row[1].text ?? "")",
        isPrimaryKey: row[2].integer != 0)
    }
  }

  /// The quoted name of each table, index, view and trigger.
  func schemaNames() throws -> Set<String> {
    Set(try rows("SELECT name FROM sqlite_schema").compactMap { $0[0].text?.quoted })
  }
}
