import Foundation
import RosterStore

/// What a synchronizer asks of the store, apart from its service.
extension SyncLedger {
  struct Counts {
    let pending: Int
    let setAside: Int
    let conflicts: Int
    let lastSynced: Date?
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
        hasWork: try connection.hasDoubts(upTo: .undecided, in: scope)
          || !connection.unsent(in: scope, limit: 1).names.isEmpty)
    }
  }

  func setAsideRows(limit: Int) async throws -> [SetAsideRow] {
    try await controller.readSync { connection in
      try connection.rows("\(Self.sqlSetAside) LIMIT ?", [.integer(Int64(max(limit, 0)))]).map {
        row in
        let (model, id): (String, String) = (row[0].text ?? "").modelAndID
        return SetAsideRow(
          model: model, id: id, reason: SetAsideRow.Reason(stored: row[1].integer ?? 0),
          description: "The \(model) with id \(id.prefix(200)) is set aside: \(row[2].text ?? "").")
      }
    }
  }

  /// Tries again the rows that were refused, held or not shown, since this may be a newer version of
  /// the app.
  func reconsider() async throws {
    try await write { merger in
      let connection: Connection = merger.connection
      let postponed = "\(SyncTables.doubts) WHERE doubt = \(SyncTables.Doubt.postponed.rawValue)"
      try connection.execute(
        """
        UPDATE \(SyncTables.records) INDEXED BY \(SyncTables.records)_refused SET refusal = NULL
        WHERE refusal NOTNULL AND pending;
        \(SyncTables.sqlDoubt(.undecided)) \(postponed); DELETE FROM \(postponed)
        """)
      for model in merger.tables.keys {
        for column in ["aside", "held"] {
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

extension Connection {
  func hasDoubts(upTo doubt: SyncTables.Doubt, in scope: SyncScope) throws -> Bool {
    let sql = "SELECT 1 FROM \(SyncTables.doubts) WHERE doubt <= ? \(scope.sqlAndIsInScope) LIMIT 1"
    return try first(sql, [.integer(doubt.rawValue)]) != nil
  }
}
