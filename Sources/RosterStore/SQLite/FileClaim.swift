import Foundation
import RosterSQLite

/// Tells other connections that a database is in use, in a way that the app cannot undo by accident.
///
/// SQLite's own locks belong to the process, and all go when any code in it closes the file, as
/// `Data(contentsOf:)` does. The next process to close the database would then take itself for the
/// last, and delete a write-ahead log that is still being written. This lock stays.
final class FileClaim {
  private let descriptor: Int32

  /// Opens the file, and locks nothing yet. Nil, with `errno` set, if it cannot be opened.
  init?(path: String, forWriting: Bool = false) {
    descriptor = open(path, (forWriting ? O_RDWR : O_RDONLY) | O_CLOEXEC)
    guard descriptor >= 0 else { return nil }
  }

  deinit {
    // A child process may have a copy of the descriptor, so closing it is not enough.
    roster_lock_shared_range(descriptor, F_UNLCK)
    close(descriptor)
  }

  /// What the file's header says. Nil while it has none.
  var usesWAL: Bool? {
    var writeVersion: UInt8 = 0
    return pread(descriptor, &writeVersion, 1, 18) == 1 ? writeVersion == 2 : nil
  }

  /// False while someone has the database to themselves.
  func share() -> Bool { lock(F_RDLCK) }

  /// False while any other connection, of any process, has the database open.
  func takeAlone() -> Bool { lock(F_WRLCK) }

  /// Where the file system has no such locks, there is nothing to wait for.
  private func lock(_ type: Int32) -> Bool {
    ![EAGAIN, EACCES, EINTR].contains(roster_lock_shared_range(descriptor, type))
  }
}
