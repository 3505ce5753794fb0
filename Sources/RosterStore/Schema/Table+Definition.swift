/// A table has two parts: the rows, and what Roster attaches to them (derived columns, indexes,
/// link tables, the log and its triggers). The second part can be dropped and made again at will.
extension Table {
  /// Makes the table with no attachments, or with `withDerivedColumns` just those. `others` and
  /// `constraints` are what an app's own SQL has added: further definitions, and what follows a
  /// property's type, by its name.
  func create(
    on connection: Connection, withDerivedColumns: Bool = false, others: [String] = [],
    constraints: [String: String] = [:]
  ) throws {
    func definition(_ index: Int) -> String {
      var definition = "\(sqlColumns[index]) \(columns[index].kind.declaration)"
      if index == id {
        definition += hasIntegerID ? " PRIMARY KEY" : " NOT NULL DEFAULT (\(Table.randomUUID))"
      }
      return definition + (constraints[columns[index].name].map { " \($0)" } ?? "")
    }
    var definitions: [String] = hasIntegerID ? [] : ["\(sqlRow) INTEGER PRIMARY KEY"]
    definitions += layout.columns { $0.kind != .blob }.map(definition)
    if withDerivedColumns { definitions += derivedColumns.map { "\($0.name) BLOB" } }
    // To reach a column, SQLite reads through all that stand before it, so data goes last.
    definitions += layout.columns { $0.kind == .blob }.map(definition)
    try connection.execute(
      "CREATE TABLE \(sqlName) (\((definitions + others).joined(separator: ", ")))")
  }

  /// Adds the attachments that are missing, and records the layout. If one of them holds derived
  /// values, every row is left awaiting repair. Rows may break those unique keys that are among
  /// `formerKeys`, by their spelling.
  func attach(on connection: Connection, formerKeys: Set<String> = []) throws {
    let present: [String] = try connection.columns(of: name).map(\.name.quoted)
    let newColumns: [String] = derivedColumns.map(\.name).filter { !present.contains($0) }
    for column in newColumns {
      try connection.execute("ALTER TABLE \(sqlName) ADD COLUMN \(column) BLOB")
    }
    let names: Set<String> = try connection.schemaNames()
    for attachment in attachments where !names.contains(attachment.name) {
      do {
        try connection.execute(attachment.sql)
      } catch let error as RosterError where error.code == .duplicate {
        guard let key = uniqueKeysByIndex[attachment.name],
          formerKeys.contains(TableLayout.spelling(ofKey: key))
        else { throw error }
        let columns: String = key.map(\.quoted).joined(separator: ", ")
        try connection.execute("CREATE INDEX \(attachment.name) ON \(sqlName) (\(columns))")
      }
    }
    try startLog(on: connection)
    if !newColumns.isEmpty || derivedAttachments.contains(where: { !names.contains($0.name) }) {
      try markForRepair(on: connection)
    }
    try Catalog.record(layout, on: connection)
  }

  /// The unique keys that stored rows broke when their index was made, so that it enforces nothing.
  func brokenKeys(on connection: Connection) throws -> [[String]] {
    guard !layout.uniqueKeys.isEmpty else { return [] }
    let sql = "SELECT name FROM pragma_index_list(?) WHERE NOT \"unique\""
    return try connection.rows(sql, [.text(name)]).compactMap {
      uniqueKeysByIndex[$0[0].text?.quoted ?? ""]
    }
  }

  private var uniqueKeysByIndex: [String: [String]] {
    var keys: [String: [String]] = [:]
    for (number, key) in layout.uniqueKeys.enumerated() {
      keys[layout.attachmentName("unique\(hasIntegerID ? number : number + 1)")] = key
    }
    return keys
  }

  func markForRepair(row: SQLValue, on connection: Connection) throws {
    try connection.run(
      "INSERT OR IGNORE INTO \(Catalog.repairs) VALUES (?, ?)", [.text(name), row])
  }

