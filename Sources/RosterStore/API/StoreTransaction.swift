/// The controller's calls without `async`, inside `read` or `write`. Valid only in that closure.
///
/// A call that throws changes nothing, so the closure may catch the error and go on.
public final class StoreTransaction {
  /// Nil once the closure has returned.
  private var reader: ReadContext?
  /// Nil inside `read`.
  private var writer: WriteContext?
  /// Whether the write is one call, whose failure ends it, so that it needs no savepoint.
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

  /// Runs one call on a model's table. In a write, a storage failure dooms the whole transaction.
  func reading<T>(_ type: any Model.Type, _ body: (ModelQuery) throws -> T) throws -> T {
    let reader: ReadContext = try context()
    if let failure = writer?.failure ?? reader.connection.interruption?() { throw failure }
    try reader.connection.checkForStop()
    do {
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
      // An outer call whose closure catches this error goes on, and must not commit by itself.
      if didRollBack { try? reader.connection.run("BEGIN") }
      throw writer.failure ?? error
    }
  }

  /// Runs one call that writes. `manyRows` says that it may throw after it has written something.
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
