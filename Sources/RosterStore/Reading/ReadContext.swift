/// One connection to a store, and what is known of the file in its current transaction. It only
/// reads: to write takes a `WriteContext` around it.
final class ReadContext: DerivationContext {
  let connection: Connection
  let catalog: Catalog
  /// Every model in the file, listed by this program or not.
  private(set) var tables: [String: Table] = [:]
  /// The summaries of all those models.
  private(set) var summaries: [Summary] = []
  /// The models whose writes are noted for sync.
  private(set) var syncedModels: Set<String> = []
  /// The tables whose derived values await repair after an outside write.
  var staleTables: Set<String> = []
  /// The tables read in this transaction, for a live value to follow.
  var tablesRead: Set<String> = []
  /// Lends a reader a second connection. Nil for the writer, whose rows no other can see yet.
  weak var pool: ReaderPool?
  private(set) var format: Int64 = 0
  /// Whether the file has triggers of an app's own, which may write any row.
  private(set) var hasAppTriggers: Bool = false
  /// Whether any table has a search index that this SQLite can read.
  private(set) var hasSearchIndexes: Bool = false
  /// The tables with a unique index of an app's own. A `REPLACE` on one removes a row unlogged.
  private(set) var tablesWithAppKeys: Set<String> = []
  /// By model, the unique keys that stored rows break, and that the writer enforces from here on.
  private(set) var brokenKeys: [String: [[String]]] = [:]
  /// The models that have any `FilledNils`.
  private(set) var modelsWithFilledNils: Set<String> = []
  private var verifiedVersion: Int64?

  init(_ connection: Connection, catalog: Catalog) {
    self.connection = connection
    self.catalog = catalog
  }

  /// Whether a listed model awaits repair. The others are left to the programs that know them.
  var needsRepair: Bool { staleTables.contains { tables[$0]?.coding != nil } }

  /// Whether a table's stored sort keys and folded text are current. Those of format 1 are not, and
  /// stay in a store that cannot be written.
  func hasKeys(for table: Table) -> Bool { format >= 2 && !staleTables.contains(table.name) }

  /// Checks the schema, and finds the tables that await repair. Call it first in each transaction.
  func begin() throws {
    tablesRead.removeAll(keepingCapacity: true)
    staleTables.removeAll()
    try verify()
    guard try connection.integer("SELECT 1 FROM \(Catalog.repairs) LIMIT 1") != nil else { return }
    let sql = "SELECT 1 FROM \(Catalog.repairs) WHERE model = ? LIMIT 1"
    staleTables = Set(try tables.keys.filter { try connection.integer(sql, [.text($0)]) != nil })
  }

  /// Refuses to go on where another program has changed what this one's models rely on.
  func verify() throws {
    let version: Int64? = try connection.integer("PRAGMA schema_version")
    guard version != verifiedVersion else { return }
    format = try FileFormat.version(of: connection)
    guard format > 0 else {
      throw RosterError(.damaged, "\(connection.path) was emptied while it was open.")
    }
    _ = try catalog.migrationsRun(on: connection)
    if let table = try catalog.outdatedTables(on: connection, format: format).first {
      throw RosterError(changed: table.name, in: connection.path)
    }
    try catalog.checkNestedTypes(on: connection, format: format)
    tables = try Catalog.layouts(on: connection).mapValues {
      Table($0, deriving: catalog.derivedKinds)
    }
    for table in catalog.tables { tables[table.name] = table }
    for table in catalog.tables {
      for column in table.references { _ = try target(of: column, in: table) }
    }
    summaries = Summary.all(among: tables)
    syncedModels = try SyncTables.names(on: connection)
    hasSearchIndexes =
      tables.values.contains { $0.layout.isSearchIndexed == true } && Connection.hasFTS5
    let own = "instr(name, '\(TableLayout.prefix)') <> 1"
    hasAppTriggers =
      try connection.first("SELECT 1 FROM sqlite_schema WHERE type = 'trigger' AND \(own)") != nil
    let keys = "SELECT 1 FROM pragma_index_list(?) WHERE \"unique\" AND \(own)"
    tablesWithAppKeys = Set(
      try tables.keys.filter { try connection.first(keys, [.text($0)]) != nil })
    brokenKeys = try tables.mapValues { try $0.brokenKeys(on: connection) }.filter { !$1.isEmpty }
    modelsWithFilledNils = try FilledNils(connection: connection).models()
    // Roster's triggers are for outside writers, and only cost time here. An app's own must fire.
    connection.setTriggers(enabled: hasAppTriggers)
    verifiedVersion = version
  }

  /// The table that a reference column refers to.
  func target(of column: Int, in table: Table) throws -> Table {
    let name: String = table.columns[column].target ?? table.name
    guard let target = tables[name] else { throw RosterError(unregistered: name) }
    return target
  }

  /// `table`, and each table that a chain of references passes through.
  func tables(along path: [Int], from table: Table) throws -> [Table] {
    var tables: [Table] = [table]
    for column in path { tables.append(try target(of: column, in: tables[tables.count - 1])) }
    return tables
  }

  /// The number of the last entry in each of these tables' logs.
  func heads(of names: some Sequence<String>) throws -> [String: Int64] {
    var heads: [String: Int64] = [:]
    for name in names { heads[name] = try tables[name].map { try log(of: $0).head() } }
    return heads
  }

  func log(of table: Table) -> ChangeLog { ChangeLog(table: table, connection: connection) }

  func values(ofRow number: Int64, in table: Table) throws -> [SQLValue]? {
    try connection.row(table.sqlSelectByRow, [.integer(number)])?.values
  }

  func row(withID id: SQLValue, in table: Table) throws -> Row? {
    tablesRead.insert(table.name)
    return id.isNull ? nil : try connection.row(table.sqlSelectByID, [id])
  }

  /// The integer key of the row with this id.
  func key(ofRowWithID id: SQLValue, in table: Table) throws -> Int64? {
    let sql = "SELECT \(table.sqlRow) FROM \(table.sqlName) WHERE \(table.sqlColumns[table.id]) = ?"
    return try connection.integer(sql, [id])
  }

  func hasRow(withID id: SQLValue, in table: Table) throws -> Bool {
    try key(ofRowWithID: id, in: table) != nil
  }
}
