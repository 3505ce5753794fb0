/// A table has two parts: the rows, and what Roster attaches to them. That is the derived columns
/// and the schema objects: indexes, link tables, the log and its triggers. The attached part can be
/// dropped and made again at any time.
extension Table {
  /// Creates the table, with nothing attached.
  ///
  /// - Parameters:
  ///   - connection: The connection to create it on.
  ///   - withDerivedColumns: Whether to include the derived columns from the start.
  ///   - others: Definitions of columns and constraints that an app's own SQL has added.
  ///   - constraints: What an app's own SQL has added after a column's type, by the column's name.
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
    // To reach a column, SQLite reads through all those before it. So blobs, often large, go last.
    definitions += layout.columns { $0.kind == .blob }.map(definition)
    try connection.execute(
      "CREATE TABLE \(sqlName) (\((definitions + others).joined(separator: ", ")))")
  }

  /// Adds the derived columns and schema objects that are missing, and records the layout. If a new
  /// one has to be filled from the rows, every row is marked for repair.
  ///
  /// `formerKeys` are the unique keys that the model has had before, as `TableLayout.spelling`
  /// gives them. If the rows break one of those, it gets a plain index, and `brokenKeys` reports
  /// it. If they break any other, this throws `duplicate`.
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

  /// The unique keys whose index is not unique, because stored rows broke the key when the index
  /// was made. SQLite does not enforce these.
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
      // An id that is not an integer has the first unique index.
      keys[layout.objectName("unique\(hasIntegerID ? number : number + 1)")] = key
    }
    return keys
  }

  func markForRepair(row: SQLValue, on connection: Connection) throws {
    try connection.run(
      "INSERT OR IGNORE INTO \(FileTables.repairs) VALUES (?, ?)", [.text(name), row])
  }

  /// Marks every row for repair.
  func markForRepair(on connection: Connection) throws {
    let sql = "INSERT OR IGNORE INTO \(FileTables.repairs) SELECT ?, \(sqlRow) FROM \(sqlName)"
    try connection.run(sql, [.text(name)])
  }

  /// Undoes `attach`. It drops the log and the recorded layout, and each derived column and schema
  /// object that `next` cannot use as it is. With no `next`, only the rows remain.
  func detach(keepingFor next: Table? = nil, on connection: Connection) throws {
    let outdated: [String] = derivedColumns.map(\.name).filter { column in
      next?.layout.keyVersion != layout.keyVersion
        || next?.derives(column, as: self) != true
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

  /// Whether the file has every schema object that a query needs in order to be correct.
  func isReadable(among schemaNames: Set<String>) -> Bool {
    schemaObjects.allSatisfy { $0.isOnlyForSpeed || schemaNames.contains($0.name) }
  }

  var schemaObjects: [SchemaObject] { indexes + derivedObjects + logObjects }

  /// The sets of columns that no two rows share, beside the integer key.
  var uniqueColumns: [[String]] {
    ((hasIntegerID ? [] : [[layout.id]]) + layout.uniqueKeys).map { $0.map(\.quoted) }
  }

  private var derivedObjects: [SchemaObject] { derived.flatMap(\.schemaObjects) }

  /// Whether both tables have this derived column, made from the same properties in the same way.
  func derives(_ name: String, as other: Table) -> Bool {
    guard let own = derivedColumns.first(where: { $0.name == name }),
      let theirs = other.derivedColumns.first(where: { $0.name == name })
    else { return false }
    return own.version == theirs.version
      && own.sources.map { columns[$0].name } == theirs.sources.map { other.columns[$0].name }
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
        // Rows that tie are ordered by integer key, so that must come before the covered columns.
        if !index.covers.isEmpty { parts += [sqlRow] + index.covers.map(\.quoted) }
        return SchemaObject(
          "INDEX", layout.objectName("index\(number)"),
          "ON \(sqlName) (\(parts.joined(separator: ", ")))")
      }
  }

  /// SQL for a random UUID. It is the default id, for an outside writer that inserts a row without
  /// one.
  private static let randomUUID: String = [4, 2, 2, 2, 6].map { "hex(randomblob(\($0)))" }
    .joined(separator: " || '-' || ")
}
