/// One connection to a store, and what is known of the file in its current transaction.
package final class Session {
  package let connection: Connection
  package let catalog: Catalog
  /// Every model in the file, listed by this program or not.
  private(set) var tables: [String: Table] = [:]
  /// The tables whose derived values await repair after an outside write.
  var staleTables: Set<String> = []
  /// The tables read in this transaction, for a live value to follow.
  var tablesRead: Set<String> = []
  var journal: Journal = Journal()
  /// Lends a reader a second connection. Nil for the writer, whose rows no other can see yet.
  weak var pool: Database?
  private var verifiedVersion: Int64?

  init(_ connection: Connection, catalog: Catalog) {
    self.connection = connection
    self.catalog = catalog
  }

  /// Whether a listed model awaits repair. The others are left to the programs that know them.
  var needsRepair: Bool { staleTables.contains { tables[$0]?.shape != nil } }

  /// Call first in each transaction.
  func begin() throws {
    tablesRead.removeAll(keepingCapacity: true)
    staleTables.removeAll()
    try verify()
    guard try connection.integer("SELECT 1 FROM \(Catalog.repairs) LIMIT 1") != nil else { return }
    let sql: String = "SELECT 1 FROM \(Catalog.repairs) WHERE model = ? LIMIT 1"
    staleTables = Set(try tables.keys.filter { try connection.integer(sql, [.text($0)]) != nil })
  }

  /// Refuses to go on where another program has changed what this one's models rely on.
  func verify() throws {
    let version: Int64? = try connection.integer("PRAGMA schema_version")
    guard version != verifiedVersion else { return }
    guard try FileFormat.isStore(connection) else {
      throw RosterError(.damaged, "\(connection.path) was emptied while it was open.")
    }
    _ = try catalog.migrationsRun(on: connection)
    if let table = try catalog.outdatedTables(on: connection).first {
      throw RosterError(
        .newerStore,
        """
        Another program has changed the table \(table.name) in \(connection.path). \
        Open the store again, with the newer version of the app if there is one.
        """)
    }
    tables = try Catalog.layouts(on: connection).mapValues { Table($0) }
    for table in catalog.tables { tables[table.name] = table }
    for table in catalog.tables {
      for column in table.references { _ = try target(of: column, in: table) }
    }
    // Roster's triggers are for outside writers, and only cost time here. An app's own must fire.
    let others: String = """
      SELECT 1 FROM sqlite_schema WHERE type = 'trigger' AND instr(name, '\(Layout.prefix)') <> 1
      """
    connection.setTriggers(enabled: try connection.integer(others) != nil)
    verifiedVersion = version
  }

  /// The table that a reference column refers to.
  package func target(of column: Int, in table: Table) throws -> Table {
    let name: String = table.columns[column].target ?? table.name
    guard let target = tables[name] else { throw RosterError(unregistered: name) }
    return target
  }

  func log(of table: Table) -> ChangeLog { ChangeLog(table: table, connection: connection) }

  func values(ofRow number: Int64, in table: Table) throws -> [SQLValue]? {
    try row(table.sqlSelectByRow, .integer(number))?.values
  }

  func row(withID id: SQLValue, in table: Table) throws -> Row? {
    tablesRead.insert(table.name)
    return id.isNull ? nil : try row(table.sqlSelectByID, id)
  }

  func hasRow(withID id: SQLValue, in table: Table) throws -> Bool {
    let sql: String = "SELECT 1 FROM \(table.sqlName) WHERE \(table.sqlColumns[table.id]) = ?"
    return try connection.integer(sql, [id]) != nil
  }

  /// The integer keys of the rows that meet a condition, in no order.
  package func rows(in table: Table, where condition: Condition?, limit: Int? = nil) throws
    -> [Int64]
  {
    let builder: SQLBuilder = SQLBuilder(table, in: self)
    return try builder.rows(builder.whereClause(condition) + (limit.map { " LIMIT \($0)" } ?? ""))
  }

  func row(_ sql: String, _ argument: SQLValue) throws -> Row? {
    try connection.withStatement(sql) { statement in
      try statement.bind(argument, at: 1)
      return try statement.step() ? Row(statement) : nil
    }
  }
}
