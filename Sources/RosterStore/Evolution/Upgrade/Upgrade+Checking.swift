// The checks that opening makes without writing: whether an upgrade is needed, and whether the
// store can be used without it.
extension Upgrade {
  /// Whether the upgrade would only drop indexes, delete rules or features' parts of a layout. Such
  /// an upgrade can wait for the first write, so a widget that never writes takes nothing away from
  /// the app.
  func canWait() throws -> Bool {
    try connection.transaction(writing: false) {
      guard try FileFormat.isCurrent(on: connection), try !hasMigrationsToRun() else {
        return false
      }
      let outdated: [Table] = try catalog.outdatedTables(on: connection)
      guard !outdated.isEmpty else { return false }
      let layouts: [String: TableLayout] = try catalog.layouts(on: connection)
      let present: Set<String> = try connection.schemaNames()
      let onlyDrops: Bool = outdated.allSatisfy { table in
        guard let stored = layouts[table.name] else { return false }
        return table.layout.declaresLess(than: stored) && Table(stored).isAttached(among: present)
      }
      return try onlyDrops && hasFeatureObjects()
        && !reviews().contains(where: \.mayReadDifferently)
    }
  }

  /// Checks that a file which cannot be written can be read as it is. It can if only its format,
  /// facts or indexes are out of date. Otherwise this throws the error that the upgrade would have
  /// thrown for a lost value, or `obstacle`, the error that prevented writing.
  func checkReadable(despite obstacle: RosterError) throws {
    try connection.transaction(writing: false) {
      guard try FileFormat.version(of: connection) > 0, try !hasMigrationsToRun(),
        (try? reader.verify()) != nil,
        catalog.tables.allSatisfy({ $0.layout.computedColumnsAreKept(by: reader.stored($0).layout) }
        )
      else { throw obstacle }
      for review in try reviews() where review.mayReadDifferently {
        try review.runWithoutWriting(obstacle: obstacle)
      }
    }
  }

  /// For a program that only reads: throws if it would misread what the file holds.
  func checkSpecimens() throws {
    try connection.transaction(writing: false) {
      try reader.verify()
      let obstacle = RosterError(unreadable: "A nested property is not stored", in: connection.path)
      for review in try reviews() where review.mayReadDifferently {
        try review.checkSpecimens(obstacle: obstacle)
      }
    }
  }

  func isNeeded() throws -> Bool {
    try changesTables() || !FileFormat.isCurrent(on: connection)
      || reviews().contains(where: \.isNeeded)
  }

  func changesTables() throws -> Bool {
    try FileFormat.version(of: connection) == 0 || hasMigrationsToRun()
      || !catalog.outdatedTables(on: connection).isEmpty || !hasFeatureObjects()
  }

  private func hasFeatureObjects() throws -> Bool {
    try storedFeatures().flatMap(\.schemaObjects).map(\.name).allSatisfy(
      connection.schemaNames().contains)
  }

  func hasMigrationsToRun() throws -> Bool {
    try FileFormat.version(of: connection) > 0
      && catalog.migrationsRun(on: connection).count < migrations.count
  }

  /// A review for each column of each listed table. The file must have all of those columns.
  func reviews() throws -> [ColumnReview] {
    let given: [String: [String: Set<Fact>]]? = try Format1.facts(on: connection)
    return try catalog.models.flatMap { model in
      try model.layout.columns.enumerated().map { index, column in
        let facts: Set<Fact>? = given.map { $0[model.name]?[column.name] ?? [] }
        return try ColumnReview(index, of: model, on: connection, given: facts)
      }
    }
  }
}
