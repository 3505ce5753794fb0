/// The nils that an upgrade has filled in, because the program declares their property as required.
///
/// That program may be an older build, so the nils are remembered. When a build that declares the
/// property as optional opens the store, each value that nobody has written since becomes nil
/// again.
struct FilledNils {
  /// The name of the table that records them, which is created when it is first needed.
  static let table: String = "\(TableLayout.prefix)nils"

  let connection: Connection

  /// The names of the models that have filled nils.
  func models() throws -> Set<String> {
    guard try connection.hasTable(FilledNils.table) else { return [] }
    let sql = """
      SELECT name FROM \(FileTables.models) \
      WHERE EXISTS (SELECT 1 FROM \(FilledNils.table) WHERE model = name)
      """
    return Set(try connection.rows(sql).compactMap { $0[0].text })
  }

  /// Records that a nil was filled in. `original` is NULL, or a nested value with the nil inside
  /// it.
  func note(
    _ original: SQLValue, filledAs filled: SQLValue, column: Int, row: Int64, in table: Table
  )
    throws
  {
    try connection.run(
      """
      CREATE TABLE IF NOT EXISTS \(FilledNils.table) \
      (model TEXT, row INTEGER, property TEXT, original, filled, UNIQUE (model, row, property))
      """)
    try connection.run(
      "REPLACE INTO \(FilledNils.table) VALUES (?, ?, ?, ?, ?)",
      [.text(table.name), .integer(row), .text(table.columns[column].name), original, filled])
  }

  /// Puts back each original that `isReadable` accepts, where the row still has what was filled in.
  func restore(column: Int, in table: Table, where isReadable: (SQLValue) -> Bool) throws {
    guard try connection.hasTable(FilledNils.table) else { return }
    let name: String = table.sqlColumns[column]
    let sql = """
      SELECT nils.row, nils.original FROM \(FilledNils.table) AS nils JOIN \(table.sqlName) AS t \
      ON t.\(table.sqlRow) = nils.row AND t.\(name) = nils.filled \
      WHERE nils.model = ? AND nils.property = ?
      """
    let key: [SQLValue] = [.text(table.name), .text(table.columns[column].name)]
    for found in try connection.rows(sql, key) where isReadable(found[1]) {
      try connection.run(table.sqlUpdate([name]), [found[1], found[0]])
      try table.markForRepair(row: found[0], on: connection)
      try forget(column: column, row: found[0], in: table)
    }
  }

  /// Forgets those whose rows another tool has written or deleted.
  func forgetOutdated(in table: Table) throws {
    for (column, name) in table.sqlColumns.enumerated() {
      try connection.run(
        """
        DELETE FROM \(FilledNils.table) AS nils WHERE model = ? AND property = ? AND NOT EXISTS \
        (SELECT 1 FROM \(table.sqlName) AS t WHERE t.\(table.sqlRow) = nils.row \
        AND t.\(name) = nils.filled)
        """, [.text(table.name), .text(table.columns[column].name)])
    }
  }

  func forget(column: Int, row: SQLValue, in table: Table) throws {
    try connection.run(
      "DELETE FROM \(FilledNils.table) WHERE model = ? AND row = ? AND property = ?",
      [.text(table.name), row, .text(table.columns[column].name)])
  }

  func clear() throws { try connection.execute("DROP TABLE IF EXISTS \(FilledNils.table)") }
}
