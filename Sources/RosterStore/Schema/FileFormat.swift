/// The marks by which a file is known as a store, and the tables that every store has.
enum FileFormat {
  static let version: Int64 = 3
  /// "Rstr".
  static let applicationID: Int64 = 0x5273_7472

  /// A store's format version, or 0 for an empty database. Anything else is an error.
  static func version(of connection: Connection) throws -> Int64 {
    let application: Int64? = try connection.integer("PRAGMA application_id")
    var found: Int64 = try connection.integer("PRAGMA user_version") ?? 0
    if application != applicationID {
      // A store that has been dumped and loaded again has lost its marks, but not its tables.
      let names: Set<String> = try connection.schemaNames()
      let isStore: Bool = [Catalog.models, Catalog.migrations].allSatisfy {
        names.contains($0.quoted)
      }
      guard application == 0, found == 0, names.isEmpty || isStore else {
        throw RosterError(
          .notAStore, "\(connection.path) is another program's database, not a Roster store.")
      }
      found = isStore ? 1 : 0
      if names.contains(Catalog.format.quoted) {
        found = try connection.integer("SELECT version FROM \(Catalog.format)") ?? found
      }
    }
    guard found <= version else {
      throw RosterError(
        .newerStore,
        """
        \(connection.path) has format version \(found), and this Roster reads up to \(version). \
        Use the newer version of the app.
        """)
    }
    return found
  }

  /// Whether the file has today's format, and says so.
  static func isCurrent(on connection: Connection) throws -> Bool {
    try version(of: connection) == version && connection.integer("PRAGMA user_version") == version
  }

  /// Turns an empty database, or a store of an earlier format, into one of today's.
  static func upgrade(on connection: Connection) throws {
    let found: Int64 = try version(of: connection)
    if found < 1 {
      try connection.execute(
        """
        CREATE TABLE \(Catalog.models) (name TEXT PRIMARY KEY, layout TEXT NOT NULL) WITHOUT ROWID;
        CREATE TABLE \(Catalog.migrations) (name TEXT NOT NULL);
        CREATE TABLE \(Catalog.repairs) (model TEXT, row INTEGER, PRIMARY KEY (model, row))
          WITHOUT ROWID;
        """)
    }
    if found < 2 {
      try addToFormat1(on: connection)
    } else if found < 3 {
      try addToFormat2(on: connection)
    }
    try connection.run("UPDATE \(Catalog.format) SET version = ?", [.integer(version)])
    try connection.execute(
      "PRAGMA application_id = \(applicationID); PRAGMA user_version = \(version)")
  }

  private static func addToFormat2(on connection: Connection) throws {
    try connection.execute(
      """
      ALTER TABLE \(Catalog.facts) ADD COLUMN rows BLOB;
      ALTER TABLE \(Catalog.facts) ADD COLUMN areAll INTEGER
      """)
    for layout in try Catalog.recordedLayouts(on: connection) {
      let table = Table(layout, deriving: [])
      let present: [String] = try connection.columns(of: table.name).map(\.name)
      for (index, column) in layout.columns.enumerated() where present.contains(column.name) {
        try ColumnFacts(column.name, of: table.name, on: connection)
          .replaceCopiesWithRows(column: index, of: table)
      }
    }
  }

  private static func addToFormat1(on connection: Connection) throws {
    try connection.execute(
      """
      CREATE TABLE \(Catalog.format) (version INTEGER NOT NULL);
      INSERT INTO \(Catalog.format) VALUES (\(version));
      CREATE TABLE \(Catalog.facts) (model TEXT, property TEXT, owner TEXT, label TEXT, holds TEXT,
        specimen, rows BLOB, areAll INTEGER, UNIQUE (model, property, owner, label, holds));
      CREATE TABLE \(Catalog.history) (number INTEGER PRIMARY KEY, model TEXT, property TEXT,
        form TEXT, filled INTEGER);
      """)
    for layout in try Catalog.recordedLayouts(on: connection) {
      for column in layout.columns {
        try ColumnFacts(column.name, of: layout.name, on: connection).add(column.factsFromFormat1)
      }
      try Catalog.record(layout.inFormat2, on: connection)
      try bringToFormat2(Table(layout, deriving: []), on: connection)
    }
  }

  private static func bringToFormat2(_ table: Table, on connection: Connection) throws {
    // Format 1 kept a set's order in a unique key, and repair gives it its one spelling.
    if !table.uniqueJSON.isEmpty { try table.markForRepair(on: connection) }
    // A table that has lost a trigger must still be seen to lack it, and gets all of them anew.
    guard table.isAttached(among: try connection.schemaNames(), format: 1) else { return }
    try connection.execute("DROP TRIGGER \(table.updateTrigger.name); \(table.updateTrigger.sql)")
    if let index = table.textIndex { try connection.execute(index.sql) }
  }
}
