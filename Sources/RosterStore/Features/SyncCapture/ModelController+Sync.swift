import Foundation

/// What `RosterSync` needs of a store. The merge itself is in that module.
extension ModelController {
  package var fileURL: URL { database.file.url.resolvingSymlinksInPath() }

  /// The store's clock, in milliseconds since 1970.
  package var now: Int64 { database.catalog.options.now() }

  /// Starts to sync these models. From now on every write to them is noted, whichever program makes
  /// it. The rows that they have already are noted as `enrolled`.
  ///
  /// - Returns: The names of all the models that the store syncs.
  package func enroll(_ types: [any Model.Type]) async throws -> Set<String> {
    let tables: [Table] = try types.map { try database.catalog.model($0).table }
    for table in tables { try table.checkSyncable() }
    return try await database.onWriter { writer in
      try writer.write { context in
        let connection: Connection = context.connection
        try SyncTables.create(on: connection)
        let synced: Set<String> = try SyncTables.names(on: connection).union(tables.map(\.name))
        for table in tables { try table.checkParents(areAmong: synced) }
        for table in tables where try !SyncTables.names(on: connection).contains(table.name) {
          try connection.run("INSERT INTO \(SyncTables.models) VALUES (?)", [.text(table.name)])
          for trigger in table.syncTriggers { try connection.execute(trigger.sql) }
          try connection.run(
            """
            \(SyncTables.sqlNote) SELECT \(table.sqlSyncName(of: "r")), \
            \(SyncTables.RowEvent.enrolled.rawValue), ?, NULL, NULL FROM \(table.sqlName) AS r ORDER BY 1
            """, [.integer(context.reader.catalog.options.now())])
        }
        return synced
      }
    }
  }

  /// Runs a write that brings in other devices' changes. `body` gets the synced tables, by name.
  ///
  /// It is not an edit made on this device, so it is not noted for sync, recorded for undo or
  /// validated. Its references may dangle, and it runs no delete rule.
  package func merge<T: Sendable>(
    _ body: @escaping @Sendable (Connection, [String: SyncedTable]) throws -> T
  ) async throws -> T {
    try await database.onWriter { writer in
      try writer.write { context in
        let reader: ReadContext = context.reader
        let synced: Set<String> = reader.syncedModels
        let tables: [String: SyncedTable] = reader.tables.filter { synced.contains($0.key) }
          .mapValues { SyncedTable($0, among: synced, in: context) }
        return try context.notingEdits(false) {
          let result: T = try body(context.connection, tables)
          // A summary that overflows makes only its own row unreadable, and does not fail the merge.
          try context.writePending(mayRefuse: false)
          return result
        }
      }
    }
  }

  /// Reads sync's own tables.
  package func readSync<T: Sendable>(_ body: @escaping @Sendable (Connection) throws -> T)
    async throws -> T
  {
    try await database.readUntilCancelled { try body($0.connection) }
  }

  /// The heads of the synced models' logs: now, and after each commit to one of those models.
  package func syncedCommits() -> AsyncThrowingStream<[String: Int64], any Error> {
    values { transaction in
      let reader: ReadContext = try transaction.context()
      reader.tablesRead.formUnion(reader.syncedModels)
      return try reader.heads(of: reader.syncedModels)
    }
  }
}

extension WriteContext {
  /// Runs `body` with the noting of edits turned off, or on again.
  func notingEdits<T>(_ isOn: Bool, _ body: () throws -> T) throws -> T {
    func setNoting(_ isOn: Bool) throws {
      for case let recorder as EditRecorder in observers { recorder.isPaused = !isOn }
      // If the app has triggers of its own, Roster's stay on too. They skip their notes while this
      // setting exists.
      guard reader.hasAppTriggers else { return }
      try connection.run(
        isOn
          ? "DELETE FROM \(SyncTables.settings) WHERE name = 'isMerging'"
          : "INSERT INTO \(SyncTables.settings) VALUES ('isMerging', 1)")
    }
    try setNoting(isOn)
    let result: T = try body()
    try setNoting(!isOn)
    return result
  }
}
