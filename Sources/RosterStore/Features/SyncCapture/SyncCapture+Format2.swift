extension SyncCapture {
  /// Format 2 kept no bases: a note had no old value, and a pending record had its edits in it.
  /// Such a record gets an empty `changed`, by which `RosterSync` knows it.
  static func upgrade(fromFormat version: Int64, with catalog: Catalog, on connection: Connection)
    throws
  {
    let synced: Set<String> = try SyncTables.names(on: connection)
    guard try connection.hasTable(SyncTables.records) else { return }
    // These name the old columns. An upgrade makes today's triggers, as it finds them missing.
    for layout in try catalog.layouts(on: connection).values where synced.contains(layout.name) {
      for event in ["insert", "update", "delete"] {
        try connection.execute("DROP TRIGGER IF EXISTS \(layout.objectName("sync_\(event)"))")
      }
    }
    let edits: String = SyncTables.edits
    let records: String = SyncTables.records
    for index in ["pending", "aside", "refused"] {
      try connection.execute("DROP INDEX IF EXISTS \(records)_\(index)")
    }
    for table in [edits, records] { try connection.rename(table: table, to: "\(table)_old") }
    try SyncTables.create(on: connection)
    // A record's second byte begins its generation, which is odd while the row is alive.
    let isAlive = "instr('13579BDF', substr(hex(substr(record, 2, 1)), 2)) > 0"
    // A removal's values are from after the writes to its properties, so those come first.
    try connection.execute(
      """
      INSERT INTO \(edits) (name, property, time, isOldUnknown, old)
        SELECT name, property, time, typeof(property) = 'text', old FROM \(edits)_old
        WHERE property IS NOT 0 ORDER BY typeof(property) DESC, time;
      INSERT INTO \(records) (name, version, pending, isShown, aside, cause, shared, changed)
        SELECT name, version, isPending, aside ISNULL AND \(isAlive), aside, cause, record,
        CASE WHEN isPending THEN x'' END FROM \(records)_old;
      \(SyncTables.sqlDoubt()) \(edits)_old WHERE property IS 0;
      \(SyncTables.sqlDoubt()) \(records)_old WHERE aside NOTNULL;
      """)
    try connection.run(
      """
      INSERT INTO \(SyncTables.settings) SELECT 'lastSynced', ? FROM \(SyncTables.settings)
      WHERE name = 'state' AND value NOTNULL
      """, [.integer(catalog.options.now())])
    // It has passed over any record that a newer Roster had written, so compare them all again.
    if try connection.first("SELECT 1 FROM \(records)_old WHERE refusal NOTNULL") != nil {
      try SyncTables.forgetServer(on: connection)
    }
    try connection.execute("DROP TABLE \(edits)_old; DROP TABLE \(records)_old")
  }
}
