import Foundation
import RosterStore

/// Lets one round run at a time on a store, among all processes. The system lets go of it for one
/// that dies. It has a file of its own, since closing the store's would drop SQLite's locks.
struct RoundLock {
  private let path: String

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
