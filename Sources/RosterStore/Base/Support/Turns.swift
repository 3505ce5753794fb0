/// Lets calls on the main actor run one at a time, in order, across their suspensions. Calls that
/// are willing to share a turn start in order too, and run side by side.
@MainActor final class Turns {
  private var waiting: [(shares: Bool, call: CheckedContinuation<Void, Never>)] = []
  private var runningCount: Int = 0
  private var isShared: Bool = false
  /// Whether a call has been woken and has yet to start, so that none may pass it.
  private var isWaking: Bool = false

  func take(sharing shares: Bool = false) async {
    if isWaking || !waiting.isEmpty || !admits(sharing: shares) {
      await withCheckedContinuation { waiting.append((shares, $0)) }
      isWaking = false
    }
    runningCount += 1
    isShared = shares
    wakeNext()
  }

  /// Takes a share in the shared turn that the caller is already inside of.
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
