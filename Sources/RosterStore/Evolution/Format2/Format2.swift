/// Format 2 kept a copy of a whole value as the specimen of each fact. Such a copy would outlive
/// the deletion of its row, so today a fact names some rows instead.
enum Format2 {
  static func upgrade(on connection: Connection, catalog: Catalog) throws {
    try connection.execute(
      """
      ALTER TABLE \(FileTables.facts) ADD COLUMN rows BLOB;
      ALTER TABLE \(FileTables.facts) ADD COLUMN areAll INTEGER
      """)
    for layout in try catalog.layouts(on: connection).values {
      let table = Table(layout)
      let present: [String] = try connection.columns(of: table.name).map(\.name)
      for (index, column) in layout.columns.enumerated() where present.contains(column.name) {
        try replaceCopiesWithRows(column: index, of: table, on: connection)
      }
    }
  }

  /// Replaces each copied specimen with a row that has that value. Copies of enum cases with no
  /// payload hold no user data, and stay.
  private static func replaceCopiesWithRows(column: Int, of table: Table, on connection: Connection)
    throws
  {
    let recorded = ColumnFacts(table.columns[column].name, of: table.name, on: connection)
    let facts: Set<Fact> = try recorded.all()
    let copies: [SQLValue] = try recorded.copies()
    let holdsCases: Bool =
      table.columns[column].kind != .json && facts.contains { $0.holds.storedForm != nil }
    guard !copies.isEmpty, !holdsCases else { return }
    let sql = "SELECT \(table.sqlRow) FROM \(table.sqlName) WHERE \(table.sqlColumns[column]) = ?"
    let rows: [Int64] = try copies.compactMap { try connection.integer(sql, [$0]) }
    // Which of the rows shows which fact was not recorded, so each fact gets a share of them.
    for (index, fact) in facts.enumerated() {
      try recorded.set(someRows: index < rows.count ? [rows[index]] : [], showing: fact)
    }
  }
}
