extension Table {
  /// The columns whose writes are noted. Each device works out summaries by itself.
  var syncedColumns: [Int] { columns.indices.filter { $0 != id && !computed.contains($0) } }

  func syncName(of id: RowID) -> String { "\(name)/\(id.stored.text ?? "")" }

  /// `syncName(of:)` as an SQL expression. `row` is a table's alias, or `OLD` or `NEW`.
  func sqlSyncName(of row: String) -> String {
    let id = "\(row).\(sqlColumns[id])"
    return "\((name + "/").literal) || \(idKind == .uuid ? "upper(\(id))" : id)"
  }

  /// Throws unless two devices can write this model without knowing of each other.
  func checkSyncable() throws {
    let problem: String? =
      if hasIntegerID {
        "its id is an integer, and two devices would choose the same. Use a UUID or a String"
      } else if !layout.uniqueKeys.isEmpty {
        "it has a unique key, which two devices could give to two rows. Make the id from the key"
      } else {
        name.utf8.contains(UInt8(ascii: "/")) ? "its name has a slash" : nil
      }
    if let problem { throw RosterError(.invalidModel, "\(name) cannot be synced: \(problem).") }
  }

  /// Throws if other devices would get rows of this model without the rows that they require.
  func checkParents(areAmong synced: Set<String>) throws {
    for column in syncedColumns.map({ columns[$0] }) where !column.isOptional && !column.isList {
      guard let target = column.target, !synced.contains(target) else { continue }
      throw RosterError(
        .invalidModel,
        """
        \(name) cannot be synced without \(target), since \(name).\(column.name) would lead nowhere \
        on other devices. Sync \(target) too, or make the reference optional.
        """)
    }
  }

  /// The triggers that note the writes of outside writers. `EditRecorder` notes Roster's own.
  var syncTriggers: [SchemaObject] {
    // The time is in milliseconds since 1970, which began on Julian day 2440587.5.
    let now = "CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER)"
    let oldName: String = sqlSyncName(of: "OLD")
    let hasNewID = "\(oldName) IS NOT \(sqlSyncName(of: "NEW"))"

    /// Notes each value of a row that the new row is about to replace, or has.
    func noteEdits(of row: String, from source: String = "", if test: String) -> [String] {
      syncedColumns.map { column in
        let old = "\(row).\(sqlColumns[column])"
        return """
          \(SyncTables.sqlNote) SELECT \(sqlSyncName(of: row)), \(columns[column].name.literal), \(now), \
          \(old), NULL \(source) WHERE \(test) AND \(old) IS NOT NEW.\(sqlColumns[column]) \
          \(SyncTables.sqlOrLater);
          """
      }
    }
    /// `REPLACE` removes the row that is in its way, and fires no delete trigger.
    func noteReplacement(if test: String) -> [String] {
      noteEdits(
        of: "r", from: "FROM \(sqlName) AS r",
        if: "r.\(sqlColumns[id]) = NEW.\(sqlColumns[id]) AND \(test)")
    }
    func noteAddition(if test: String) -> [String] {
      [
        """
        \(SyncTables.sqlNote) SELECT \(sqlSyncName(of: "NEW")), \(SyncTables.RowEvent.added.rawValue), \
        \(now), NULL, NULL WHERE \(test) \(SyncTables.sqlOrLater);
        """
      ]
    }
    /// SQL cannot pack a row, so each of its values gets a note of its own.
    func noteRemoval(if test: String) -> [String] {
      let values: [String] = syncedColumns.map {
        """
        \(SyncTables.sqlNote) SELECT \(oldName), \(columns[$0].name.literal), 0, OLD.\(sqlColumns[$0]), \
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
        "TRIGGER", layout.objectName("sync_\(name)"),
        """
        \(event) ON \(sqlName) WHEN NOT EXISTS (SELECT 1 FROM \(SyncTables.settings) \
        WHERE name = 'isMerging') BEGIN \(statements.joined(separator: " ")) END
        """)
    }
  }
}
