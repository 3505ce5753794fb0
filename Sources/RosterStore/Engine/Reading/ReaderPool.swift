import Dispatch

/// Whether a store takes calls.
enum StoreStatus {
  case open, suspended, closed

  /// What a call gets in this state, if it is refused.
  var error: RosterError? {
    switch self {
    case .open: nil
    case .suspended: RosterError(.suspended, "The controller is suspended. Call `resume()`.")
    case .closed: RosterError(.closed, "The controller has been closed.")
    }
  }
}

/// Lends each read a connection, and keeps a few between reads.
final class ReaderPool: Sendable {
  private let status: Locked<StoreStatus>
  private let connect: @Sendable () throws -> ReadContext
  private let canReuse: @Sendable (ReadContext) -> Bool
  private let idle: Locked<[ReadContext]> = .init([])
  private let activeReads: DispatchGroup = .init()

  init(
    status: Locked<StoreStatus>, connect: @escaping @Sendable () throws -> ReadContext,
    canReuse: @escaping @Sendable (ReadContext) -> Bool
  ) {
    self.status = status
    self.connect = connect
    self.canReuse = canReuse
  }

  /// Reads one committed state. If derived data is stale, `repair` gets one chance to mend it
  /// first.
  func read<T>(repair: () -> Void, _ body: (ReadContext) throws -> T) throws -> T {
    try withContext { context in
      let result: T? = try context.connection.transaction(writing: false) {
        try context.begin()
        return context.needsRepair ? nil : .some(try body(context))
      }
      if let result { return result }
      repair()
      return try context.connection.transaction(writing: false) {
        try context.begin()
        return try body(context)
      }
    }
  }

  /// Reads one committed state without looking for stale derived data, so it never waits for the
  /// writer. It is for reads that use no derived data, such as of rows by key.
  func peek<T>(_ body: (ReadContext) throws -> T) throws -> T {
    try withContext { context in
      try context.connection.transaction(writing: false) {
        try context.verify()
        return try body(context)
      }
    }
  }

  /// Keeps a connection that was opened elsewhere, for the next read.
  func adopt(_ context: ReadContext) { giveBack(enrolling(context)) }

  /// Closes the idle connections, and calls `done` when the running reads have closed theirs.
  /// Change the status first, so that no other read begins.
  func drain(thenOn queue: DispatchQueue, _ done: @escaping @Sendable () -> Void) {
    idle.withLock { $0 = [] }
    activeReads.notify(queue: queue, execute: done)
  }

  private func withContext<T>(_ body: (ReadContext) throws -> T) throws -> T {
    try status.withLock { status in
      if let error = status.error { throw error }
      activeReads.enter()
    }
    var context: ReadContext? = idle.withLock { $0.popLast() }
    defer {
      if let context { giveBack(context) }
      // A connection that is not kept must be closed before the read counts as ended.
      context = nil
      activeReads.leave()
    }
    if context.map(canReuse) == false { context = nil }
    let connected: ReadContext = try context ?? enrolling(connect())
    context = connected
    return try body(connected)
  }

  private func giveBack(_ context: ReadContext) {
    context.connection.shouldStop = nil
    status.withLock { status in
      guard status == .open, !context.connection.isInTransaction else { return }
      idle.withLock { if $0.count < 3 { $0.append(context) } }
    }
  }

  /// Has a connection's reads interrupted when the store is suspended. iOS gives an app
  /// only seconds to release its locks, so a suspension cannot wait for reads to finish.
  private func enrolling(_ context: ReadContext) -> ReadContext {
    context.pool = self
    context.connection.interruption = { [status] in
      status.withLock { $0 == .suspended ? $0.error : nil }
    }
    return context
  }
}
