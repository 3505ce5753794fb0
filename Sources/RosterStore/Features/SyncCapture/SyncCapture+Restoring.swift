extension SyncCapture {
  /// Other devices would undo a plain replacement of the file.
  var mergesBackups: Bool { !models.isEmpty }

  /// Writes the backup's rows as edits, and keeps the synced rows that are newer. What is not synced
  /// is replaced.
  func merge(_ backup: ReadContext, with writer: WriteContext) throws {
    try writer.withoutCheckingReferences {
      for (name, table) in writer.reader.tables.sorted(by: { $0.key < $1.key }) {
        // A model that this program does not list has not been upgraded, and may differ.
        guard let stored = backup.tables[name], stored.layout.hasSameProperties(as: table.layout)
        else {
          throw RosterError(
            .unregisteredModel,
            "The backup does not have \(name) as the store does. Restore it from a controller that lists \(name)."
          )
        }
        if models[name] == nil {
          let keys: [[SQLValue]] = try writer.connection.rows(
            "SELECT \(table.sqlRow) FROM \(table.sqlName)")
          for key in keys { _ = try writer.remove(row: key[0].integer ?? 0, from: table) }
        }
        let random: Set<String> = try RandomFills(connection: backup.connection).properties(
          in: name)
        let lacking: [Int] = table.layout.columns { random.contains($0.name) }
        try backup.connection.each("\(table.sqlSelect) ORDER BY \(table.sqlRow)") { statement in
          try releasingTemporaries {
            try restore(Row(statement), lacking: lacking, to: table, with: writer)
          }
        }
      }
    }
    try writer.withoutTriggers { try replaceAppTables(from: backup, on: writer.connection) }
  }

  /// In the columns that the backup was `lacking`, a row that the store has keeps its own values.
  private func restore(_ row: Row, lacking: [Int], to table: Table, with writer: WriteContext)
    throws
  {
    var values: [SQLValue] = row.values
    table.clearComputed(in: &values)
    guard let model = models[table.name] else {
      return try writer.insert(checked: values, into: table, key: row.number, cause: .undo)
    }
    let name: String = model.name(of: table.id(of: values))
    let time: Int64 = max(writer.reader.catalog.options.now(), 1)
    if let live = try writer.reader.row(withID: table.id(of: values), in: table) {
      for column in lacking { values[column] = live.values[column] }
      let local: [Int] = writer.reader.catalog.mergeRules(of: table.name).localColumns
      let differing: [Int] = table.syncedColumns.filter { column in
        let isSame: Bool? = table.coding?.fields[column].codec.isSame(
          values[column], live.values[column])
        return !local.contains(column) && !(isSame ?? (values[column] == live.values[column]))
      }
      try writer.replace(live, with: values, in: table)
      if !differing.isEmpty {
        try SyncTables.addConflict(
          of: name, in: differing.map { table.columns[$0].name },
          overruled: model.named(live.values),
          at: time, on: writer.connection)
      }
    } else {
      try writer.insert(checked: values, into: table, cause: .undo)
    }
    try writer.connection.run(
      "\(SyncTables.sqlNote) VALUES (?, \(SyncTables.RowEvent.reinstated.rawValue), ?, NULL, NULL) \(SyncTables.sqlOrLater)",
      [.text(name), .integer(time)])
  }

  /// The plain tables that an app's own SQL has made.
  private func replaceAppTables(from backup: ReadContext, on connection: Connection) throws {
    let sql = "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table'"
    for name in try backup.connection.rows(sql).compactMap({ $0[0].text })
    where backup.tables[name] == nil && !name.hasPrefix(TableLayout.prefix)
      && !name.hasPrefix("sqlite_")
    {
      let columns: [String] = try backup.connection.columns(of: name).map(\.name.quoted)
      guard try connection.columns(of: name).map(\.name.quoted) == columns else {
        throw RosterError(
          .needsMigration,
          "The backup's table \(name) does not have the columns that the store's has.")
      }
      let list: String = columns.joined(separator: ", ")
      let insert =
        "INSERT INTO \(name.quoted) (\(list)) VALUES (\(columns.map { _ in "?" }.joined(separator: ", ")))"
      try connection.run("DELETE FROM \(name.quoted)")
      try backup.connection.each("SELECT \(list) FROM \(name.quoted)") {
        try connection.run(insert, $0.values())
      }
    }
  }
}
