import RosterStore

extension Record {
  /// Whether it has had a migration that this app lacks, and that did more than fill.
  func isFromNewerApp(than table: SyncedTable) -> Bool {
    migrations.contains { id, doesMoreThanFill in
      doesMoreThanFill && !table.stages.contains { $0.id == id }
    }
  }

  func lacksMigrations(of table: SyncedTable) -> Bool {
    state != .absent && table.stages.contains { migrations[$0.id] == nil }
  }

  /// Takes it through each of the app's migrations that it has not had.
  ///
  /// - Returns: The properties that another run would give other values, and why a transform could
  ///   not be run, if one could not.
  @discardableResult
  mutating func migrate(id: String, in table: SyncedTable) -> (
    varying: Set<String>, failure: String?
  ) {
    guard lacksMigrations(of: table) else { return ([], nil) }
    var row = MigratingRow(id: id, fields: fields, rank: rank(id: id))
    for stage in table.stages where migrations[stage.id] == nil {
      // A deleted row of the first form has no fields, and is not to be given any.
      if isAlive || !row.fields.isEmpty { row = table.migrate(row, through: stage) }
      migrations[stage.id] = stage.doesMoreThanFill
    }
    fields = row.fields.filter { !table.keepsToItself($0.key) }
    return (row.varying.filter(table.shares), row.failure)
  }

  /// What a `SortRank` that the row lacks is filled with.
  func rank(id: String) -> SQLValue { .rank(addedAt: addedAt, place: place, id: id) }
}
