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
    for object in schemaObjects where !names.contains(object.name) {
      do {
        try connection.execute(object.sql)
      } catch let error as RosterError where error.code == .duplicate {
        guard let key = uniqueKeysByIndex[object.name],
          formerKeys.contains(TableLayout.spelling(ofKey: key))
        else { throw error }
        let columns: String = key.map(\.quoted).joined(separator: ", ")
        try connection.execute("CREATE INDEX \(object.name) ON \(sqlName) (\(columns))")
      }
    }
    try startLog(on: connection)
    let hasNewTables: Bool = derivedObjects.contains {
      !$0.isOnlyForSpeed && !names.contains($0.name)
    }
    if !newColumns.isEmpty || hasNewTables { try markForRepair(on: connection) }
    try layout.record(on: connection)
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
      keys[layout.objectName("unique\(hasIntegerID ? number : number + 1)")] = key
    }
    return keys
  }

  func markForRepair(row: SQLValue, on connection: Connection) throws {
    try connection.run(
      "INSERT OR IGNORE INTO \(FileTables.repairs) VALUES (?, ?)", [.text(name), row])
  }

  /// Leaves every row awaiting repair.
  func markForRepair(on connection: Connection) throws {
    let sql = "INSERT OR IGNORE INTO \(FileTables.repairs) SELECT ?, \(sqlRow) FROM \(sqlName)"
    try connection.run(sql, [.text(name)])
  }

  /// Drops the log, the recorded layout, and every other attachment but those that `next` can use
  /// as they are. With no `next`, only the rows remain.
  func detach(keepingFor next: Table? = nil, on connection: Connection) throws {
    let outdated: [String] = derivedColumns.map(\.name).filter { column in
      next?.layout.keyVersion != layout.keyVersion
        || next?.sources(ofDerived: column) != sources(ofDerived: column)
    }
    let wanted: [String] = next.map { $0.indexes + $0.derivedObjects }?.map(\.sql) ?? []
    for object in schemaObjects.reversed()
    where !wanted.contains(object.sql) || outdated.contains(where: object.sql.contains) {
      try connection.execute("DROP \(object.kind) IF EXISTS \(object.name)")
    }
    let present: [String] = try connection.columns(of: name).map(\.name.quoted)
    for column in outdated where present.contains(column) {
      try connection.execute("ALTER TABLE \(sqlName) DROP COLUMN \(column)")
    }
    if next == nil {
      try connection.run("DELETE FROM \(FileTables.repairs) WHERE model = ?", [.text(name)])
    }
    try connection.run("DELETE FROM \(FileTables.models) WHERE name = ?", [.text(name)])
  }

  /// Whether the file has every one of `schemaObjects`.
  func isAttached(among schemaNames: Set<String>) -> Bool {
    schemaObjects.allSatisfy { schemaNames.contains($0.name) }
  }

  /// Whether it has all those that a query relies on to be right.
  func isReadable(among schemaNames: Set<String>) -> Bool {
    schemaObjects.allSatisfy { $0.isOnlyForSpeed || schemaNames.contains($0.name) }
  }

  var schemaObjects: [SchemaObject] { indexes + derivedObjects + logObjects }

  /// The sets of columns that no two rows share, beside the integer key.
  var uniqueColumns: [[String]] {
    ((hasIntegerID ? [] : [[layout.id]]) + layout.uniqueKeys).map { $0.map(\.quoted) }
  }

  private var derivedObjects: [SchemaObject] { derived.flatMap(\.schemaObjects) }

  /// The properties that a derived column is made from. Nil if this table has no such column.
  func sources(ofDerived name: String) -> Set<String>? {
    derivedColumns.first { $0.name == name }.map { Set($0.sources.map { columns[$0].name }) }
  }

  private var indexes: [SchemaObject] {
    let unique: [SchemaObject] = uniqueColumns.enumerated().map { number, key in
      SchemaObject(
        "INDEX", layout.objectName("unique\(number)"), modifier: "UNIQUE",
        "ON \(sqlName) (\(key.joined(separator: ", ")))")
    }
    return unique
      + layout.indexes.enumerated().map { number, index in
        var parts: [String] = index.terms.map { term in
          let key: TableLayout.Column? = keyed.map { columns[$0] }.first { $0.name == term.column }
          return (key?.sqlKey ?? term.column.quoted) + (term.isDescending ? " DESC" : "")
        }
        // Ties follow the integer key, so it must come before the covered columns.
        if !index.covers.isEmpty { parts += [sqlRow] + index.covers.map(\.quoted) }
        return SchemaObject(
          "INDEX", layout.objectName("index\(number)"),
          "ON \(sqlName) (\(parts.joined(separator: ", ")))")
      }
  }

  /// The id of a row that an outside writer inserts without one.
  private static let randomUUID: String = [4, 2, 2, 2, 6].map { "hex(randomblob(\($0)))" }
    .joined(separator: " || '-' || ")
}
