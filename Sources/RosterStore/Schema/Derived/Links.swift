/// For each array of references, a table that finds the rows which refer to a target.
struct Links: DerivedData {
  /// The columns that hold an array or a set of references.
  private let lists: [Int]
  let schemaObjects: [SchemaObject]

  init(_ layout: TableLayout) {
    lists = layout.columns(where: \.isList)
    schemaObjects = lists.flatMap { column in
      let table: String = layout.sqlLinks(column)
      let index: String = layout.objectName("rows:\(layout.columns[column].name)")
      return [
        SchemaObject(
          "TABLE", table, "(target, row INTEGER, PRIMARY KEY (target, row)) WITHOUT ROWID"),
        SchemaObject("INDEX", index, "ON \(table) (row)"),
      ]
    }
  }

  func apply(_ change: RowChange, on connection: Connection) throws {
    let row: SQLValue = .integer(change.row)
    for column in lists where change.touches(column) {
      let links: String = change.table.layout.sqlLinks(column)
      let (added, removed): ([RowID], [RowID]) = change.targets(in: column)
      for id in removed {
        try connection.run("DELETE FROM \(links) WHERE target = ? AND row = ?", [id.stored, row])
      }
      for id in added {
        try connection.run("INSERT OR IGNORE INTO \(links) VALUES (?, ?)", [id.stored, row])
      }
    }
  }

  func rebuild(row: Int64, values: [SQLValue]?, of table: Table, on connection: Connection)
    throws
  {
    for column in lists {
      let sql = "DELETE FROM \(table.layout.sqlLinks(column)) WHERE row = ?"
      try connection.run(sql, [.integer(row)])
    }
    try apply(RowChange(table: table, row: row, new: values), on: connection)
  }
}
