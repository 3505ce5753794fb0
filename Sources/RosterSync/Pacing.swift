/// When a synchronizer sends, and when it tries again.
struct Pacing {
  /// The least time from one send to the next. The first keystroke goes at once, and those after it
  /// are gathered.
  private static let sendInterval: Duration = .milliseconds(1500)

  /// When the writes that are waiting may be sent.
  private(set) var nextSend: ContinuousClock.Instant = .now
  private var failures: Int = 0
  private var earliestRetry: ContinuousClock.Instant = .now
  private var retries: Int = 0

  mutating func willSend() { nextSend = .now + Pacing.sendInterval }
  mutating func didSucceed() { failures = 0 }

  /// From a second up to a minute, and spread out so that devices do not return all at once. A
  /// server may ask for longer, up to a day.
  mutating func pause(after error: any Error) -> Duration {
    let own: Duration = .seconds(min(1 << min(failures, 6), 60)) * .random(in: 0.75...1)
    failures += 1
    return max(own, min((error as? SyncError)?.retryAfter ?? .zero, .seconds(86_400)))
  }

  /// Whether a round is to send what the server has refused: the next two do, and then one after a
  /// pause that doubles, from half a minute up to an hour.
  mutating func mayRetry(hasRefused: Bool) -> Bool {
    if !hasRefused { retries = 0 }
    guard hasRefused, retries < 2 || earliestRetry <= .now else { return false }
    earliestRetry = .now + .seconds(min(15 << min(retries, 8), 3600))
    retries += 1
    return true
  }
}
