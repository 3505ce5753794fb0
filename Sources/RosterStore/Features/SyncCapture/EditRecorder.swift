/// Notes when each property of a synced row was written, for sync to send later.
final class EditRecorder: RowObserver {
  /// Set while sync writes what other devices have done.
  var isPaused: Bool = false
  private let reader: ReadContext
  /// The names of the synced models.
  private let models: Set<String>
  private lazy var time: SQLValue = .integer(reader.catalog.options.now())

  private static let sqlNote: String =
    "INSERT INTO \(SyncTables.edits) VALUES (?, ?, ?, 1, NULL) \(SyncTables.sqlAddingUp)"

  /// Notes a removal with the row's old values, so that sync can tell if an undo has brought the
  /// row back unchanged. They are left out if the row has been added since sync last looked at it,
  /// as they are then not the values that sync knows.
  private static let sqlNoteRemoval: String = """
    INSERT INTO \(SyncTables.edits) SELECT ?1, \(SyncTables.RowEvent.removed.rawValue), ?2, 1, \
    (SELECT ?3 WHERE NOT EXISTS (SELECT 1 FROM \(SyncTables.edits) \
    WHERE name = ?1 AND property = \(SyncTables.RowEvent.added.rawValue))) WHERE 1 \(SyncTables.sqlAddingUp)
    """

  init(_ reader: ReadContext, models: Set<String>) {
    self.reader = reader
    self.models = models
  }

  /// Refuses an edit that would drop a nested property which only a newer app knows.
  func willDropUnreadProperty(in trace: Trace, column: Int, of table: Table) throws {
    guard models.contains(table.name) else { return }
    throw RosterError(
      .newerStore,
      """
      This \(table.name).\(table.columns[column].name) has a property that only a newer version of the \
      app knows, and an edit would drop it from every device. Use that version.
      """)
  }

  /// The notes are rows of a table, so the savepoint has rolled them back too.
  func didRollBack(_ count: Int) {}

  /// Notes a removal, or a change of id, which removes the old name. This runs before the write, so
  /// that it comes before any trigger's note, which has no old values.
  func willWrite(_ change: RowChange) throws {
    let table: Table = change.table
    guard follows(table), let old = change.old, change.new == nil || change.touches(table.id) else {
      return
    }
    var packer = Packer()
    for column in table.syncedColumns {
      packer.put(table.columns[column].name)
      packer.put(old[column])
    }
    let values: SQLValue = packer.bytes.count <= Limits.valueSize ? .blob(packer.bytes) : .null
    try reader.connection.run(
      Self.sqlNoteRemoval, [.text(table.syncName(of: table.id(of: old))), time, values])
  }

  func didWrite(_ change: RowChange) throws {
    let table: Table = change.table
    guard follows(table), change.new != nil else { return }
    let name: SQLValue = .text(table.syncName(of: change.id))
    // A row whose id has changed counts as added. That happens when repair respells an id that an
    // outside writer has stored in another form.
    guard let columns = change.columns, !columns.contains(table.id) else {
      return try reader.connection.run(
        Self.sqlNote, [name, .integer(SyncTables.RowEvent.added.rawValue), time])
    }
    for column in columns where !table.computed.contains(column) {
      try reader.connection.run(Self.sqlNote, [name, .text(table.columns[column].name), time])
    }
  }

  private func follows(_ table: Table) -> Bool {
    !isPaused && models.contains(table.name)
  }
}
