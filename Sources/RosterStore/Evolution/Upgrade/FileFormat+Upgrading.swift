extension FileFormat {
  /// Turns an empty database, or a store of an earlier format, into one of today's.
  static func upgrade(on connection: Connection, catalog: Catalog) throws {
    let found: Int64 = try version(of: connection)
    switch found {
    case 0: try createTables(on: connection)
    case 1: try Format1.upgrade(on: connection, catalog: catalog)
    case 2: try Format2.upgrade(on: connection, catalog: catalog)
    default: break
    }
    for feature in catalog.features where found > 0 && found < version {
      try feature.upgrade(fromFormat: found, with: catalog, on: connection)
    }
    try connection.execute(
      """
      UPDATE \(FileTables.format) SET version = \(version);
      PRAGMA application_id = \(applicationID); PRAGMA user_version = \(version)
      """)
  }

  /// Makes those of `FileTables` that the file lacks.
  static func createTables(on connection: Connection) throws {
    try connection.execute(
      """
      CREATE TABLE IF NOT EXISTS \(FileTables.models) (name TEXT PRIMARY KEY, layout TEXT NOT NULL)
        WITHOUT ROWID;
      CREATE TABLE IF NOT EXISTS \(FileTables.migrations) (name TEXT NOT NULL);
      CREATE TABLE IF NOT EXISTS \(FileTables.repairs) (model TEXT, row INTEGER,
        PRIMARY KEY (model, row)) WITHOUT ROWID;
      CREATE TABLE \(FileTables.format) (version INTEGER NOT NULL);
      INSERT INTO \(FileTables.format) VALUES (\(version));
      CREATE TABLE \(FileTables.facts) (model TEXT, property TEXT, owner TEXT, label TEXT, holds TEXT,
        specimen, rows BLOB, areAll INTEGER, UNIQUE (model, property, owner, label, holds));
      CREATE TABLE \(FileTables.history) (number INTEGER PRIMARY KEY, model TEXT, property TEXT,
        form TEXT, filled INTEGER);
      CREATE TABLE \(FileTables.builds) (build INTEGER PRIMARY KEY, schema INTEGER);
      """)
  }
}
