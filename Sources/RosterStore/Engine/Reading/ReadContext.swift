/// One connection to a store, and what is known of the file in its current transaction. It only
/// reads: to write takes a `WriteContext` around it.
final class ReadContext {
  let connection: Connection
  let catalog: Catalog
  /// Every model in the file, listed by this program or not.
  private(set) var tables: [String: Table] = [:]
  /// The listed tables whose layout in the file differs from this program's, as the file has them.
  /// Queries allow for the difference, and the writer upgrades them before it writes.
  private(set) var otherLayouts: [String: Table] = [:]
  /// Each of the catalog's features, with what it has found in the file.
  private(set) var features: [any Feature] = []
  /// The tables whose derived values await repair after an outside write.
  var staleTables: Set<String> = []
  /// What `hasUnknownCases` has found in this transaction, by table and column.
  var unknownCases: [String: [Int: Bool]] = [:]
  /// By table, a few rows that have just been written. A test for a parent's children tries them first.
  var likelyChildren: [String: [Int64]] = [:]
  /// Whether a query throws when Swift has to test or sort a row that cannot be decoded. It is
  /// false for a list, which goes on and shows such a row with its error.
  var refusesUnreadableRows: Bool = false
  /// The tables read in this transaction, for a live value to follow.
  var tablesRead: Set<String> = []
  /// The pool from which a large read can borrow a second connection. Nil for the writer, since no
  /// other connection can see its uncommitted rows.
  weak var pool: ReaderPool?
  /// False for a file of an earlier format, which can be read but not written.
  private(set) var isCurrentFormat: Bool = false
  /// Whether the file records facts about the types of its values.
  private(set) var hasFacts: Bool = false
  /// Whether the file has triggers of an app's own, which may write any row.
  private(set) var hasAppTriggers: Bool = false
  /// The tables with a unique index of an app's own. A `REPLACE` on one removes a row unlogged.
  private(set) var tablesWithAppKeys: Set<String> = []
  /// By model, the unique keys that stored rows break, and that the writer enforces from here on.
  private(set) var brokenKeys: [String: [[String]]] = [:]
  /// The `schema_version` and the catalog's `listingNumber` at which `verify` last succeeded.
  private var verified: (version: Int64?, listing: Int) = (nil, 0)

  init(_ connection: Connection, catalog: Catalog) {
    self.connection = connection
    self.catalog = catalog
  }

  /// Whether a read should let the writer go first: a listed model awaits repair, or another
  /// program has stopped computing one of its properties. Other models are left to the programs
  /// that know them.
  var needsRepair: Bool {
    guard !catalog.onlyReads else { return false }
    guard !otherLayouts.isEmpty else { return staleTables.contains { tables[$0]?.coding != nil } }
    return catalog.tables.contains { table in
      let hasStaleValues: Bool = staleTables.contains(table.name) && !table.computed.isEmpty
      return hasStaleValues || !table.layout.computedColumnsAreKept(by: stored(table).layout)
    }
  }

  /// A table as the file has it.
  func stored(_ table: Table) -> Table { otherLayouts[table.name] ?? table }

  /// Checks the schema, and finds the tables that await repair. Call it first in each transaction.
  func begin() throws {
    tablesRead.removeAll(keepingCapacity: true)
    staleTables.removeAll()
    unknownCases.removeAll()
    likelyChildren.removeAll()
    try verify()
    guard try connection.integer("SELECT 1 FROM \(FileTables.repairs) LIMIT 1") != nil else {
      return
    }
    let sql = "SELECT 1 FROM \(FileTables.repairs) WHERE model = ? LIMIT 1"
    staleTables = Set(try tables.keys.filter { try connection.integer(sql, [.text($0)]) != nil })
  }

  /// Reads the schema again if it has changed, and updates what this context knows of the file.
  /// Throws if another program has changed something that this one's models rely on.
  func verify() throws {
    let version: Int64? = try connection.integer("PRAGMA schema_version")
    let listing: Int = catalog.listingNumber
    guard (version, listing) != verified else { return }
    let format: Int64 = try FileFormat.version(of: connection)
    guard format > 0 else {
      throw RosterError(.damaged, "\(connection.path) was emptied while it was open.")
    }
    isCurrentFormat = format == FileFormat.version
    hasFacts = try connection.hasTable(FileTables.facts)
    _ = try catalog.migrationsRun(on: connection)
    otherLayouts = try catalog.otherLayouts(on: connection)
    try catalog.checkNestedTypes(on: connection)
    tables = Dictionary(uniqueKeysWithValues: catalog.tables.map { ($0.name, $0) })
    for (name, layout) in try catalog.layouts(on: connection) where tables[name] == nil {
      tables[name] = Table(layout)
    }
    for table in catalog.tables {
      for column in table.references { _ = try target(of: column, in: table) }
    }
    features = try catalog.features(among: tables, on: connection)
    let own = "instr(name, '\(TableLayout.prefix)') <> 1"
    hasAppTriggers =
      try connection.first("SELECT 1 FROM sqlite_schema WHERE type = 'trigger' AND \(own)") != nil
    let keys = """
      SELECT tbl_name FROM sqlite_schema AS own WHERE type = 'index' AND \(own) AND EXISTS
      (SELECT 1 FROM pragma_index_list(own.tbl_name) AS list WHERE "unique" AND list.name = own.name)
      """
    tablesWithAppKeys = Set(try connection.rows(keys).compactMap { $0[0].text })
    brokenKeys = try tables.mapValues { try $0.brokenKeys(on: connection) }.filter { !$1.isEmpty }
    // Roster's triggers are for outside writers, and only cost time here. An app's own must fire.
    connection.setTriggers(enabled: hasAppTriggers)
    verified = (version, listing)
  }

  /// The table that a reference column refers to.
  func target(of column: Int, in table: Table) throws -> Table {
    let name: String = table.columns[column].target ?? table.name
    guard let target = tables[name] else { throw RosterError(unregistered: name) }
    return target
  }

  /// The number of the last entry in each of these tables' logs.
  func heads(of names: some Sequence<String>) throws -> [String: Int64] {
    var heads: [String: Int64] = [:]
    for name in names { heads[name] = try tables[name].map { try log(of: $0).head() } }
    return heads
  }

  func log(of table: Table) -> ChangeLog {
    ChangeLog(table: table, connection: connection, stored: otherLayouts[table.name])
  }

  func hasRows(in tables: some Sequence<Table>) throws -> Bool {
    try tables.contains { try connection.hasRows(in: $0.name) }
  }

  /// Decodes a row for Swift to test or sort. Unless `refusesUnreadableRows` is set, it reads as
  /// much as it can, and returns nil if that is nothing.
  func model(from values: [SQLValue], as coding: ModelCoding) throws -> (any Model)? {
    func decode<M: Model>(_ type: M.Type) throws -> M { try coding.decode(values, as: type) }
    return refusesUnreadableRows ? try decode(coding.type) : coding.decodeLeniently(values)
  }

  func values(ofRow number: Int64, in table: Table) throws -> [SQLValue]? {
    try connection.row(table.sqlSelectByRow, [.integer(number)])?.values
  }

  func row(withID id: RowID, in table: Table) throws -> Row? {
    tablesRead.insert(table.name)
    return try connection.row(table.sqlSelectByID, [id.stored])
  }

  /// The integer key of the row with this id.
  func key(ofRowWithID id: RowID, in table: Table) throws -> Int64? {
    try connection.integer(table.sqlSelectKeyByID, [id.stored])
  }

  func hasRow(withID id: RowID, in table: Table) throws -> Bool {
    try key(ofRowWithID: id, in: table) != nil
  }
}
