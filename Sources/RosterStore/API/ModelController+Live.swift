extension ModelController {
  /// The result now, and again whenever a write to a model that it read changes it: a badge, a
  /// total, one row. A slow reader gets the latest value. The stream ends when the store closes.
  public func values<T: Equatable & Sendable>(
    _ read: @escaping @Sendable (StoreTransaction) throws -> T
  ) -> AsyncThrowingStream<T, any Error> {
    AsyncThrowingStream(bufferingPolicy: .bufferingNewest(1)) { continuation in
      let value = LiveValue<T>(controller: self, read: read, continuation: continuation)
      continuation.onTermination = { _ in value.end() }
      value.startFollowing()
      value.wake()
    }
  }

  /// The last entry in each model's log, for `ListVersion.isCurrent(at:)`.
  package func logHeads() async throws -> [String: Int64] {
    try await database.onReadingThread(of: database.catchUpQueue) { [database] in
      try database.read { try $0.heads(of: $0.tables.keys) }
    }
  }

  /// Whether two filters are known to take the same rows. One that runs Swift code is never known to.
  package func isSame<M>(_ one: Filter<M>?, _ other: Filter<M>?) -> Bool {
    guard let one, let other else { return one == nil && other == nil }
    let recorded: [RecordedFilter?] = [one, other].map { filter in
      try? RecordedFilter(filter.condition, on: database.catalog.model(M.self))
    }
    return recorded[0] != nil && recorded[0] == recorded[1]
  }

  /// Writes a move that a list has worked out.
  package func write<M>(_ move: RowMove<M>) async throws {
    try await writeOnce { transaction in
      try transaction.writing(M.self, manyRows: true) { writer, _ in try move.write(with: writer) }
    }
  }

  /// The engine of a live list in this store. It keeps the controller alive, as its versions do.
  package func liveList<M: Model>(
    rowErrorDidChange: @escaping @Sendable () -> Void,
    receive: @escaping @MainActor (LiveList<M>.Report) -> Void
  ) -> LiveList<M> {
    let store = StoreHandle(database: database, owner: self)
    return LiveList(store: store, rowErrorDidChange: rowErrorDidChange, receive: receive)
  }
}

/// Reads again after each commit to the tables that it read, one read at a time.
private final class LiveValue<T: Equatable & Sendable>: CommitFollower, @unchecked Sendable {
  let passes: Coalescer = .init()
  private let controller: ModelController
  private let read: @Sendable (StoreTransaction) throws -> T
  private let continuation: AsyncThrowingStream<T, any Error>.Continuation
  private let hasEnded: Locked<Bool> = .init(false)

  // Only the running pass touches these.
  private var last: T?
  private var heads: [String: Int64]?

  init(
    controller: ModelController, read: @escaping @Sendable (StoreTransaction) throws -> T,
    continuation: AsyncThrowingStream<T, any Error>.Continuation
  ) {
    self.controller = controller
    self.read = read
    self.continuation = continuation
  }

  var database: Database { controller.database }
  var nextQueue: ReaderQueue { database.readQueue }

  /// Stops following, and stops a read that is under way.
  func end() {
    hasEnded.exchange(true)
    stopFollowing()
  }

  func runPass() {
    defer { finishPass() }
    do {
      // The next read may touch other tables than the last.
      database.subscriptions.follow(nil, for: self)
      let shouldStop: () -> Bool = { [hasEnded] in hasEnded.current }
      try database.read(until: shouldStop) { context in
        if let heads, try context.heads(of: heads.keys) == heads { return }
        let value: T = try StoreTransaction.read(in: context, read)
        heads = try context.heads(of: context.tablesRead)
        if last != .some(value) { continuation.yield(value) }
        last = .some(value)
      }
      database.subscriptions.follow(heads.map { Set($0.keys) }, for: self)
    } catch let error as RosterError where error.code == .suspended {
      return
    } catch let error as RosterError where error.code == .closed && last != nil {
      continuation.finish()
    } catch {
      continuation.finish(throwing: error)
    }
  }
}
