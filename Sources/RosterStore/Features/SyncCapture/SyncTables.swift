/// The tables in which a synced store notes its own writes, and what the server has. They identify
/// a row by a name made of its model's name, a slash and its id, such as `Recipe/soup`.
package enum SyncTables {
  /// Something that has happened to a whole row. It is stored in the `property` column of `edits`,
  /// where an edit has the property's name. The raw values are part of the file format.
  package enum RowEvent: Int64 {
    /// Nothing was written, but sync has to look at the row again: it may have to be set aside, or
    /// come back. The index in `create` has this raw value as a literal.
    case doubted = 0
    /// The row was there when its model began to be synced.
    case enrolled
    case added, removed
  }

  /// The names of the synced models.
  package static let models: String = "\(TableLayout.prefix)synced"
  /// Sync's own settings, by name.
  package static let settings: String = "\(TableLayout.prefix)sync"
  /// The writes that sync has yet to look at: one entry for each row and property, or `RowEvent`.
  package static let edits: String = "\(TableLayout.prefix)edits"
  /// Each row's record, and whether it has yet to be sent or is set aside.
  package static let records: String = "\(TableLayout.prefix)records"

  /// The end of an insert into `edits`. If the property has an entry already, that entry's count
  /// goes up and its time moves forward, even if the clock has not. `old` is left alone, so it
  /// keeps the values that the first removal found.
  static let sqlAddingUp: String =
    "ON CONFLICT (name, property) DO UPDATE SET time = max(excluded.time, time + 1), count = count + 1"

  /// The start of a statement that notes rows as `doubted`. Append a table that has a `name`
  /// column, and any condition.
  package static let sqlDoubt: String =
    "INSERT OR IGNORE INTO \(edits) SELECT name, \(RowEvent.doubted.rawValue), 0, 0, NULL FROM"
  /// Tests whether `name` belongs to the model `?1`. It is a range, so that an index can serve it:
  /// `0` is the character that follows `/`.
  package static let sqlIsOfModel: String = "name >= ?1 || '/' AND name < ?1 || '0'"

  static func create(on connection: Connection) throws {
    guard try !connection.hasTable(models) else { return }
    try connection.execute(
      """
      CREATE TABLE \(models) (name TEXT PRIMARY KEY) WITHOUT ROWID;
      CREATE TABLE \(settings) (name TEXT PRIMARY KEY, value) WITHOUT ROWID;
      CREATE TABLE \(edits) (name TEXT, property, time INTEGER, count INTEGER, old BLOB,
        PRIMARY KEY (name, property)) WITHOUT ROWID;
      CREATE INDEX \(edits)_doubted ON \(edits) (name) WHERE property = 0;
      CREATE TABLE \(records) (name TEXT UNIQUE, record BLOB, version BLOB, isPending INTEGER,
        aside INTEGER, awaits TEXT, cause TEXT, kept BLOB, refusal TEXT);
      CREATE INDEX \(records)_pending ON \(records) (name) WHERE isPending;
      CREATE INDEX \(records)_aside ON \(records) (awaits) WHERE aside NOTNULL;
      CREATE INDEX \(records)_refused ON \(records) (name) WHERE refusal NOTNULL;
      """)
  }

  /// The models that are synced.
  static func names(on connection: Connection) throws -> Set<String> {
    guard try connection.hasTable(models) else { return [] }
    return Set(try connection.rows("SELECT name FROM \(models)").compactMap { $0[0].text })
  }
}

extension Table {
  /// The columns that are sent. Each device works out summaries by itself.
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

  /// The triggers that note the writes of outside writers. `EditRecorder` notes Roster's own.
  var syncTriggers: [SchemaObject] {
    // The time is in milliseconds since 1970, which began on Julian day 2440587.5.
    func note(_ property: String, of row: String, if test: String = "1") -> String {
      """
      INSERT INTO \(SyncTables.edits) SELECT \(sqlSyncName(of: row)), \(property), \
      CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER), 1, NULL WHERE \(test) \
      \(SyncTables.sqlAddingUp);
      """
    }
    let added = "\(SyncTables.RowEvent.added.rawValue)"
    let removed = "\(SyncTables.RowEvent.removed.rawValue)"
    let hasNewID = "\(sqlSyncName(of: "OLD")) IS NOT \(sqlSyncName(of: "NEW"))"
    let edits: [String] = syncedColumns.map {
      note(
        columns[$0].name.literal, of: "NEW",
        if: "OLD.\(sqlColumns[$0]) IS NOT NEW.\(sqlColumns[$0])")
    }
    let bodies: [(event: String, statements: [String])] = [
      ("insert", [note(added, of: "NEW")]), ("delete", [note(removed, of: "OLD")]),
      (
        "update",
        edits + [note(removed, of: "OLD", if: hasNewID), note(added, of: "NEW", if: hasNewID)]
      ),
    ]
    return bodies.map { event, statements in
      SchemaObject(
        "TRIGGER", layout.objectName("sync_\(event)"),
        """
        AFTER \(event.uppercased()) ON \(sqlName) WHEN NOT EXISTS (SELECT 1 FROM \(SyncTables.settings) \
        WHERE name = 'isMerging') BEGIN \(statements.joined(separator: " ")) END
        """)
    }
  }
}
