import Foundation

/// An open store: one writer, a pool of readers, and those who follow its commits.
final class Database: Sendable {
  let file: StoreFile
  let writer: Writer
  let readers: ReaderPool
  /// The threads for an app's own reads, for lists that run a query, and for lists that catch up
  /// with a write. They are separate so that quick work never waits behind slow work.
  let readQueue: ReaderQueue = .init()
  let loadQueue: ReaderQueue = .init()
  let catchUpQueue: ReaderQueue = .init()
  let subscriptions: Subscriptions = .init()
  let regionWatcher: RegionWatcher
  /// Each is called as the store is suspended or closed, to end some longer work that uses it.
  let stopHandlers: Locked<[UUID: @Sendable () -> Void]> = .init([:])
  private let isTemporary: Bool
  private let status: Locked<StoreStatus> = .init(.open)
  private let isPollingUpdateDue: Locked<Bool> = .init(false)

  init(_ location: StoreLocation, catalog: Catalog, upgrader: any StoreUpgrader) throws {
    // No store is made for models that cannot be stored.
    if try !FileManager.default.fileExists(atPath: location.url().path) {
      try catalog.examineModels()
    }
    let url: URL = try catalog.onlyReads ? location.url() : location.prepare()
    let file = StoreFile(url: url, catalog: catalog, upgrader: upgrader)
    self.file = file
    regionWatcher = RegionWatcher { [subscriptions] in subscriptions.wake() }
    isTemporary = location.isTemporary
    writer = Writer(file: file, subscriptions: subscriptions)
    readers = ReaderPool(status: status, connect: file.connect, canReuse: file.canReuse)
    // A failure loses nothing, and the work is still due when the writer is next idle.
    writer.housekeeper?.tidy = { [weak self] in if let self { try? await $0.tidy(self) } }
    try writer.queue.sync { try writer.open(givingWayTo: readers) }
  }

  deinit { removeIfTemporary() }

  var catalog: Catalog { file.catalog }
  var isOpen: Bool { status.current == .open }

  func checkOpen() throws { if let error = status.current.error { throw error } }

  // MARK: Reading

  /// Runs work that may block on one of the reading threads, so that it does not hold up Swift's
  /// cooperative pool.
  func onReadingThread<T: Sendable>(
    of queue: ReaderQueue? = nil, _ work: @escaping @Sendable () throws -> T
  ) async throws -> T {
    let outcome = Handover<T>()
    (queue ?? readQueue).run { outcome.finish(with: work) }
    return try await outcome.value()
  }

  /// Reads one committed state on a reading thread. Cancelling the task stops the read. The task
  /// waits until `body` has returned, unless the read `isAbandonable`.
  func readUntilCancelled<T: Sendable>(
    isAbandonable: Bool = false, _ body: @escaping @Sendable (ReadContext) throws -> T
  ) async throws -> T {
    try Task.checkCancellation()
    let outcome = Handover<T>()
    let isCancelled = Locked<Bool>(false)
    // The outcome must be finished exactly once, by whoever takes it from here first: the reading
    // thread, or the cancellation handler.
    let unclaimed = Locked<Handover<T>?>(outcome)
    readQueue.run { [self] in
      let claimed: Handover<T>? = isAbandonable ? nil : unclaimed.exchange(nil)
      guard claimed != nil || unclaimed.current != nil else { return }
      let result = Result<T, any Error> { try read(until: { isCancelled.current }, body) }
      (claimed ?? unclaimed.exchange(nil))?.finish(with: result.get)
    }
    return try await outcome.value {
      isCancelled.exchange(true)
      unclaimed.exchange(nil)?.finish { throw CancellationError() }
    }
  }

  /// Like `read`, but throws a `CancellationError` soon after `shouldStop` turns true.
  func read<T>(until shouldStop: @escaping () -> Bool, _ body: (ReadContext) throws -> T) throws
    -> T
  {
    try read { context in
      context.connection.shouldStop = shouldStop
      defer { context.connection.shouldStop = nil }
      return try body(context)
    }
  }

