import Foundation

/// A write that waits for a call to its own controller would wait for ever.
///
/// A call on the write's thread is refused at once. A task that the write started may only be meant
/// to follow it, so that is refused only if the write is still running after the usual wait.
extension Database {
  func refuseReentry() throws { if writer.isCurrent { throw reentry } }

  func outlastOrigin() async throws {
    let start: ContinuousClock.Instant = .now
    while try mustOutlastOrigin(since: start) {
      // Unlike `Task.sleep`, this still waits when the caller's task has been cancelled.
      let pause = Outcome<Void>()
      DispatchQueue.global().asyncAfter(deadline: .now() + .milliseconds(2)) { pause.finish {} }
      try await pause.value()
    }
  }

  func outlastOriginAndWait() throws {
    let start: ContinuousClock.Instant = .now
    while try mustOutlastOrigin(since: start) { usleep(2000) }
  }

  private func mustOutlastOrigin(since start: ContinuousClock.Instant) throws -> Bool {
    guard writer.isRunningOrigin else { return false }
    guard start.duration(to: .now) < .seconds(Limits.lockWait) else { throw reentry }
    return true
  }

  private var reentry: RosterError {
    RosterError(
      .misuse, "The controller was called from inside its own write. Use the write's transaction.")
  }
}
