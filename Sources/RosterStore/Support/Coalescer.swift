/// Lets one run of some work go at a time, and folds the requests made meanwhile into one more.
struct Coalescer: Sendable {
  private enum State { case idle, running, runningAndRequested }

  private let state: Locked<State> = .init(.idle)

  init() {}

  /// True if the caller is to start the work.
  func request() -> Bool {
    state.withLock { state in
      defer { state = state == .idle ? .running : .runningAndRequested }
      return state == .idle
    }
  }

  /// True if the caller is to start the work again.
  func finish() -> Bool {
    state.withLock { state in
      state = state == .runningAndRequested ? .running : .idle
      return state == .running
    }
  }
}
