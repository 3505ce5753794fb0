import Foundation
import RosterStore

/// What a synchronizer asks of the store, apart from its service.
extension SyncLedger {
  struct Counts {
    let pending: Int
    let setAside: Int
    let conflicts: Int
    let lastSynced: Date?
    let needsUpdate: Bool
    /// Whether a row is not sent because the server has refused it.
    let hasRefused: Bool
    /// Whether a round may have something to do. A refused row counts as pending, but is not sent.
    let hasWork: Bool
  }

  private static let sqlSetAside: String = """
    SELECT name, aside, cause FROM \(SyncTables.records) WHERE aside NOTNULL AND refusal ISNULL UNION ALL \
    SELECT name, \(SetAsideRow.Reason.refused.stored), refusal FROM \(SyncTables.records) WHERE refusal NOTNULL
    """

  /// - Complexity: O(n) in the rows that it counts.
  func counts() async throws -> Counts {
    try await controller.readSync { [scope] connection in
      func count(_ sql: String) throws -> Int {
        Int(try connection.integer("SELECT count(*) FROM (\(sql))") ?? 0)
      }
      let inScope: String = scope.sqlAndIsInScope
      return Counts(
        pending: try count(
          """
          SELECT name FROM \(SyncTables.records) INDEXED BY \(SyncTables.records)_pending WHERE pending \(inScope) \
          UNION SELECT name FROM \(SyncTables.edits) WHERE 1 \(inScope)
          """),
        setAside: try count(Self.sqlSetAside),
        conflicts: try count("SELECT 1 FROM \(SyncTables.conflicts) WHERE 1 \(inScope)"),
        lastSynced: try connection.setting("lastSynced").integer.map(Date.init(milliseconds:)),
        needsUpdate: try count(
          "SELECT 1 FROM \(SyncTables.records) WHERE held NOTNULL AND needsUpdate \(inScope) LIMIT 1"
        ) > 0,
        hasRefused: try count("SELECT 1 FROM \(Connection.sqlRefused) LIMIT 1") > 0,
        hasWork: try connection.hasDoubts(upTo: .undecided, in: scope)
          || !connection.unsent(in: scope, limit: 1).names.isEmpty
          || !SharedAssets(connection: connection).unsentRequests(limit: 1).isEmpty)
    }
  }

  func setAsideRows(limit: Int) async throws -> [SetAsideRow] {
    try await controller.readSync { connection in
      try connection.rows("\(Self.sqlSetAside) LIMIT ?", [.integer(Int64(max(limit, 0)))]).map {
        row in
        let (key, id): (String, String) = (row[0].text ?? "").modelAndID
        let model: String = scope.enrolment.names[key] ?? key
        let what: String = model.isEmpty ? "record" : model
        return SetAsideRow(
          model: model, id: id, reason: SetAsideRow.Reason(stored: row[1].integer ?? 0),
          description: "The \(what) with id \(id.prefix(200)) is set aside: \(row[2].text ?? "").")
      }
    }
  }

  func prepareForAssets() async throws {
    guard try await !controller.readSync({ try AssetTable(on: $0).exists() }) else { return }
    try await write { try AssetTable(on: $0.connection).create() }
  }

  /// Tries again the rows that were refused, held or not shown, since this may be a newer version of
  /// the app.
  func reconsider() async throws {
    // Without the marker nothing is migrated, and each round says why.
    guard (try? await checkMarker()) != nil else { return }
    try await write { merger in
      let connection: Connection = merger.connection
      try connection.retryRefused()
      let postponed = "\(SyncTables.doubts) WHERE doubt = \(SyncTables.Doubt.postponed.rawValue)"
      try connection.execute(
        "\(SyncTables.sqlDoubt(.undecided)) \(postponed); DELETE FROM \(postponed)")
      for (model, table) in merger.tables where !merger.scope.leavesOut("\(model)/") {
        try merger.noteChangedDefaults(of: table, key: model)
        for column in ["cause", "held"] {
          try connection.run(
            """
            \(SyncTables.sqlDoubt()) \(SyncTables.records) INDEXED BY \(SyncTables.records)_\(column) \
            WHERE \(column) NOTNULL AND \(SyncTables.sqlIsOfModel)
            """, [.text(model)])
        }
      }
    }
    try await settleDoubts()
  }
}

extension Merger {
  /// A record leaves out a new property while it has its default value. If the app's default has
  /// changed, the rows that have the old one now have to say so.
  fileprivate func noteChangedDefaults(of table: SyncedTable, key: String) throws {
    let setting = "defaults \(key)"
    let old = try SyncedTable.Values(packed: connection.setting(setting).blob ?? [])
    let new: SyncedTable.Values = table.constantDefaults
    let hasChanged: Bool = old.contains { table.shares($0) && !table.isSame($1, new[$0], in: $0) }
    if hasChanged {
      try connection.run(
        "\(SyncTables.sqlDoubt()) \(SyncTables.records) WHERE \(SyncTables.sqlIsOfModel)",
        [.text(key)])
    }
    // So do those whose structs were filled from the old one.
    if old.contains(where: { table.shares($0) && table.hasOtherStructDefault(than: $1, in: $0) }) {
      try SyncTables.sendAgain(key, on: connection)
    }
    if hasChanged || Set(old.keys) != Set(new.keys) {
      try connection.set(setting, to: .blob(new.packed))
    }
  }
}

extension Connection {
  fileprivate static let sqlRefused: String = """
    \(SyncTables.records) INDEXED BY \(SyncTables.records)_refused WHERE refusal NOTNULL AND pending AND held ISNULL
    """

  func retryRefused() throws {
    try run(
      "UPDATE \(SyncTables.records) SET refusal = NULL WHERE name IN (SELECT name FROM \(Connection.sqlRefused))"
    )
  }
  func hasDoubts(upTo doubt: SyncTables.Doubt, in scope: SyncScope) throws -> Bool {
    let sql = "SELECT 1 FROM \(SyncTables.doubts) WHERE doubt <= ? \(scope.sqlAndIsInScope) LIMIT 1"
    return try first(sql, [.integer(doubt.rawValue)]) != nil
  }
}
