/// For each array of references, a table that finds the rows which refer to a target.
struct Links: DerivedData {
  private let lists: [Int]
  let attachments: [Attachment]

  init(_ layout: TableLayout) {
    lists = layout.columns(where: \.isList)
    attachments = lists.flatMap { column in
      let table: String = layout.sqlLinks(column)
      let index: String = layout.attachmentName("rows:\(layout.columns[column].name)")
      return [
        Attachment(
          "TABLE", table, "(target, row INTEGER, PRIMARY KEY (target, row)) WITHOUT ROWID"),
        Attachment("INDEX", index, "ON \(table) (row)"),
      ]
    }
  }

  func apply(_ change: RowChange, in context: some DerivationContext) throws {
    let row: SQLValue = .integer(change.row)
    for column in lists where change.touches(column) {
      let links: String = change.table.layout.sqlLinks(column)
      let kind: ColumnKind = try context.target(of: column, in: change.table).idKind
      let (added, removed): ([SQLValue], [SQLValue]) = change.targets(in: column, ofKind: kind)
      for id in removed {
        try context.connection.run("DELETE FROM \(links) WHERE target = ? AND row = ?", [id, row])
      }
      for id in added {
        try context.connection.run("INSERT OR IGNORE INTO \(links) VALUES (?, ?)", [id, row])
      }
    }
  }

  func rebuild(row: Int64, values: [SQLValue]?, of table: Table, in context: some DerivationContext)
    throws
  {
    for column in lists {
      let sql = "DELETE FROM \(table.layout.sqlLinks(column)) WHERE row = ?"
      try context.connection.run(sql, [.integer(row)])
    }
    try apply(RowChange(table: table, row: row, new: values), in: context)
  }
}
