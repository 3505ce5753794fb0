import Foundation

/// An open store: one writer, a pool of readers, and those who follow its commits.
final class Database: Sendable {
  let file: StoreFile
  let writer: Writer
  let readers: ReaderPool
  /// For an app's own reads, for lists that run a query, and for lists that take in a write. Each
  /// has threads of its own, so that the quick work never waits in line behind the slow.
  let readQueue: ReaderQueue = .init()
  let loadQueue: ReaderQueue = .init()
  let catchUpQueue: ReaderQueue = .init()
  let subscriptions: Subscriptions = .init()
  let regionWatcher: RegionWatcher
  private let isTemporary: Bool
  private let status: Locked<StoreStatus> = .init(.open)

  init(_ location: StoreLocation, catalog: Catalog, upgrader: any StoreUpgrader) throws {
    let url: URL = try catalog.onlyReads ? location.url() : location.prepare()
    let file = StoreFile(url: url, catalog: catalog, upgrader: upgrader)
    self.file = file
    regionWatcher = RegionWatcher { [subscriptions] in subscriptions.wake() }
    isTemporary = location.isTemporary
    writer = Writer(file: file, subscriptions: subscriptions)
    readers = ReaderPool(status: status, connect: file.connect, canReuse: file.canReuse)
    try writer.queue.sync(execute: writer.open)
  }

  deinit { removeIfTemporary() }

  var catalog: Catalog { file.catalog }
  var isOpen: Bool { status.current == .open }

  // MARK: Reading

  /// Runs work that may block, away from Swift's own threads.
  func onReadingThread<T: Sendable>(
    of queue: ReaderQueue? = nil, _ work: @escaping @Sendable () throws -> T
  ) async throws -> T {
    let outcome = Handover<T>()
    (queue ?? readQueue).run { outcome.finish(with: work) }
    return try await outcome.value()
  }

  /// Reads one committed state on such a thread. Cancelling the task stops it.
  func readUntilCancelled<T: Sendable>(_ body: @escaping @Sendable (ReadContext) throws -> T)
    async throws -> T
  {
    try Task.checkCancellation()
    let (outcome, isCancelled) = (Handover<T>(), Locked<Bool>(false))
    // Whoever takes it finishes it: the thread, or else the cancellation of a read that still waits.
    let unclaimed = Locked<Handover<T>?>(outcome)
    readQueue.run { [self] in
      unclaimed.exchange(nil)?.finish { try read(until: { isCancelled.current }, body) }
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
    return try readers.read(repair: awaitRepair, body)
  }

  /// Waits for an empty write, since every write begins with repairs. If that fails, is slow, or an
  /// outside writer is quicker, a query derives what it needs itself.
  private func awaitRepair() {
    let done = DispatchSemaphore(value: 0)
    writer.queue.async(qos: .userInitiated) { [self] in
      if isOpen { try? writer.write(lockWait: 0.05) { _ in } }
      done.signal()
    }
    _ = done.wait(timeout: .now() + file.lockWait)
  }

  // MARK: Writing

  /// Queues the work before it first suspends, so writes keep the order in which they were asked.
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

  func writeAndWait<T>(_ body: (WriteContext) throws -> T) throws -> T {
    try refuseReentry()
    if writer.isRunningOrigin { try outlastOriginAndWait() }
    let followers: [any WriteFollower] = Writer.followers.get()
    return try writer.queue.sync {
      if let error = status.current.error { throw error }
      return try writer.write(followers: followers, body)
    }
  }

  /// Has the writer look for other connections' commits, for as long as anyone follows them, and tell
  /// those connections where the lists are.
  func updatePolling() {
    writer.queue.async { [writer, status, subscriptions] in
      writer.setPolling(status.current == .open && !subscriptions.isEmpty)
    }
  }

  // MARK: Closing

  /// Calls `done` when earlier writes and running reads have ended, and no connection is left.
  func stop(forGood: Bool, done: @escaping @Sendable () -> Void) {
    status.withLock { if $0 != .closed { $0 = forGood ? .closed : .suspended } }
    readers.drain(thenOn: writer.queue) { [self] in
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

  /// Only once no connection is left: Apple's SQLite reports a file that goes while it is open.
  private func removeIfTemporary() {
    if isTemporary { try? FileManager.default.removeItem(at: file.url.deletingLastPathComponent()) }
  }
}

/// A database, and the object that closes it when it is released. Holding this keeps it open.
struct StoreHandle: Sendable {
  let database: Database
  let owner: any AnyObject & Sendable
}