  /// Leaves every row awaiting repair.
  func markForRepair(on connection: Connection) throws {
    let sql = "INSERT OR IGNORE INTO \(Catalog.repairs) SELECT ?, \(sqlRow) FROM \(sqlName)"
    try connection.run(sql, [.text(name)])
  }

  /// Drops the log, the recorded layout, and every other attachment but those that `next` can use
  /// as they are. With no `next`, only the rows remain.
  func detach(keepingFor next: Table? = nil, on connection: Connection) throws {
    let outdated: [String] = derivedColumns.map(\.name).filter { column in
      next?.layout.keyVersion != layout.keyVersion
        || next?.sources(ofDerived: column) != sources(ofDerived: column)
    }
    let wanted: [String] = next.map { $0.indexes + $0.derivedAttachments }?.map(\.sql) ?? []
    for attachment in attachments.reversed()
    where !wanted.contains(attachment.sql) || outdated.contains(where: attachment.sql.contains) {
      try connection.execute("DROP \(attachment.kind) IF EXISTS \(attachment.name)")
    }
    let present: [String] = try connection.columns(of: name).map(\.name.quoted)
    for column in outdated where present.contains(column) {
      try connection.execute("ALTER TABLE \(sqlName) DROP COLUMN \(column)")
    }
    if next == nil {
      try connection.run("DELETE FROM \(Catalog.repairs) WHERE model = ?", [.text(name)])
    }
    try connection.run("DELETE FROM \(Catalog.models) WHERE name = ?", [.text(name)])
  }

  func isAttached(among schemaNames: Set<String>, format: Int64 = FileFormat.version) -> Bool {
    attachments.allSatisfy {
      schemaNames.contains($0.name) || (format < 2 && $0.name == textIndex?.name)
    }
  }

  var attachments: [Attachment] { indexes + derivedAttachments + logAttachments }

  /// A copy of the folded text, so that a search need not visit rows that hold data.
  var textIndex: Attachment? {
    guard !layout.searched.isEmpty, columns.contains(where: { $0.kind == .blob }) else {
      return nil
    }
    return Attachment("INDEX", layout.attachmentName("text"), "ON \(sqlName) (\(Table.sqlText))")
  }

  /// The sets of columns that no two rows share, beside the integer key.
  var uniqueColumns: [[String]] {
    ((hasIntegerID ? [] : [[layout.id]]) + layout.uniqueKeys).map { $0.map(\.quoted) }
  }

  private var derivedAttachments: [Attachment] { derived.flatMap(\.attachments) }

  /// The properties that a derived column is made from. Nil if this table has no such column.
  private func sources(ofDerived name: String) -> Set<String>? {
    derivedColumns.first { $0.name == name }.map { Set($0.sources.map { columns[$0].name }) }
  }

  private var indexes: [Attachment] {
    let unique: [Attachment] = uniqueColumns.enumerated().map { number, key in
      Attachment(
        "INDEX", layout.attachmentName("unique\(number)"), modifier: "UNIQUE",
        "ON \(sqlName) (\(key.joined(separator: ", ")))")
    }
    return unique + [textIndex].compactMap { $0 }
      + layout.indexes.enumerated().map { number, index in
        var parts: [String] = index.terms.map { term in
          let key: TableLayout.Column? = keyed.map { columns[$0] }.first { $0.name == term.column }
          return (key?.sqlKey ?? term.column.quoted) + (term.isDescending ? " DESC" : "")
        }
        // Ties follow the integer key, so it must come before the covered columns.
        if !index.covers.isEmpty { parts += [sqlRow] + index.covers.map(\.quoted) }
        return Attachment(
          "INDEX", layout.attachmentName("index\(number)"),
          "ON \(sqlName) (\(parts.joined(separator: ", ")))")
      }
  }

  /// The id of a row that an outside writer inserts without one.
  private static let randomUUID: String = [4, 2, 2, 2, 6].map { "hex(randomblob(\($0)))" }
    .joined(separator: " || '-' || ")
}
