/// A first-come, first-served lock for async calls on the main actor.
///
/// A call holds its turn from `take` to `end`, even while it is suspended. Calls that pass
/// `sharing: true` also start in order, but may run at the same time as each other.
@MainActor final class Turns {
  private var waiting: [(shares: Bool, call: CheckedContinuation<Void, Never>)] = []
  private var runningCount: Int = 0
  private var isShared: Bool = false
  /// Whether a waiting call has been resumed but has not run yet. No new call may overtake it.
  private var isWaking: Bool = false

  func take(sharing shares: Bool = false) async {
    let mustWait: Bool = isWaking || !waiting.isEmpty || !admits(sharing: shares)
    if mustWait {
      await withCheckedContinuation { waiting.append((shares, $0)) }
      isWaking = false
    }
    runningCount += 1
    isShared = shares
    wakeNext()
  }

  /// Adds a call to the running shared turn, without waiting. The caller must already be inside
  /// that turn, and must call `end` once more.
  func join() { runningCount += 1 }

  func end() {
    runningCount -= 1
    wakeNext()
  }

  private func admits(sharing shares: Bool) -> Bool { runningCount == 0 || (shares && isShared) }

  private func wakeNext() {
    guard !isWaking, let next = waiting.first, admits(sharing: next.shares) else { return }
    isWaking = true
    waiting.removeFirst().call.resume()
  }
}
