/// The result of work on another thread, for one task to await.
///
/// A plain continuation is not enough. If a function only returns or throws after its `await`,
/// Swift 6.3.1's optimizer drops the hop back to the caller's actor. Here the result is taken from
/// behind a lock after the `await`, and that work keeps the hop. So all waiting for another thread
/// goes through this type.
final class Handover<Value: Sendable>: Sendable {
  private struct Mailbox {
    var result: Result<Value, any Error>?
    var waiter: CheckedContinuation<Void, Never>?
  }

  private let state: Locked<Mailbox> = .init(Mailbox())

  /// Runs `work`, and hands over what it returns or throws. Call it once.
  func finish(with work: () throws -> Value) {
    let result = Result<Value, any Error>(catching: work)
    state.withLock { state in
      state.result = result
      return state.waiter.take()
    }?.resume()
  }

  /// Waits for `finish`, even if the task is cancelled.
  func value(isolation: isolated (any Actor)? = #isolation, onCancel: @Sendable () -> Void = {})
    async throws -> Value
  {
    await withTaskCancellationHandler(
      operation: {
        await withCheckedContinuation(isolation: isolation) { waiter in
          let isFinished: Bool = state.withLock { state in
            if state.result == nil { state.waiter = waiter }
            return state.result != nil
          }
          if isFinished { waiter.resume() }
        }
      }, onCancel: onCancel)
    return try (state.withLock { $0.result.take() } ?? .failure(CancellationError())).get()
  }
}