  /// Reads one committed state, on the calling thread, once its derived data is repaired.
  func read<T>(_ body: (ReadContext) throws -> T) throws -> T {
    try refuseReentry()
    guard catalog.trustedVersion != nil else { return try readers.read(repair: awaitRepair, body) }
    // The read may be a model's first use. If that shows that the model declares something else than
    // the file has, the file is upgraded and the read is made again.
    let listing: Int = catalog.listingNumber
    let result = Result<T, any Error> { try readers.read(repair: awaitRepair, body) }
    guard catalog.isMistaken || catalog.listingNumber != listing else { return try result.get() }
    try writer.queue.sync { if isOpen { try writer.finishOpening() } }
    return try readers.read(repair: awaitRepair, body)
  }

  /// Has the writer repair the file, by waiting for an empty write: every write begins with repair.
  /// If that fails or takes too long, or an outside writer writes again first, the query derives
  /// what it needs by itself.
  private func awaitRepair() {
    let done = DispatchSemaphore(value: 0)
    writer.queue.async(qos: .userInitiated) { [self] in
      if isOpen { try? writer.write(lockWait: 0.05) { _ in } }
      done.signal()
    }
    _ = done.wait(timeout: .now() + file.lockWait)
  }

  // MARK: Writing

  /// Runs `work` on the writer's queue. The work is queued before this first suspends, so writes
  /// run in the order of the calls. The exception is a task that a running write has started, which
  /// first waits for that write to end.
  func onWriter<T: Sendable>(_ work: @escaping @Sendable (Writer) throws -> T) async throws -> T {
    if writer.isRunningOrigin { try await outlastOrigin() }
    let outcome = Handover<T>()
    // Under the lock, so that a `stop` comes either before the check or after the write.
    try status.withLock { [writer] status in
      if let error = status.error { throw error }
      writer.queue.async(qos: .userInitiated) { outcome.finish { try work(writer) } }
    }
    return try await outcome.value()
  }

  /// Runs a write, and blocks the calling thread until it has ended.
  func writeAndWait<T>(_ body: (WriteContext) throws -> T) throws -> T {
    try refuseReentry()
    if writer.isRunningOrigin { try outlastOriginAndWait() }
    let followers: [any WriteFollower] = Writer.followers.get()
    return try writer.queue.sync {
      if let error = status.current.error { throw error }
      return try writer.write(followers: followers, body)
    }
  }

  /// Has the writer poll for other connections' commits while the store is open and has
  /// subscribers, and publish the lists' cursors. Call it when either condition may have changed.
  func updatePolling() {
    // An update looks at every list, so a thousand lists that open at once must not ask for one each.
    guard !isPollingUpdateDue.exchange(true) else { return }
    writer.queue.async { [writer, status, subscriptions, isPollingUpdateDue] in
      isPollingUpdateDue.exchange(false)
      writer.setPolling(status.current == .open && !subscriptions.isEmpty)
    }
  }

  // MARK: Closing

  /// Closes the store, or suspends it if `forGood` is false. Calls `done` when earlier writes and
  /// running reads have ended, and no connection is left.
  func stop(forGood: Bool, done: @escaping @Sendable () -> Void) {
    status.withLock { if $0 != .closed { $0 = forGood ? .closed : .suspended } }
    for handler in stopHandlers.current.values { handler() }
    readers.drain(thenOn: writer.queue) { [self] in
      // `resume` may have been called while the reads were ending.
      if !isOpen { writer.disconnect(forGood: forGood) }
      if forGood {
        removeIfTemporary()
        subscriptions.wake()
      }
      done()
    }
  }

  func resume() {
    status.withLock { if $0 == .suspended { $0 = .open } }
    updatePolling()
    subscriptions.wake()
  }

  /// Call this only when no connection is left. Apple's SQLite reports a database that is deleted
  /// while it is open.
  private func removeIfTemporary() {
    if isTemporary { try? FileManager.default.removeItem(at: file.url.deletingLastPathComponent()) }
  }
}

/// A database, and the object that closes it when it is released. Holding this keeps it open.
struct StoreHandle: Sendable {
  let database: Database
  let owner: any AnyObject & Sendable
}
