import Foundation
import RosterStore

/// Lets only one sync round run at a time on a store, across all processes.
///
/// The system releases the lock if its process dies. It is on a file of its own, because closing a
/// descriptor of the store's file would drop SQLite's locks on that.
struct RoundLock {
  let path: String
  private let controller: ModelController

  init(for controller: ModelController) {
    self.controller = controller
    path = controller.fileURL.path + "-sync"
  }

  /// Runs `body` under the lock. Suspending or closing the store lets go of the lock at once, since
  /// iOS would end an app that is suspended with it, and cancels `body`.
  func holding(_ body: @escaping @Sendable () async throws -> Void) async throws {
    let hold = Locked<Hold>(Hold())
    let release: @Sendable () -> Void = { hold.withLock { $0.release() } }
    defer { release() }
    try await controller.running(untilStopped: release) {
      let work = Task {
        try await awaitSuccess {
          try Task.checkCancellation()
          return try hold.withLock { try $0.take(path) }
        }
        try await body()
      }
      hold.withLock { $0.work = work }
      do {
        try await withTaskCancellationHandler {
          try await work.value
        } onCancel: {
          work.cancel()
        }
      } catch  where hold.current.isReleased && !Task.isCancelled {
        try controller.checkOpen()
        throw RosterError(.suspended, "The store was suspended during a sync.")
      }
    }
  }
}

/// One round's hold on the lock.
private struct Hold {
  var work: Task<Void, any Error>?
  private(set) var isReleased: Bool = false
  private var descriptor: Int32 = -1

  /// False if another round has the lock.
  mutating func take(_ path: String) throws -> Bool {
    guard !isReleased else { throw CancellationError() }
    if descriptor < 0 { descriptor = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0o666) }
    guard descriptor >= 0 else {
      throw RosterError(
        .cannotOpen, "\(path) cannot be made (\(String(cString: strerror(errno)))).")
    }
    // Where the file system has no such locks, there is nothing to wait for.
    return flock(descriptor, LOCK_EX | LOCK_NB) == 0 || (errno != EWOULDBLOCK && errno != EINTR)
  }

  mutating func release() {
    guard !isReleased else { return }
    isReleased = true
    work?.cancel()
    guard descriptor >= 0 else { return }
    // A child process may have a copy of the descriptor, so closing it is not enough.
    flock(descriptor, LOCK_UN)
    close(descriptor)
  }
}
