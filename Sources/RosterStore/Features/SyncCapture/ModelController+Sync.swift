import Foundation

/// What a synchronizer learns of a store as it is made.
package struct SyncEnrolment: Sendable {
  package let history: SyncHistory
  /// The name of each model that the store syncs, by its key.
  package let names: [String: String]
  let codings: CodingCache = .init()
}

/// What `RosterSync` needs of a store.
extension ModelController {
  package var fileURL: URL { database.file.url.resolvingSymlinksInPath() }

  /// The store's clock, in milliseconds since 1970.
  package var now: Int64 { database.catalog.options.now() }

  /// Starts to sync these models. From now on every write to them is noted, whichever program makes
  /// it. The rows that they have already are noted as `enrolled`.
  package func enroll(_ types: [any Model.Type]) async throws -> SyncEnrolment {
    let tables: [Table] = try types.map { try database.catalog.model($0).table }
    for table in tables { try table.checkSyncable() }
    return try await database.onWriter { [upgrader = database.file.upgrader] writer in
      try writer.write { context in
        try SyncTables.create(on: context.connection)
        var models: [String: SyncedModel] = context.reader.syncedModels
        let names: Set<String> = Set(models.keys).union(tables.map(\.name))
        let history = SyncHistory(of: names, by: upgrader as? Upgrader)
        for table in tables {
          try table.checkParents(areAmong: names)
          let model = SyncedModel(table: table, key: history.models[table.name]?.key ?? table.name)
          if let known = models[table.name], known.key == model.key || history.lacksMarker {
            try known.mendNestedValues(on: context.connection)
            continue
          }
          try model.enroll(replacing: models[table.name], in: context)
          models[table.name] = model
        }
        return SyncEnrolment(
          history: history, names: Dictionary(models.map { ($1.key, $0) }) { name, _ in name })
      }
    }
  }

  /// Runs a write that brings in other devices' changes. `body` gets the synced tables, by key.
  ///
  /// It is not an edit made on this device, so it is not noted for sync, recorded for undo or
  /// validated. Its references may dangle, and it runs no delete rule.
  package func merge<T: Sendable>(
    for enrolment: SyncEnrolment,
    _ body: @escaping @Sendable (Connection, [String: SyncedTable]) throws -> T
  ) async throws -> T {
    try await database.onWriter { writer in
      try writer.write { context in
        let synced: [String: SyncedModel] = context.reader.syncedModels
        var tables: [String: SyncedTable] = [:]
        for model in synced.values {
          tables[model.key] = SyncedTable(model, among: synced, for: enrolment, in: context)
        }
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

  /// The assets in the shared properties of these models' rows that have changes to send.
  /// - Complexity: O(n) in those rows.
  package func assetsOfPendingRows(of keys: Set<String>) async throws -> Set<StoredAsset> {
    try await database.readUntilCancelled { reader in
      var assets: Set<StoredAsset> = []
      for model in reader.syncedModels.values where keys.contains(model.key) {
        let table: Table = model.table
        let local: [Int] = reader.catalog.mergeRules(of: table.name).localColumns
        let columns: [String] = table.nestedColumns.filter { !local.contains($0) }
          .map { table.sqlColumns[$0] }
        guard !columns.isEmpty else { continue }
        let ids = "SELECT substr(name, length(?1) + 2) FROM"
        let sql = """
          SELECT \(columns.joined(separator: ", ")) FROM \(table.sqlName) WHERE \(table.sqlColumns[table.id]) IN \
          (\(ids) \(SyncTables.edits) WHERE \(SyncTables.sqlIsOfModel) UNION \(ids) \(SyncTables.records) \
          INDEXED BY \(SyncTables.records)_pending WHERE pending AND \(SyncTables.sqlIsOfModel))
          """
        assets.formUnion(try reader.connection.assets(in: sql, [.text(model.key)]))
      }
      return assets
    }
  }

  /// The heads of the synced models' logs: now, and after each commit to one of those models.
  package func syncedCommits() -> AsyncThrowingStream<[String: Int64], any Error> {
    values { transaction in
      let reader: ReadContext = try transaction.context()
      reader.tablesRead.formUnion(reader.syncedModels.keys)
      return try reader.heads(of: reader.syncedModels.keys)
    }
  }

  /// Throws if it is suspended or closed.
  package func checkOpen() throws { try database.checkOpen() }

  /// Runs `body`. If the store is suspended or closed meanwhile, `stop` is called before that returns.
  package func running<T>(
    untilStopped stop: @escaping @Sendable () -> Void, _ body: () async throws -> T
  )
    async throws -> T
  {
    let id = UUID()
    database.stopHandlers.withLock { $0[id] = stop }
    defer { database.stopHandlers.withLock { $0[id] = nil } }
    try database.checkOpen()
    return try await body()
  }
}

extension SyncedModel {
  /// `earlier` is the same model under another key, which a version of the app gave it that lacked
  /// `Migration.earlierSync`.
  fileprivate func enroll(replacing earlier: SyncedModel?, in context: WriteContext) throws {
    let connection: Connection = context.connection
    try connection.run(
      "REPLACE INTO \(SyncTables.models) VALUES (?, ?)", [.text(table.name), .text(key)])
    for trigger in triggers {
      try connection.execute("DROP TRIGGER IF EXISTS \(trigger.name); \(trigger.sql)")
    }
    if let earlier { try SyncTables.forget(earlier.key, on: connection) }
    try connection.run(
      """
      \(SyncTables.sqlNote) SELECT \(sqlName(of: "r")), \(SyncTables.RowEvent.enrolled.rawValue), ?, NULL, NULL \
      FROM \(table.sqlName) AS r ORDER BY 1
      """, [.integer(context.reader.catalog.options.now())])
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
