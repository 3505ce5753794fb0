/// An FTS5 trigram table that finds the rows whose folded text contains a run of three or more
/// characters.
///
/// A write does not update the index. It only notes its rows in a table of unindexed rows, which a
/// search tests by itself. `catchUp` indexes them later, each once and in the order of their
/// integer keys, which FTS5 is quickest at. If SQLite lacks FTS5, they just stay noted.
///
/// The FTS5 table keeps its own copy of each text, since it can remove an entry only with the text
/// that the entry was made from.
struct SearchIndex: DerivedData {
  private let layout: TableLayout
  private let searched: [Int]
  private let sqlNote: String

  init(of searched: [Int], in layout: TableLayout) {
    self.layout = layout
    self.searched = searched
    sqlNote = "INSERT OR IGNORE INTO \(layout.sqlUnindexed) VALUES (?)"
  }

  var schemaObjects: [SchemaObject] {
    let unindexed = SchemaObject("TABLE", layout.sqlUnindexed, "(row INTEGER PRIMARY KEY)")
    let index = SchemaObject(
      "TABLE", layout.sqlSearchIndex, modifier: "VIRTUAL",
      "USING fts5(text, tokenize = 'trigram case_sensitive 1', columnsize = 0)")
    return Connection.hasFTS5 ? [unindexed, index] : [unindexed]
  }

  func apply(_ change: RowChange, on connection: Connection) throws {
    guard searched.contains(where: change.touches) else { return }
    try connection.run(sqlNote, [.integer(change.row)])
  }

  func rebuild(row: Int64, values: [SQLValue]?, of table: Table, on connection: Connection)
    throws
  { try apply(RowChange(table: table, row: row, new: values), on: connection) }

  func isBehind(byMoreThan count: Int, on connection: Connection) throws -> Bool {
    guard Connection.hasFTS5 else { return false }
    let sql = "SELECT 1 FROM \(layout.sqlUnindexed) LIMIT 1 OFFSET ?"
    return try connection.integer(sql, [.integer(Int64(count))]) != nil
  }

  func catchUp(with table: Table, on connection: Connection) throws {
    let index: String = layout.sqlSearchIndex
    let unindexed: String = layout.sqlUnindexed
    let sql = """
      SELECT noted.row, stored.\(FoldedText.column) FROM \(unindexed) AS noted \
      LEFT JOIN \(table.sqlName) AS stored ON stored.\(table.sqlRow) = noted.row ORDER BY 1
      """
    try connection.each(sql) { statement in
      guard case .blob(let bytes) = statement[1] else {
        // The row has been deleted since it was noted.
        return try connection.run("DELETE FROM \(index) WHERE rowid = ?", [statement[0]])
      }
      // FTS5 would stop at a NUL.
      let text = String(decoding: bytes.map { $0 == 0 ? 0x20 : $0 }, as: UTF8.self)
      try connection.run(
        "REPLACE INTO \(index) (rowid, text) VALUES (?, ?)", [statement[0], .text(text)])
    }
    try connection.run("DELETE FROM \(unindexed)")
  }

  /// Erases deleted text from the index, which can linger in two ways. FTS5 keeps removed entries
  /// until it merges its segments. And an outside writer's `REPLACE` or change of id leaves an
  /// entry for a row that is gone, which is harmless to a search.
  func forgetOldValues(of table: Table, on connection: Connection) throws {
    let index: String = layout.sqlSearchIndex
    guard try connection.schemaNames().contains(index) else { return }
    try catchUp(with: table, on: connection)
    try connection.execute(
      """
      DELETE FROM \(index) WHERE rowid NOT IN (SELECT \(table.sqlRow) FROM \(table.sqlName));
      INSERT INTO \(index) (\(index)) VALUES ('optimize')
      """)
  }
}
