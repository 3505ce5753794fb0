import Foundation

/// An open store: one writer, a pool of readers, and those who follow its commits.
package final class Database: Sendable {
  private enum Status { case open, suspended, closed }

  private struct State {
    var status: Status = .open
    var idle: [Session] = []
  }

  package let subscriptions: Subscriptions = Subscriptions()
  let file: StoreFile
  private let isTemporary: Bool
  let writer: Writer
  private let lanes: Lanes = Lanes()
  private let state: Locked<State> = Locked(State())
  private let activeReads: DispatchGroup = DispatchGroup()

  init(
    _ location: StoreLocation, models: [any Model.Type], migrations: [Migration],
    durability: Durability
  ) throws {
    let catalog: Catalog = try Catalog(models: models, migrationNames: migrations.map(\.name))
    file = StoreFile(url: try location.prepare(), catalog: catalog, durability: durability)
    isTemporary = location.isTemporary
    writer = Writer(file: file, subscriptions: subscriptions)
    try writer.open(migrations: migrations)
  }

  deinit { removeIfTemporary() }

  package var catalog: Catalog { file.catalog }
  package var isOpen: Bool { state.withLock { $0.status == .open } }

  // MARK: Reading

  /// Runs `job` on one of the reading threads.
  package func schedule(_ job: @escaping @Sendable () -> Void) { lanes.run(job) }

  /// Reads one committed state, on the calling thread, once its keys are repaired.
  package func read<T>(_ body: (Session) throws -> T) throws -> T {
    try refuseReentry()
    return try withSession { session in
      let result: T? = try session.connection.transaction(writing: false) {
        try session.begin()
        return session.needsRepair ? nil : .some(try body(session))
      }
      if let result { return result }
      awaitRepair()
      return try session.connection.transaction(writing: false) {
        try session.begin()
        return try body(session)
      }
    }
  }

  /// Reads rows by key. That takes no derived value, so it never waits for the writer.
  package func peek<T>(_ body: (Session) throws -> T) throws -> T {
    try withSession { session in
      try session.connection.transaction(writing: false) {
        try session.verify()
        return try body(session)
      }
    }
  }

  /// If it fails, is slow, or an outside writer is quicker, the query derives the keys itself.
  private func awaitRepair() {
    let done: DispatchSemaphore = DispatchSemaphore(value: 0)
    writer.queue.async { [self] in
      if isOpen { try? writer.write(lockWait: 0.05) { _ in } }
      done.signal()
    }
    _ = done.wait(timeout: .now() + Limits.lockWait)
  }

  private func withSession<T>(_ body: (Session) throws -> T) throws -> T {
    var session: Session? = try state.withLock { state in
      try check(state.status)
      activeReads.enter()
      return state.idle.popLast()
    }
    defer {
      session?.connection.shouldStop = nil
      state.withLock { state in
        guard let session, !session.connection.isInTransaction else { return }
        if state.status == .open, state.idle.count < 3 { state.idle.append(session) }
      }
      session = nil
      activeReads.leave()
    }
    if session.map(file.canReuse) == false { session = nil }
    let connected: Session = try session ?? connectReader()
    session = connected
    return try body(connected)
  }

  /// iOS gives an app only seconds to let go of its locks, so a suspension does not wait for reads.
  private func connectReader() throws -> Session {
    let session: Session = try file.connect()
    session.pool = self
    session.connection.interruption = { [state] in
      state.withLock { $0.status == .suspended } ? .suspended : nil
    }
    return session
  }

  // MARK: Writing

  /// Queues the write before it first suspends, so writes keep the order in which they were asked.
  func write<T: Sendable>(_ body: @escaping @Sendable (Session) throws -> T) async throws -> T {
    if writer.isRunningOrigin { try await outlastOrigin() }
    return try await withCheckedThrowingContinuation { continuation in
      do {
        try state.withLock { [writer] state in
          try check(state.status)
          writer.queue.async { continuation.resume(with: Result { try writer.write(body) }) }
        }
      } catch {
        continuation.resume(throwing: error)
      }
    }
  }

  func writeAndWait<T>(_ body: (Session) throws -> T) throws -> T {
    try refuseReentry()
    if writer.isRunningOrigin { try outlastOriginAndWait() }
    return try writer.queue.sync {
      try check(state.withLock { $0.status })
      return try writer.write(body)
    }
  }

  // MARK: Following

  /// Calls `wake` after commits, and when the store closes or resumes, until `unsubscribe`.
  package func subscribe(_ owner: AnyObject, wake: @escaping @Sendable () -> Void) {
    subscriptions.add(owner, wake: wake)
    updatePolling()
  }

  package func unsubscribe(_ owner: AnyObject) {
    subscriptions.remove(owner)
    updatePolling()
  }

  private func updatePolling() {
    writer.queue.async { [writer, state, subscriptions] in
      writer.setPolling(state.withLock { $0.status == .open } && !subscriptions.isEmpty)
    }
  }

  // MARK: Closing

  /// Calls `done` when earlier writes and running reads have ended, and no connection is left.
  func stop(forGood: Bool, done: @escaping @Sendable () -> Void) {
    state.withLock { state in
      if state.status != .closed { state.status = forGood ? .closed : .suspended }
      state.idle = []
    }
    activeReads.notify(queue: writer.queue) { [self] in
      if !isOpen { writer.disconnect() }
      if forGood {
        removeIfTemporary()
        subscriptions.wake()
      }
      done()
    }
  }

  func resume() {
    state.withLock { if $0.status == .suspended { $0.status = .open } }
    updatePolling()
    subscriptions.wake()
  }

  func removeIfTemporary() {
    if isTemporary { try? FileManager.default.removeItem(at: file.url.deletingLastPathComponent()) }
  }

  private func check(_ status: Status) throws {
    switch status {
    case .open: return
    case .suspended: throw RosterError.suspended
    case .closed: throw RosterError(.closed, "The controller has been closed.")
    }
  }
}

extension RosterError {
  fileprivate static var suspended: RosterError {
    RosterError(.suspended, "The controller is suspended. Call `resume()`.")
  }
}
