import Foundation
import RosterStore

/// Lets only one sync round run at a time on a store, across all processes.
///
/// The system releases the lock if its process dies. It is on a file of its own, because closing a
/// descriptor of the store's file would drop SQLite's locks on that.
struct RoundLock {
  let path: String

  init(for store: URL) { path = store.path + "-sync" }

  func holding(_ body: @Sendable () async throws -> Void) async throws {
    let descriptor: Int32 = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0o666)
    guard descriptor >= 0 else {
      throw RosterError(
        .cannotOpen, "\(path) cannot be made (\(String(cString: strerror(errno)))).")
    }
    // A child process may have a copy of the descriptor, so closing it is not enough.
    defer {
      flock(descriptor, LOCK_UN)
      close(descriptor)
    }
    try await awaitSuccess {
      if flock(descriptor, LOCK_EX | LOCK_NB) == 0 { return true }
      // Where the file system has no such locks, there is nothing to wait for.
      guard errno == EWOULDBLOCK || errno == EINTR else { return true }
      try Task.checkCancellation()
      return false
    }
    try await body()
  }
}
