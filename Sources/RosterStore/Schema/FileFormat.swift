/// Recognizes a file as a store, and finds the version of its format.
enum FileFormat {
  static let version: Int64 = 3
  /// The value of `PRAGMA application_id` in a store. It is "Rstr" in ASCII.
  static let applicationID: Int64 = 0x5273_7472

  /// A store's format version, or 0 for an empty database. Anything else is an error.
  static func version(of connection: Connection) throws -> Int64 {
    let application: Int64? = try connection.integer("PRAGMA application_id")
    var found: Int64 = try connection.integer("PRAGMA user_version") ?? 0
    if application != applicationID {
      // A store that was dumped as SQL and loaded again has lost both pragmas, but has its tables.
      let names: Set<String> = try connection.schemaNames()
      let isStore: Bool = [FileTables.models, FileTables.migrations].allSatisfy {
        names.contains($0.quoted)
      }
      guard application == 0, found == 0, names.isEmpty || isStore else {
        throw RosterError(
          .notAStore, "\(connection.path) is another program's database, not a Roster store.")
      }
      found = isStore ? 1 : 0
      if names.contains(FileTables.format.quoted) {
        found = try connection.integer("SELECT version FROM \(FileTables.format)") ?? found
      }
    }
    guard found <= version else {
      throw RosterError(
        .newerStore,
        """
        \(connection.path) has format version \(found), and this Roster reads up to \(version). \
        Use the newer version of the app.
        """)
    }
    return found
  }

  /// Whether the file has the current format, and its `user_version` says so too.
  static func isCurrent(on connection: Connection) throws -> Bool {
    try version(of: connection) == version && connection.integer("PRAGMA user_version") == version
  }
}

/// The names of the tables that every store has.
enum FileTables {
  /// Each model's layout.
  static let models: String = "\(TableLayout.prefix)models"
  /// The names of the migrations that have run.
  static let migrations: String = "\(TableLayout.prefix)migrations"
  /// The rows that await repair, such as those that an outside writer has touched.
  static let repairs: String = "\(TableLayout.prefix)repairs"
  /// The format's version again, since a dump of the database loses its pragmas.
  static let format: String = "\(TableLayout.prefix)format"
  /// What the stored values have shown of their types.
  static let facts: String = "\(TableLayout.prefix)facts"
  /// Selects the values that `facts` keeps copies of. Its parameters are a model and a property.
  /// For an enum with no payloads, these are all the values that its column holds.
  static let sqlCopies: String =
    "SELECT specimen FROM \(facts) WHERE model = ? AND property = ? AND specimen NOTNULL"
  /// The builds of programs that have checked their models against the file.
  static let builds: String = "\(TableLayout.prefix)builds"
  /// The signatures that the models have had since the last named migration.
  static let history: String = "\(TableLayout.prefix)history"
}
