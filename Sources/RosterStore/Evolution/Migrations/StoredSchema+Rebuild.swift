extension StoredSchema {
  /// Copies a model's rows, in order, into a new table, and makes the app's own indexes and
  /// triggers again. `change` gets a value for each of `columnNames`, NULL for a new column.
  mutating func rebuild(
    as layout: TableLayout, _ change: (inout [SQLValue]) throws -> Void = { _ in }
  ) throws {
    let table = Table(layout)
    try detach(table.name)
    let actual: [Connection.ActualColumn] = try connection.columns(of: table.name)
    let names: [String] = try columnNames(layout)
    let added = try AppDefinitions(in: layout, before: models[table.name]?.layout, on: connection)
    let own: [String] = try connection.rows(
      """
      SELECT sql FROM sqlite_schema WHERE tbl_name = ? COLLATE NOCASE \
      AND type IN ('index', 'trigger') ORDER BY rowid
      """, [.text(table.name)]
    ).compactMap { $0[0].text }
    // Move the old table aside. With `legacy_alter_table`, views and other tables' triggers keep
    // the original name, and so refer to the new table afterwards.
    do {
      defer { try? connection.execute("PRAGMA legacy_alter_table = OFF") }
      try connection.execute(
        "PRAGMA legacy_alter_table = ON; ALTER TABLE \(table.sqlName) RENAME TO \(Connection.spareTable)"
      )
    }
    try table.create(on: connection, others: added.others, constraints: added.constraints)
    let read: [String] =
      names.map { actual.map(\.name).contains($0) ? $0.quoted : "NULL" }
      + (table.hasIntegerID ? [] : ["_rowid_"])
    let written: [String] = names.map(\.quoted) + (table.hasIntegerID ? [] : [table.sqlRow])
    let insert: String = layout.sqlInsert(written)
    try connection.each(
      "SELECT \(read.joined(separator: ", ")) FROM \(Connection.spareTable) ORDER BY _rowid_"
    ) { statement in
      var row: [SQLValue] = statement.values()
      try change(&row)
      try connection.run(insert, row)
    }
    try connection.execute("DROP TABLE \(Connection.spareTable)")
    for sql in own { try connection.execute(sql) }
    models[table.name]?.layout = layout
  }

  /// A layout's columns, and then those that an app's own SQL has added to the table.
  func columnNames(_ layout: TableLayout) throws -> [String] {
    try layout.columns.map(\.name)
      + connection.columns(of: layout.name).map(\.name)
      .filter { layout[$0] == nil && !$0.hasPrefix(TableLayout.prefix) }
  }
}
