/// Notes every write to a synced model, for `RosterSync` to send later.
///
/// An `EditRecorder` notes Roster's own writes, and triggers note those of other tools.
struct SyncCapture: Feature {
  /// `RosterSync` keeps its lock in a file of its own.
  static var fileSuffixes: [String] { ["-sync"] }

  /// The synced models, by name.
  let models: [String: SyncedModel]
  /// The names of those that a synced model refers to.
  private let targets: Set<String>

  init(tables: [String: Table], on connection: Connection) throws {
    models = try SyncedModel.all(among: tables, on: connection)
    targets = Set(models.values.flatMap(\.table.columns).compactMap(\.target))
  }

  func observer(of reader: ReadContext) -> (any RowObserver)? {
    models.isEmpty ? nil : EditRecorder(reader, models: models, targets: targets)
  }

  var schemaObjects: [SchemaObject] { models.values.flatMap(\.triggers) }

  var tablesOfKeptValues: [String] {
    models.isEmpty ? [] : [SyncTables.edits, SyncTables.records, SyncTables.conflicts]
  }

  /// Drops the values of deleted rows whose delete the server has. Where the server keeps them, a
  /// record with no version gets them back if they are needed. Bases and conflicts stay, since a
  /// change that has yet to be sent cannot be merged without its base.
  func forgetOldValues(in reader: ReadContext) throws {
    guard !models.isEmpty else { return }
    try reader.connection.execute(
      """
      UPDATE \(SyncTables.records) SET remains = NULL, version = CASE WHEN expires ISNULL THEN version END
      WHERE remains NOTNULL AND NOT pending AND NOT isShown AND aside ISNULL
      """)
  }
}

extension ReadContext {
  /// The models that are synced, by name.
  var syncedModels: [String: SyncedModel] {
    features.lazy.compactMap { $0 as? SyncCapture }.first?.models ?? [:]
  }
}
