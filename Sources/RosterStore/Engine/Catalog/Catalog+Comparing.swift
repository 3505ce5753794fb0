// Whether the file holds what the program declares.
extension Catalog {
  /// Returns the names of the migrations that the file has had.
  ///
  /// Throws if a program that writes does not know one of them, or if a program that only reads has
  /// a migration that the file has not had.
  func migrationsRun(on connection: Connection) throws -> Set<String> {
    let names: [String] = try connection.rows("SELECT name FROM \(FileTables.migrations)")
      .compactMap { $0[0].text }
    if onlyReads, let missing = migrationNames.first(where: { !names.contains($0) }) {
      throw RosterError(
        unreadable: "It has not had the migration \"\(missing)\"", in: connection.path)
    }
    if !onlyReads, let unknown = names.first(where: { !migrationNames.contains($0) }) {
      throw RosterError(
        .newerStore,
        """
        \(connection.path) has had the migration "\(unknown)", which this program does not know. \
        Use the newer version of the app.
        """)
    }
    return Set(names)
  }

  /// Throws if another program has given a listed model's nested values a new property since this
  /// one opened the store. This one would write values that lack it.
  func checkNestedTypes(on connection: Connection) throws {
    guard !onlyReads else { return }
    let sql = "SELECT model, number FROM \(FileTables.history) WHERE filled ORDER BY number DESC"
    let fills: [[SQLValue]] =
      try connection.hasTable(FileTables.history) ? connection.rows(sql) : []
    let fill: [SQLValue]? = fills.first { row in
      tables.contains { $0.name == row[0].text }
    }
    let number: Int64 = fill?[1].integer ?? 0
    // The first check after opening or upgrading records the number for later ones to compare.
    let atOpening: Int64 = lastFill.withLock { last in
      last = last ?? number
      return last ?? number
    }
    if let fill, number != atOpening {
      throw RosterError(changed: fill[0].label, in: connection.path)
    }
  }

  /// The listed tables that the file does not hold just as they are declared.
  func outdatedTables(on connection: Connection) throws -> [Table] {
    let layouts: [String: TableLayout] = try layouts(on: connection)
    // This build has seen that every table is attached, at this version of the schema.
    if let trustedVersion, try trustedVersion == connection.integer("PRAGMA schema_version") {
      return tables.filter { layouts[$0.name] != $0.layout }
    }
    let present: Set<String> = try connection.schemaNames()
    return tables.filter { layouts[$0.name] != $0.layout || !$0.isAttached(among: present) }
  }

  /// Returns the outdated tables as the file has them, by name. Throws if this program cannot read
  /// one of them as it is.
  func otherLayouts(on connection: Connection) throws -> [String: Table] {
    let outdated: [Table] = try outdatedTables(on: connection)
    guard !outdated.isEmpty else { return [:] }
    let layouts: [String: TableLayout] = try layouts(on: connection)
    let present: Set<String> = try connection.schemaNames()
    var others: [String: Table] = [:]
    for table in outdated {
      let stored: Table? = layouts[table.name].map { Table($0) }
      guard let stored, stored.isReadable(among: present) else {
        guard onlyReads else { throw RosterError(changed: table.name, in: connection.path) }
        let cause: String =
          stored == nil
          ? "It has no model \(table.name)" : "\(table.name) has lost a trigger or an index"
        throw RosterError(unreadable: cause, in: connection.path)
      }
      try check(table.layout, reads: stored.layout, in: connection.path)
      others[table.name] = stored
    }
    return others
  }

  private func check(_ layout: TableLayout, reads stored: TableLayout, in path: String) throws {
    if onlyReads {
      if let cause = layout.obstacle(toReading: stored) {
        throw RosterError(unreadable: cause, in: path)
      }
      return
    }
    // One program's computed columns must include all of the other's. Otherwise the two would take
    // turns to recompute theirs for ever.
    let sharesComputed: Bool =
      layout.computedColumnsAreKept(by: stored) || stored.computedColumnsAreKept(by: layout)
    guard layout.hasSameProperties(as: stored), sharesComputed else {
      throw RosterError(changed: layout.name, in: path)
    }
  }
}

extension RosterError {
  /// For a program that only reads, and so cannot bring the file in line with its models.
  init(unreadable cause: String, in path: String) {
    self.init(
      .needsMigration,
      """
      \(path) cannot be read as this program declares it. \(cause). If the app has been updated, \
      open that first.
      """)
  }
  init(changed table: String, in path: String) {
    self.init(
      .newerStore,
      """
      Another program has changed the table \(table) in \(path). \
      Open the store again, with the newer version of the app if there is one.
      """)
  }
}
