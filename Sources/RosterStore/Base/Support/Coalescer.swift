/// Lets one run of some work go at a time, and folds the requests made meanwhile into one more.
struct Coalescer: Sendable {
  private enum RunState { case idle, running, runningAndRequested }

  private let state: Locked<RunState> = .init(.idle)

  init() {}

  /// Asks for a run. True if none is under way, so the caller is to start it.
  func request() -> Bool {
    state.withLock { state in
      defer { state = state == .idle ? .running : .runningAndRequested }
      return state == .idle
    }
  }

  /// Ends a run. True if another was asked for meanwhile, so the caller is to start it.
  func finish() -> Bool {
    state.withLock { state in
      state = state == .runningAndRequested ? .running : .idle
      return state == .running
    }
  }
}
