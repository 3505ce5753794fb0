/// The tables in which a synced store notes its own writes, and what the server has. They identify
/// a row by a name made of its model's key, a slash and its id, such as `Recipe/soup`.
package enum SyncTables {
  /// Something that has happened to a whole row. It is stored in the `property` column of `edits`,
  /// where an edit has the property's name. The raw values are part of the file format.
  package enum RowEvent: Int64 {
    /// The row was there when its model began to be synced, or a migration added it.
    case enrolled = 1
    case added, removed
    /// An undo has put it back.
    case restored
    /// A backup that has it was restored.
    case reinstated
  }

  /// Why sync has to look at a row that nobody has written. The raw values are part of the file
  /// format.
  package enum Doubt: Int64, Sendable {
    /// A row that it refers to has come or gone, or the app has changed.
    case surroundings = 0
    /// The delete whose cascade took it has been called off.
    case calledBack
    /// Its values have been kept long enough since its delete.
    case expired
    /// It is deleted, unless a row that stays refers to it. Only a device that has caught up with
    /// the server can tell.
    case undecided
    /// It is undecided, and this synchronizer does not sync the rows that refer to it.
    case postponed
  }

  /// The name and the key of each synced model.
  package static let models: String = "\(TableLayout.prefix)synced"
  /// Sync's own settings, by name.
  package static let settings: String = "\(TableLayout.prefix)sync"
  /// The writes that sync has yet to look at: one note for each row and property, or `RowEvent`.
  package static let edits: String = "\(TableLayout.prefix)edits"
  /// Each row's record, and whether it has yet to be sent or is set aside.
  package static let records: String = "\(TableLayout.prefix)records"
  /// The rows that have a `Doubt`.
  package static let doubts: String = "\(TableLayout.prefix)doubts"
  /// The references that the tables do not show, because the row or its `target` is deleted. They
  /// are how a row is found when its target comes back.
  package static let waiting: String = "\(TableLayout.prefix)waiting"
  /// The versions of rows that did not stand whole.
  package static let conflicts: String = "\(TableLayout.prefix)conflicts"

  /// Under a key, the name that the server has for each record.
  package static let aliases: String = "\(TableLayout.prefix)aliases"
  /// Which assets the server's copy of each record names.
  package static let listings: String = "\(TableLayout.prefix)listings"
  /// Each asset that a record on the server names or has named, and how much of it has been sent.
  package static let sharedAssets: String = "\(TableLayout.prefix)shared_assets"

  /// The key that marks a removed row's packed values if a cascade removed it. No property has it.
  package static let cascadeMark: String = ""

  /// The start of a statement that notes writes. Append the name, the property, the time, the value
  /// before the write, and `meant`: see `EditRecorder`. A time of 0 says that no person wrote it.
  static let sqlNote: String = "INSERT INTO \(edits) (name, property, time, old, meant)"
  /// The end of that statement for a person's write. If there is a note already, its time moves
  /// forward even if the clock has not. It keeps the old value that the first write found.
  static let sqlOrLater: String =
    "ON CONFLICT DO UPDATE SET time = max(excluded.time, time + 1), meant = NULL"

  /// The start of a statement that notes a doubt. Append a table that has a `name` column, and any
  /// condition.
  package static func sqlDoubt(_ doubt: Doubt = .surroundings) -> String {
    "INSERT OR IGNORE INTO \(doubts) SELECT \(doubt.rawValue), name FROM"
  }

  /// Tests whether `name` belongs to the model whose key is `?1`. It is a range, so that an index can serve it:
  /// `0` is the character that follows `/`.
  package static let sqlIsOfModel: String = "name >= ?1 || '/' AND name < ?1 || '0'"

  /// Makes the tables that the file lacks. `edits` and `records` have rowids because their values
  /// may be large, and SQLite reads a whole row of any other table to compare its key.
  static func create(on connection: Connection) throws {
    guard try !connection.hasTable(conflicts) else { return }
    try connection.execute(
      """
      CREATE TABLE IF NOT EXISTS \(models) (name TEXT PRIMARY KEY, key TEXT) WITHOUT ROWID;
      CREATE TABLE IF NOT EXISTS \(settings) (name TEXT PRIMARY KEY, value) WITHOUT ROWID;
      CREATE TABLE \(edits) (number INTEGER PRIMARY KEY, name TEXT, property, time INTEGER,
        isOldUnknown INTEGER, meant, old, UNIQUE (name, property));
      CREATE TABLE \(records) (name TEXT UNIQUE, version BLOB, pending INTEGER, isAhead INTEGER,
        isShown INTEGER, aside INTEGER, cause TEXT, refusal TEXT, expires INTEGER, sentSum INTEGER,
        needsUpdate INTEGER,
        shared BLOB, sent BLOB, changed BLOB, added BLOB, remains BLOB, held BLOB);
      CREATE INDEX \(records)_pending ON \(records) (pending, name) WHERE pending;
      CREATE INDEX \(records)_aside ON \(records) (name) WHERE aside NOTNULL;
      CREATE INDEX \(records)_cause ON \(records) (name) WHERE cause NOTNULL;
      CREATE INDEX \(records)_refused ON \(records) (name) WHERE refusal NOTNULL;
      CREATE INDEX \(records)_held ON \(records) (name) WHERE held NOTNULL;
      CREATE INDEX \(records)_expiring ON \(records) (expires) WHERE expires NOTNULL;
      CREATE TABLE \(doubts) (doubt INTEGER, name TEXT, PRIMARY KEY (doubt, name)) WITHOUT ROWID;
      CREATE TABLE \(waiting) (name TEXT, target TEXT, isFinal INTEGER, PRIMARY KEY (name, target))
        WITHOUT ROWID;
      CREATE INDEX \(waiting)_target ON \(waiting) (target);
      CREATE TABLE \(conflicts) (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, time INTEGER,
        properties TEXT, row BLOB);
      CREATE INDEX \(conflicts)_name ON \(conflicts) (name);
      CREATE TABLE \(aliases) (alias TEXT PRIMARY KEY, name TEXT) WITHOUT ROWID;
      CREATE TABLE \(listings) (name TEXT, asset TEXT, isAlive INTEGER, PRIMARY KEY (name, asset))
        WITHOUT ROWID;
      CREATE INDEX \(listings)_asset ON \(listings) (asset);
      CREATE TABLE \(sharedAssets) (id TEXT PRIMARY KEY, size INTEGER, sent INTEGER, isDue INTEGER,
        isDamaged INTEGER, listedAt INTEGER, unlistedAt INTEGER, askedAt INTEGER, request TEXT)
        WITHOUT ROWID;
      CREATE INDEX \(sharedAssets)_due ON \(sharedAssets) (size, id) WHERE isDue AND sent < size;
      CREATE INDEX \(sharedAssets)_unlisted ON \(sharedAssets) (unlistedAt) WHERE unlistedAt NOTNULL;
      CREATE INDEX \(sharedAssets)_requests ON \(sharedAssets) (request) WHERE request NOTNULL;
      """)
  }

  /// Forgets all that is kept of the rows of the model with this key.
  static func forget(_ key: String, on connection: Connection) throws {
    for table in [edits, records, doubts, waiting, conflicts] {
      try connection.run("DELETE FROM \(table) WHERE \(sqlIsOfModel)", [.text(key)])
    }
  }

  /// Keeps a version of a row that did not stand whole. A row keeps its newest ten.
  package static func addConflict(
    of name: String, in properties: [String], overruled: [String: SQLValue], at time: Int64,
    on connection: Connection
  ) throws {
    try connection.run(
      "INSERT INTO \(conflicts) VALUES (NULL, ?, ?, ?, ?)",
      [.text(name), .integer(time), .list(properties.map(SQLValue.text)), .blob(overruled.packed)])
    try connection.run(
      """
      DELETE FROM \(conflicts) WHERE id IN (SELECT id FROM \(conflicts) WHERE name = ? \
      ORDER BY id DESC LIMIT -1 OFFSET 10)
      """, [.text(name)])
  }

  /// Forgets the service's state, its key, and which versions and assets it has. Every record is then
  /// pending, until a fetch shows that the server has it.
  package static func forgetServer(at time: Int64, on connection: Connection) throws {
    try connection.execute(
      """
      DELETE FROM \(settings) WHERE name IN ('state', 'key', 'hasKeyRecord');
      DELETE FROM \(aliases);
      DELETE FROM \(listings);
      UPDATE \(sharedAssets) SET isDue = 0, request = NULL, unlistedAt = coalesce(unlistedAt, \(time));
      UPDATE \(records) SET version = NULL, pending = 1, refusal = NULL
      """)
  }

  /// Says that the row with this name is a new one, and not the deleted one come back. So the rows
  /// that went with the old one stay gone, and so do the references to it.
  package static func endWaiting(for target: String, on connection: Connection) throws {
    let name: [SQLValue] = [.text(target)]
    guard try connection.first("SELECT 1 FROM \(waiting) WHERE target = ?", name) != nil else {
      return
    }
    try connection.run("UPDATE \(waiting) SET isFinal = 1 WHERE target = ?", name)
    try connection.run("\(sqlDoubt()) \(waiting) WHERE target = ?", name)
  }
}
