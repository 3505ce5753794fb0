import RosterStore

/// What a synchronizer asks of the store, apart from its service.
extension SyncLedger {
  struct Counts {
    let pending: Int
    let setAside: Int
    /// Whether a round may have something to send. A refused row counts as pending, but is not
    /// sent.
    let hasWork: Bool
  }

  private static let sqlSetAside: String = """
    SELECT name, aside, cause FROM \(SyncTables.records) WHERE aside NOTNULL AND refusal ISNULL UNION ALL \
    SELECT name, \(SetAsideRow.Reason.refused.stored), refusal FROM \(SyncTables.records) WHERE refusal NOTNULL
    """

  /// - Complexity: O(n) in the rows that it counts.
  func counts() async throws -> Counts {
    try await controller.readSync { connection in
      let sql = """
        SELECT count(*) FROM (SELECT name FROM \(SyncTables.records) INDEXED BY \(SyncTables.records)_pending \
        WHERE isPending UNION SELECT name FROM \(SyncTables.edits) WHERE property <> 0 ORDER BY 1 LIMIT -1)
        """
      return Counts(
        pending: Int(try connection.integer(sql) ?? 0),
        setAside: Int(try connection.integer("SELECT count(*) FROM (\(Self.sqlSetAside))") ?? 0),
        hasWork: try !connection.unsentNames(limit: 1).isEmpty)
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

  /// Tries again the rows that were refused or could not be shown, since this may be a newer
  /// version of the app.
  func reconsider() async throws {
    try await write { merger in
      let connection: Connection = merger.connection
      try connection.run(
        "UPDATE \(SyncTables.records) SET refusal = NULL WHERE refusal NOTNULL AND isPending")
      for model in merger.tables.keys {
        try connection.run(
          """
          \(SyncTables.sqlDoubt) \(SyncTables.records) INDEXED BY \(SyncTables.records)_aside \
          WHERE aside NOTNULL AND awaits ISNULL AND \(SyncTables.sqlIsOfModel)
          """, [.text(model)])
      }
    }
    // In short transactions, so that the app's own writes get their turn.
    while try await write({ try $0.settleDoubts(atMost: 2000) }) {}
  }
}
