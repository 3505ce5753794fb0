/// The controller's calls without `async`, for use inside `read` or `write`. It is valid only until
/// that closure returns.
///
/// A call that throws changes nothing, so the closure may catch the error and go on. After a
/// failure of storage, such as a full disk, the whole write fails even if the closure catches it.
public final class StoreTransaction {
  /// Nil once the closure has returned.
  private var reader: ReadContext?
  /// Nil inside `read`.
  private var writer: WriteContext?
  /// Whether any call that fails ends the whole write, as in `writeOnce`. The transaction is then
  /// rolled back, so calls need no savepoints.
  private let isOneCall: Bool

  private init(reader: ReadContext, writer: WriteContext?, isOneCall: Bool) {
    self.reader = reader
    self.writer = writer
    self.isOneCall = isOneCall
  }

  static func read<T>(in reader: ReadContext, _ body: (StoreTransaction) throws -> T) rethrows -> T
  { try StoreTransaction(reader: reader, writer: nil, isOneCall: false).lend(to: body) }

  static func write<T>(
    in writer: WriteContext, isOneCall: Bool = false, _ body: (StoreTransaction) throws -> T
  ) rethrows -> T {
    try StoreTransaction(reader: writer.reader, writer: writer, isOneCall: isOneCall).lend(to: body)
  }

  func context() throws -> ReadContext {
    guard let reader else {
      throw RosterError(.misuse, "This transaction has ended. Use it only inside its closure.")
    }
    return reader
  }

  /// Runs one call on a model's table. Inside a write, a failure of storage is remembered, and
  /// every later call and the commit throw it again.
  func reading<T>(_ type: any Model.Type, _ body: (ModelQuery) throws -> T) throws -> T {
    let reader: ReadContext = try context()
    if let failure = writer?.failure ?? reader.connection.interruption?() { throw failure }
    try reader.connection.checkForStop()
    do {
      // Bring summaries up to date with the writes so far, so that this call sees them.
      try writer?.writePending()
      return try body(ModelQuery(model: reader.catalog.model(type), context: reader))
    } catch let error as RosterError {
      guard let writer else { throw error }
      let didRollBack: Bool = !reader.connection.isInTransaction
      let isStorageFailure: Bool =
        [.diskFull, .inputOutput, .damaged, .readOnly].contains(error.code)
      if didRollBack || isStorageFailure {
        writer.failure = writer.failure ?? error
      }
      // SQLite has ended the transaction. If an app's closure catches this error, the call around
      // it goes on writing, and each statement would commit by itself. A new transaction holds
      // those statements until it is rolled back.
      if didRollBack { try? reader.connection.run("BEGIN") }
      throw writer.failure ?? error
    }
  }

  /// Runs one call that writes. Pass `manyRows` if it may throw after it has written something: it
  /// then runs in a savepoint, so that a failed call changes nothing.
  func writing<T>(
    _ type: any Model.Type, manyRows: Bool = false, _ body: (WriteContext, ModelTable) throws -> T
  ) throws -> T {
    try reading(type) { query in
      guard let writer else {
        throw RosterError(
          .misuse, "\(type.modelName) cannot be written inside `read`. Use `write`.")
      }
      guard manyRows, !isOneCall else { return try body(writer, query.model) }
      return try writer.withSavepoint { try body(writer, query.model) }
    }
  }

  /// Runs `body`, and then ends this object's access to the store, in case `body` has kept it.
  private func lend<T>(to body: (StoreTransaction) throws -> T) rethrows -> T {
    reader?.refusesUnreadableRows = true
    defer {
      reader?.refusesUnreadableRows = false
      reader = nil
      writer = nil
    }
    return try body(self)
  }
}
