extension ModelController {
  /// A stream of the closure's result: one value now, and another whenever a write changes the
  /// result. Use it for a badge, a total or one row.
  ///
  /// ```swift
  /// for try await count in models.values({ try $0.total(Product.self) }) {
  ///   showBadge(count)
  /// }
  /// ```
  ///
  /// The closure runs again after each write to a model that it has read. A slow loop skips to the
  /// latest value. The stream waits while the store is suspended, and ends when the store closes.
  ///
  /// - Throws: The loop throws what `read` would, and the stream then ends. It throws `closed` only
  ///   if the store closes before the first value.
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

  /// The head of each model's log, by the model's name, for `ListVersion.isCurrent(at:)`.
  package func logHeads() async throws -> [String: Int64] {
    try await database.onReadingThread(of: database.catchUpQueue) { [database] in
      try database.read { try $0.heads(of: $0.tables.keys) }
    }
  }

  /// Whether two filters are known to pass the same rows: they were written alike, or they come to
  /// the same tests of columns.
  package func isSame<M>(_ one: Filter<M>?, _ other: Filter<M>?) -> Bool {
    guard let one, let other else { return one == nil && other == nil }
    if one.condition.isSame(as: other.condition) { return true }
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

  /// Makes the engine of a live list in this store. The list and each of its versions keep the
  /// controller alive, so that the store stays open while their rows can be read.
  package func liveList<M: Model>(
    rowErrorDidChange: @escaping @Sendable () -> Void,
    receive: @escaping @MainActor (LiveList<M>.Report) -> Void
  ) -> LiveList<M> {
    let store = StoreHandle(database: database, owner: self)
    return LiveList(store: store, rowErrorDidChange: rowErrorDidChange, receive: receive)
  }
}

/// Feeds the stream of `values`. It runs the app's closure again after each commit to a table that
/// the closure has read, one pass at a time.
private final class LiveValue<T: Equatable & Sendable>: CommitFollower, @unchecked Sendable {
  let passes: Coalescer = .init()
  private let controller: ModelController
  private let read: @Sendable (StoreTransaction) throws -> T
  private let continuation: AsyncThrowingStream<T, any Error>.Continuation
  private let hasEnded: Locked<Bool> = .init(false)

  // Only the running pass touches these, so they need no lock.
  private var last: T?
  /// The head of each table that the closure last read. Nil before the first read.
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
      // This read may touch other tables than the last did, so follow them all until it has ended.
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
      // Resuming the store starts another pass.
      return
    } catch let error as RosterError where error.code == .closed && last != nil {
      continuation.finish()
    } catch {
      continuation.finish(throwing: error)
    }
  }
}
