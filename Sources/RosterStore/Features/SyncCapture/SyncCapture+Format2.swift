extension SyncCapture {
  /// Format 2 kept no bases: a note had no old value, and a pending record had its edits in it.
  /// Such a record gets an empty `changed`, by which `RosterSync` knows it.
  static func upgrade(fromFormat version: Int64, with catalog: Catalog, on connection: Connection)
    throws
  {
    guard try connection.hasTable(SyncTables.records) else { return }
    // These name the old columns. An upgrade makes today's triggers, as it finds them missing.
    for layout in try catalog.layouts(on: connection).values {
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
      ALTER TABLE \(SyncTables.models) ADD COLUMN key TEXT;
      UPDATE \(SyncTables.models) SET key = name;
      INSERT INTO \(SyncTables.settings) VALUES ('hasForm1', 1);
      INSERT INTO \(SyncTables.settings) SELECT 'mend ' || key, 1 FROM \(SyncTables.models);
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
      try SyncTables.forgetServer(at: catalog.options.now(), on: connection)
    }
    try connection.execute("DROP TABLE \(edits)_old; DROP TABLE \(records)_old")
  }
}

extension SyncedModel {
  /// db2a876 did not fill in a new nested property if the store had received a value with it
  /// already, and so left the older rows unreadable. This fills them in, once, in the first program
  /// that lists the model.
  func mendNestedValues(on connection: Connection) throws {
    let flag: [SQLValue] = [.text("mend \(key)")]
    guard let coding = table.coding,
      try connection.first("SELECT 1 FROM \(SyncTables.settings) WHERE name = ?", flag) != nil
    else { return }
    try connection.run("DELETE FROM \(SyncTables.settings) WHERE name = ?", flag)
    for column in table.traced where table.columns[column].kind == .json {
      var mended: [(row: Row, value: SQLValue)] = []
      try connection.each(
        "SELECT \(table.sqlRow), \(table.sqlValues(only: [table.id, column])) FROM \(table.sqlName)"
      ) {
        let row = Row($0)
        guard let value = coding.readable(row.values[column], in: column),
          value != row.values[column]
        else { return }
        mended.append((row, value))
      }
      for (row, value) in mended {
        try connection.run(
          table.sqlUpdate([table.sqlColumns[column]]), [value, .integer(row.number)])
        try table.markForRepair(row: .integer(row.number), on: connection)
        try connection.run(
          "UPDATE \(SyncTables.records) SET isAhead = 1, pending = 1 WHERE name = ?",
          [.text(name(of: table.id(of: row.values)))])
      }
      if !mended.isEmpty { try ChangeLog(table: table, connection: connection).append(.reload) }
    }
  }
}
