/// One write transaction: its connection, its observers, and what it has done so far.
final class WriteContext {
  /// A reference that was saved before the row that it refers to. It is checked at the end.
  struct PendingReference {
    let table: Table
    let row: Int64
    let column: Int
    let id: RowID
  }

  /// Reads on the same connection, and so sees what has been written.
  let reader: ReadContext
  let log: LogRecorder
  /// The log's recorder, then the features' observers, then any that `run` adds. Empty until
  /// `begin`.
  private(set) var observers: [any RowObserver] = []
  var changedTables: Set<String> = []
  /// How many rows have been written.
  var changeCount: Int = 0
  var pendingReferences: [PendingReference] = []
  /// A storage failure. The transaction cannot go on, even if its body catches the error.
  var failure: RosterError?

  init(_ reader: ReadContext) {
    self.reader = reader
    log = LogRecorder(reader.connection)
  }

  var connection: Connection { reader.connection }
  var standIns: StandIns { reader.catalog.standIns }

  /// Checks the schema, and has each feature follow the transaction. Call it before writing any
  /// row.
  func begin() throws {
    try reader.begin()
    observers = [log] + reader.features.compactMap { $0.observer(of: reader) }
  }

  /// Runs the inside of the transaction: repair, `body`, the check of references, and `finish`.
  /// `latecomers` observe `body` but not the repair, which is not the caller's doing.
  func run<T>(observedBy latecomers: [any RowObserver] = [], _ body: (WriteContext) throws -> T)
    throws -> T
  {
    try begin()
    try repair()
    observers += latecomers
    let result: T = try body(self)
    if let failure { throw failure }
    for reference in pendingReferences { try check(reference) }
    try finish()
    return result
  }

  /// Lets the observers write the rows that follow from the changes so far.
  func writePending(mayRefuse: Bool = true) throws {
    for observer in observers where observer.hasPendingWrites {
      try observer.writePending(with: self, mayRefuse: mayRefuse)
    }
  }

  /// Tells the observers that nothing more will be written. Derived data may stay a few rows
  /// behind, until the writer is idle.
  func finish() throws {
    try writePending()
    for observer in observers { try observer.willCommit() }
    try catchUp(changedTables, ifBehindByMoreThan: 32)
  }

  /// Has the derived data of some tables do the work that it has put off.
  func catchUp(_ names: some Sequence<String>, ifBehindByMoreThan count: Int) throws {
    for table in names.compactMap({ reader.tables[$0] }) {
      for data in table.derived where try data.isBehind(byMoreThan: count, on: connection) {
        try data.catchUp(with: table, on: connection)
      }
    }
  }

  /// Undoes all of `body` if it throws, and lets the transaction go on.
  func withSavepoint<T>(_ body: () throws -> T) throws -> T {
    let pendingCount: Int = pendingReferences.count
    let countBefore: Int = changeCount
    try connection.run("SAVEPOINT step")
    do {
      let result: T = try body()
      try connection.run("RELEASE step")
      return result
    } catch {
      if connection.isInTransaction { try connection.execute("ROLLBACK TO step; RELEASE step") }
      pendingReferences.removeSubrange(pendingCount...)
      for observer in observers { observer.didRollBack(changeCount - countBefore) }
      throw error
    }
  }

  /// Runs `body`, and lets the references that it saves lead to rows that are not stored.
  func withoutCheckingReferences(_ body: () throws -> Void) rethrows {
    let pendingCount: Int = pendingReferences.count
    try body()
    pendingReferences.removeSubrange(pendingCount...)
  }

  /// Runs `body` with triggers off. It is for writes that change only how a row is stored, which an
  /// app's own triggers should not see as edits.
  func withoutTriggers(_ body: () throws -> Void) rethrows {
    connection.setTriggers(enabled: false)
    defer { connection.setTriggers(enabled: reader.hasAppTriggers) }
    try body()
  }

  /// Throws if the row still holds the reference, and its target has not been stored since.
  private func check(_ reference: PendingReference) throws {
    let table: Table = reference.table
    let target: Table = try reader.target(of: reference.column, in: table)
    guard try !reader.hasRow(withID: reference.id, in: target),
      let values = try reader.values(ofRow: reference.row, in: table),
      table.targets(of: values, in: reference.column)
        .contains(reference.id)
    else { return }
    throw RosterError(
      .missingReference,
      """
      \(table.name).\(table.columns[reference.column].name) refers to the \(target.name) with id \
      \(reference.id.label), which is not stored. Save that first, or in the same write.
      """)
  }
}
