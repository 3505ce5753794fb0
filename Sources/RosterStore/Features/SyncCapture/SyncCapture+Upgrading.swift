// Refuses an upgrade that would rename, retype or drop what is synced, since other devices still
// use the old names and types. Also notes what the app's named migrations write, as no observer
// sees that.
//
// Throughout, `tables` are the synced tables as they were before the upgrade.
extension SyncCapture {
  /// Copies the rows, to compare them with what the migrations leave.
  func willMigrate(on connection: Connection) throws {
    for table in tables {
      let columns: [String] = ([table.id] + table.syncedColumns).map { table.sqlColumns[$0] }
      try connection.execute(
        "CREATE TABLE \(copy(of: table)) AS SELECT \(columns.joined(separator: ", ")) FROM \(table.sqlName)"
      )
    }
  }

  func didMigrate(_ models: [String: MigratedModel], on connection: Connection) throws {
    for table in tables {
      let stored: MigratedModel? = models[table.name]
      try check(table, became: stored?.layout)
      // A JSON column keeps its kind whatever is written into it, so `check` cannot see a change of
      // type there. Refuse any migration that writes one.
      if let column = table.columns.first(where: {
        $0.kind == .json && stored?.writtenColumns.contains($0.name) == true
      }) {
        throw refusal(
          of: "\(table.name).\(column.name)", "transformed. Leave it out of the new struct")
      }
      try noteDifferences(in: table, on: connection)
      try connection.execute("DROP TABLE \(copy(of: table))")
    }
  }

  /// Checks the upgraded layouts. If a model has new properties, its rows are put in doubt,
  /// so that sync looks at each again. Its records may hold values for those properties already, or
  /// it may have to send the values that the upgrade filled in.
  func didUpgrade(to layouts: [String: TableLayout], on connection: Connection) throws {
    for table in tables {
      let now: Table = try check(table, became: layouts[table.name])
      try now.checkSyncable()
      guard now.syncedColumns.count > table.syncedColumns.count else { continue }
      try connection.run(
        "\(SyncTables.sqlDoubt()) \(SyncTables.records) WHERE \(SyncTables.sqlIsOfModel)",
        [.text(table.name)])
    }
  }

  /// Throws unless the model and each of its synced columns have kept their names and types.
  @discardableResult
  private func check(_ table: Table, became layout: TableLayout?) throws -> Table {
    guard let layout else { throw refusal(of: table.name, "renamed or dropped") }
    for old in ([table.id] + table.syncedColumns).map({ table.columns[$0] }) {
      let new: TableLayout.Column? = layout[old.name]
      let keepsTarget: Bool = new?.target == old.target || new?.isSet(formerly: old) == true
      guard new?.kind == old.kind, keepsTarget, layout.id == table.layout.id else {
        throw refusal(
          of: "\(table.name).\(old.name)",
          "renamed, retyped or dropped. Keep it, and add a new property")
      }
    }
    return Table(layout)
  }

  /// Notes each value that the migrations have changed, and each row that they have added or
  /// removed.
  ///
  /// A changed value is nobody's edit, and gives way to any.
  private func noteDifferences(in table: Table, on connection: Connection) throws {
    let id: String = table.sqlColumns[table.id]
    let before: String = copy(of: table)
    let isAbsent = "a.\(id) ISNULL"
    for column in table.syncedColumns {
      let name: String = table.sqlColumns[column]
      try connection.execute(
        """
        \(SyncTables.sqlNote) SELECT \(table.sqlSyncName(of: "b")), \(table.columns[column].name.literal), \
        0, b.\(name), NULL FROM \(before) AS b LEFT JOIN \(table.sqlName) AS a ON a.\(id) = b.\(id) \
        WHERE \(isAbsent) OR a.\(name) IS NOT b.\(name) ON CONFLICT DO UPDATE SET meant = NULL
        """)
    }
    let events: [(SyncTables.RowEvent, from: String, notIn: String)] = [
      (.enrolled, table.sqlName, before), (.removed, before, table.sqlName),
    ]
    for (event, one, other) in events {
      try connection.execute(
        """
        \(SyncTables.sqlNote) SELECT \(table.sqlSyncName(of: "a")), \(event.rawValue), unixepoch() * 1000, \
        NULL, NULL FROM \(one) AS a WHERE a.\(id) NOT IN (SELECT \(id) FROM \(other)) \(SyncTables.sqlOrLater)
        """)
    }
  }

  /// The name of the table that holds the rows as they were before the migrations.
  private func copy(of table: Table) -> String { table.layout.objectName("before") }

  private func refusal(of name: String, _ deed: String) -> RosterError {
    RosterError(
      .invalidModel,
      "\(name) is synced, and other devices may still use it as it is. It cannot be \(deed).")
  }
}
