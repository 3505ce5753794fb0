/// Notes every write to a synced model, for `RosterSync` to send later.
///
/// An `EditRecorder` notes Roster's own writes, and triggers note those of other tools.
struct SyncCapture: Feature {
  /// `RosterSync` keeps its lock in a file of its own.
  static var fileSuffixes: [String] { ["-sync"] }

  /// The tables of the models that are synced.
  let tables: [Table]

  init(tables: [String: Table], on connection: Connection) throws {
    self.tables = try SyncTables.names(on: connection).compactMap { tables[$0] }
  }

  func observer(of reader: ReadContext) -> (any RowObserver)? {
    tables.isEmpty ? nil : EditRecorder(reader, models: Set(tables.map(\.name)))
  }

  var schemaObjects: [SchemaObject] { tables.flatMap(\.syncTriggers) }

  /// Drops the values of deleted rows, which are kept so that undoing a delete counts as no edit.
  func forgetOldValues(in reader: ReadContext) throws {
    guard !tables.isEmpty else { return }
    try reader.connection.execute(
      """
      UPDATE \(SyncTables.edits) SET old = NULL WHERE old NOTNULL;
      UPDATE \(SyncTables.records) SET kept = NULL WHERE kept NOTNULL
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
    Set(features.compactMap { $0 as? SyncCapture }.flatMap(\.tables).map(\.name))
  }
}
