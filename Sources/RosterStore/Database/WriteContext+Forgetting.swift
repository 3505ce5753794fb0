extension WriteContext {
  /// Drops every copy that Roster keeps of a value that has been deleted or replaced: in the logs,
  /// in derived data, among the filled nils, and in what sync keeps for an undo.
  func forgetOldValues() throws {
    // By the file's own layouts, as a store of format 1 may not have this program's derived data.
    for table in try Catalog.layouts(on: connection).values.map({ Table($0) }) {
      try withoutTriggers { try rederive(table, read: \.values) }
      for data in table.derived { try data.forgetOldValues(of: table, on: connection) }
    }
    if !reader.syncedModels.isEmpty {
      try connection.execute(
        """
        UPDATE \(SyncTables.edits) SET old = NULL WHERE old NOTNULL;
        UPDATE \(SyncTables.records) SET kept = NULL WHERE kept NOTNULL
        """)
    }
    for table in reader.tables.values {
      try reader.log(of: table).clear()
      guard reader.modelsWithFilledNils.contains(table.name) else { continue }
      try FilledNils(connection: connection).forgetOutdated(in: table)
    }
  }
}
