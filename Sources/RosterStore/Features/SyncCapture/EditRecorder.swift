/// Notes each write to a synced row, with its time and the value that it replaced, for sync to take
/// in later.
///
/// A property's note keeps the value from before its first write, which is the base of a merge.
/// When a delete rule lets go of a reference, `meant` keeps the value that the user gave it. That
/// is what other devices get, so the reference comes back if the delete is called off.
final class EditRecorder: RowObserver {
  /// Set while sync writes what other devices have done.
  var isPaused: Bool = false
  private let reader: ReadContext
  /// The synced models, by name.
  private let models: [String: SyncedModel]
  /// Those of them that a synced model refers to.
  private let targets: Set<String>
  private lazy var time: SQLValue = .integer(max(reader.catalog.options.now(), 1))

  private static let sqlNote: String =
    "\(SyncTables.sqlNote) VALUES (?, ?, ?, ?, NULL) \(SyncTables.sqlOrLater)"
  private static let sqlNoteNobodysWrite: String = """
    \(SyncTables.sqlNote) VALUES (?, ?, 0, ?, ?) ON CONFLICT DO UPDATE \
    SET meant = CASE WHEN excluded.meant NOTNULL THEN coalesce(meant, excluded.meant) END
    """
  /// `old` keeps the values that the first removal found, and `meant` those of a later one.
  private static let sqlNoteRemoval: String = """
    \(SyncTables.sqlNote) VALUES (?, \(SyncTables.RowEvent.removed.rawValue), ?, ?, NULL) \
    ON CONFLICT DO UPDATE SET time = excluded.time, meant = excluded.old
    """

  init(_ reader: ReadContext, models: [String: SyncedModel], targets: Set<String>) {
    self.reader = reader
    self.models = models
    self.targets = targets
  }

  private var connection: Connection { reader.connection }

  /// It is a newer app's, and the edit would drop it from every device.
  func keepsUnreadProperty(in trace: Trace, column: Int, of table: Table) -> Bool {
    models[table.name] != nil
  }

  /// The notes are rows of a table, so the savepoint has rolled them back too.
  func didRollBack(_ count: Int) {}

  func didWrite(_ change: RowChange) throws {
    guard !isPaused, let model = models[change.table.name] else { return }
    let name: String = model.name(of: change.id)
    if let old = change.old, let columns = change.columns, !columns.contains(change.table.id) {
      return try noteEdit(change, of: name, in: columns, from: old)
    }
    // A row whose id has changed is removed and added. That happens when repair respells an id that
    // an outside writer has stored in another form.
    if let old = change.old {
      try noteRemoval(change, of: model.name(of: change.table.id(of: old)), with: old)
    }
    if change.new != nil { try noteAddition(change, of: name) }
  }

  private func noteEdit(
    _ change: RowChange, of name: String, in columns: [Int], from old: [SQLValue]
  ) throws {
    let table: Table = change.table
    let local: [Int] = reader.catalog.mergeRules(of: table.name).localColumns
    for column in columns where !table.computed.contains(column) && !local.contains(column) {
      let key: [SQLValue] = [.text(name), .text(table.columns[column].name)]
      switch change.cause {
      case .app, .undo:
        try connection.run(Self.sqlNote, key + [time, old[column]])
      case .deleteRule where models[table.columns[column].target ?? ""] != nil:
        try connection.run(Self.sqlNoteNobodysWrite, key + [old[column], old[column]])
        try note(name, waitsFor: change.targets(in: column).removed, of: column, in: table)
      case .deleteRule, .repair:
        try connection.run(Self.sqlNoteNobodysWrite, key + [old[column], .null])
      }
    }
  }

  private func noteAddition(_ change: RowChange, of name: String) throws {
    var event: SyncTables.RowEvent = .added
    if case .undo = change.cause { event = .restored }
    try connection.run(Self.sqlNote, [.text(name), .integer(event.rawValue), time, .null])
    if event == .added, targets.contains(change.table.name) {
      try SyncTables.endWaiting(for: name, on: connection)
    }
  }

  private func noteRemoval(_ change: RowChange, of name: String, with old: [SQLValue]) throws {
    let table: Table = change.table
    var packer = Packer()
    if case .deleteRule(let parent) = change.cause, models[parent.name] != nil {
      packer.put(SyncTables.cascadeMark)
      packer.put(SQLValue.null)
    }
    let mark: [UInt8] = packer.bytes
    for column in table.syncedColumns {
      packer.put(table.columns[column].name)
      packer.put(old[column])
    }
    let values: [UInt8] = packer.bytes.count <= Limits.valueSize ? packer.bytes : mark
    try connection.run(Self.sqlNoteRemoval, [.text(name), time, .blob(values)])
    try connection.run("DELETE FROM \(SyncTables.conflicts) WHERE name = ?", [.text(name)])
    for column in table.references where !table.computed.contains(column) {
      try note(name, waitsFor: table.targets(of: old, in: column), of: column, in: table)
    }
  }

  private func note(_ name: String, waitsFor ids: [RowID], of column: Int, in table: Table) throws {
    guard let target = models[table.columns[column].target ?? ""] else { return }
    for id in ids {
      try connection.run(
        "REPLACE INTO \(SyncTables.waiting) VALUES (?, ?, 0)",
        [.text(name), .text(target.name(of: id))])
    }
  }
}
