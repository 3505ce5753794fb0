/// A model that the store syncs.
struct SyncedModel: Sendable {
  let table: Table
  /// What its rows' names begin with. It is the model's first name, and stays when the model is
  /// renamed, so that every version of the app has the same name for a row.
  let key: String

  /// The synced models among these tables, by their present names.
  static func all(among tables: [String: Table], on connection: Connection) throws -> [String:
    SyncedModel]
  {
    guard try connection.hasTable(SyncTables.models) else { return [:] }
    var models: [String: SyncedModel] = [:]
    // Format 2 has only the name, which is then the key too.
    for row in try connection.rows("SELECT * FROM \(SyncTables.models)") {
      guard let table = tables[row[0].text ?? ""], let key = row.last?.text else { continue }
      models[table.name] = SyncedModel(table: table, key: key)
    }
    return models
  }

  func name(of id: RowID) -> String { "\(key)/\(id.stored.text ?? "")" }

  /// `name(of:)` as an SQL expression. `row` is a table's alias, or `OLD` or `NEW`.
  func sqlName(of row: String) -> String {
    let id = "\(row).\(table.sqlColumns[table.id])"
    return "\((key + "/").literal) || \(table.idKind == .uuid ? "upper(\(id))" : id)"
  }

  /// The values that sync keeps of a row, by their names.
  func named(_ row: [SQLValue]) -> [String: SQLValue] {
    Dictionary(uniqueKeysWithValues: table.syncedColumns.map { (table.columns[$0].name, row[$0]) })
  }

  /// The triggers that note the writes of outside writers. `EditRecorder` notes Roster's own.
  var triggers: [SchemaObject] {
    // The time is in milliseconds since 1970, which began on Julian day 2440587.5.
    let now = "CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER)"
    let oldName: String = sqlName(of: "OLD")
    let hasNewID = "\(oldName) IS NOT \(sqlName(of: "NEW"))"

    /// Notes each value of a row that the new row is about to replace, or has.
    func noteEdits(of row: String, from source: String = "", if test: String) -> [String] {
      table.syncedColumns.map { column in
        let old = "\(row).\(table.sqlColumns[column])"
        return """
          \(SyncTables.sqlNote) SELECT \(sqlName(of: row)), \(table.columns[column].name.literal), \(now), \
          \(old), NULL \(source) WHERE \(test) AND \(old) IS NOT NEW.\(table.sqlColumns[column]) \
          \(SyncTables.sqlOrLater);
          """
      }
    }
    /// `REPLACE` removes the row that is in its way, and fires no delete trigger.
    func noteReplacement(if test: String) -> [String] {
      noteEdits(
        of: "r", from: "FROM \(table.sqlName) AS r",
        if: "r.\(table.sqlColumns[table.id]) = NEW.\(table.sqlColumns[table.id]) AND \(test)")
    }
    func noteAddition(if test: String) -> [String] {
      [
        """
        \(SyncTables.sqlNote) SELECT \(sqlName(of: "NEW")), \(SyncTables.RowEvent.added.rawValue), \
        \(now), NULL, NULL WHERE \(test) \(SyncTables.sqlOrLater);
        """
      ]
    }
    /// SQL cannot pack a row, so each of its values gets a note of its own.
    func noteRemoval(if test: String) -> [String] {
      let values: [String] = table.syncedColumns.map {
        """
        \(SyncTables.sqlNote) SELECT \(oldName), \(table.columns[$0].name.literal), 0, OLD.\(table.sqlColumns[$0]), \
        NULL WHERE \(test) ON CONFLICT DO NOTHING;
        """
      }
      return values + [
        """
        \(SyncTables.sqlNote) SELECT \(oldName), \(SyncTables.RowEvent.removed.rawValue), \(now), NULL, \
        NULL WHERE \(test) ON CONFLICT DO UPDATE SET time = excluded.time, meant = x'';
        DELETE FROM \(SyncTables.conflicts) WHERE name = \(oldName) AND \(test);
        """
      ]
    }

    let bodies: [(name: String, event: String, statements: [String])] = [
      ("before_insert", "BEFORE INSERT", noteReplacement(if: "1")),
      ("before_update", "BEFORE UPDATE", noteReplacement(if: hasNewID)),
      ("insert", "AFTER INSERT", noteAddition(if: "1")),
      ("delete", "AFTER DELETE", noteRemoval(if: "1")),
      (
        "update", "AFTER UPDATE",
        noteEdits(of: "OLD", if: "NOT \(hasNewID)") + noteRemoval(if: hasNewID)
          + noteAddition(if: hasNewID)
      ),
    ]
    return bodies.filter { !$0.statements.isEmpty }.map { name, event, statements in
      SchemaObject(
        "TRIGGER", table.layout.objectName("sync_\(name)"),
        """
        \(event) ON \(table.sqlName) WHEN NOT EXISTS (SELECT 1 FROM \(SyncTables.settings) \
        WHERE name = 'isMerging') BEGIN \(statements.joined(separator: " ")) END
        """)
    }
  }
}
