/// Notes every write to a synced model, for `RosterSync` to send later.
///
/// An `EditRecorder` notes Roster's own writes, and triggers note those of other tools.
struct SyncCapture: Feature {
  /// `RosterSync` keeps its lock in a file of its own.
  static var fileSuffixes: [String] { ["-sync"] }

  /// The tables of the models that are synced.
  let tables: [Table]

  /// The names of those models, and of the ones among them that a synced model refers to.
  let models: Set<String>
  private let targets: Set<String>

  init(tables: [String: Table], on connection: Connection) throws {
    self.tables = try SyncTables.names(on: connection).compactMap { tables[$0] }
    models = Set(self.tables.map(\.name))
    targets = models.intersection(self.tables.flatMap(\.columns).compactMap(\.target))
  }

  func observer(of reader: ReadContext) -> (any RowObserver)? {
    tables.isEmpty ? nil : EditRecorder(reader, models: models, targets: targets)
  }

  var schemaObjects: [SchemaObject] { tables.flatMap(\.syncTriggers) }

  /// Drops the values of deleted rows whose delete the server has. Where the server keeps them, a
  /// record with no version gets them back if they are needed. Bases and conflicts stay, since a
  /// change that has yet to be sent cannot be merged without its base.
  func forgetOldValues(in reader: ReadContext) throws {
    guard !tables.isEmpty else { return }
    try reader.connection.execute(
      """
      UPDATE \(SyncTables.records) SET remains = NULL, version = CASE WHEN expires ISNULL THEN version END
      WHERE remains NOTNULL AND NOT pending AND aside ISNULL
      """)
  }

  func checkMayRestore(_ path: String) throws {
    guard !tables.isEmpty else { return }
    throw RosterError(
      .misuse,
      """
      \(path) is synced, and the other devices would undo a restore. Open the backup with \
      `init(reading:models:)`, and save the rows that you want back.
      """)
  }
}

extension ReadContext {
  /// The names of the models that are synced.
  var syncedModels: Set<String> {
    features.lazy.compactMap { $0 as? SyncCapture }.first?.models ?? []
  }
}
