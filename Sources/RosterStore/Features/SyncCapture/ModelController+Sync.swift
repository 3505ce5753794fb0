import Foundation

/// What `RosterSync` needs of a store. The merge itself is in that module.
extension ModelController {
  package var fileURL: URL { database.file.url.resolvingSymlinksInPath() }

  /// From here on, every write to these models is noted, by whichever program.
  package func enroll(_ types: [any Model.Type]) async throws {
    let tables: [Table] = try types.map { try database.catalog.model($0).table }
    for table in tables { try table.checkSyncable() }
    try await database.onWriter { writer in
      try writer.write { context in
        let connection: Connection = context.connection
        try SyncTables.create(on: connection)
        for table in tables where try !SyncTables.names(on: connection).contains(table.name) {
          try connection.run("INSERT INTO \(SyncTables.models) VALUES (?)", [.text(table.name)])
          for trigger in table.syncTriggers { try connection.execute(trigger.sql) }
          try connection.run(
            """
            INSERT INTO \(SyncTables.edits) SELECT \(table.sqlSyncName(of: "r")), \
            \(SyncTables.Event.enrolled.rawValue), ?, 1, NULL FROM \(table.sqlName) AS r ORDER BY 1
            """, [.integer(context.reader.catalog.options.now())])
        }
      }
    }
  }

  /// A write that is no edit of this device's: it is not noted, undone or validated, its references
  /// may dangle, and it runs no delete rule. `body` gets the synced tables, by name.
  package func merge<T: Sendable>(
    _ body: @escaping @Sendable (Connection, [String: SyncedTable]) throws -> T
  ) async throws -> T {
    try await database.onWriter { writer in
      try writer.write { context in
        let reader: ReadContext = context.reader
        let connection: Connection = context.connection
        let synced: Set<String> = reader.syncedModels
        let tables: [String: SyncedTable] = reader.tables.filter { synced.contains($0.key) }
          .mapValues { SyncedTable($0, among: synced, in: context) }
        for case let recorder as EditRecorder in context.observers { recorder.isPaused = true }
        // An app's own triggers keep Roster's turned on too.
        let mutesTriggers: Bool = reader.hasAppTriggers
        if mutesTriggers {
          try connection.run("INSERT INTO \(SyncTables.settings) VALUES ('isMerging', 1)")
        }
        let result: T = try body(connection, tables)
        // A sum that overflows is its row's error, and holds up no other.
        try context.writePending(mayRefuse: false)
        if mutesTriggers {
          try connection.run("DELETE FROM \(SyncTables.settings) WHERE name = 'isMerging'")
        }
        return result
      }
    }
  }

  /// Reads sync's own tables.
  package func readSync<T: Sendable>(_ body: @escaping @Sendable (Connection) throws -> T)
    async throws -> T
  {
    try await database.readUntilCancelled { try body($0.connection) }
  }

  /// A value now, and another after each commit to a synced model.
  package func syncedCommits() -> AsyncThrowingStream<[String: Int64], any Error> {
    values { transaction in
      let reader: ReadContext = try transaction.context()
      reader.tablesRead.formUnion(reader.syncedModels)
      return try reader.heads(of: reader.syncedModels)
    }
  }
}
