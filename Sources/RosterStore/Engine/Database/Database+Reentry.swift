import Foundation

/// A write that waits for a call to its own controller would wait for ever.
///
/// A call on the write's thread is refused at once. A task that the write started may only be meant
/// to follow it, so that is refused only if the write is still running after the usual wait.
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
