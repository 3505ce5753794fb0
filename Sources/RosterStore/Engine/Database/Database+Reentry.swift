import Foundation

/// Prevents the deadlock of a write that waits for a call to its own controller.
///
/// A call on the write's own thread is refused at once. A call from a task that the write started
/// may be harmless, since the write need not be waiting for that task. So it waits for the write to
/// end, and is refused only if the write is still running after `lockWait`.
extension Database {
  func refuseReentry() throws { if writer.isCurrent { throw reentry } }

  /// Waits for the end of the write that started the caller's task, if that is still running.
  func outlastOrigin() async throws {
    guard try await awaitSuccess(for: file.lockWait, { !writer.isRunningOrigin }) else {
      throw reentry
    }
  }

  func outlastOriginAndWait() throws {
    guard keepTrying(for: file.lockWait, { !writer.isRunningOrigin }) else { throw reentry }
  }

  private var reentry: RosterError {
    RosterError(
      .misuse, "The controller was called from inside its own write. Use the write's transaction.")
  }
}
