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
    for column in lists where change.touches(column) {
      try link(change.row, column: column, of: change.table, to: change.new?[column], in: context)
    }
  }

  func rebuild(row: Int64, values: [SQLValue]?, of table: Table, in context: some DerivationContext)
    throws
  { try apply(RowChange(table: table, row: row, new: values), in: context) }

  private func link(
    _ row: Int64, column: Int, of table: Table, to list: SQLValue?,
    in context: some DerivationContext
  ) throws {
    let links: String = table.layout.sqlLinks(column)
    try context.connection.run("DELETE FROM \(links) WHERE row = ?", [.integer(row)])
    for id in list?.listed ?? [] {
      let id: SQLValue = try context.target(of: column, in: table).idKind.canonical(id)
      try context.connection.run(
        "INSERT OR IGNORE INTO \(links) VALUES (?, ?)", [id, .integer(row)])
    }
  }
}
