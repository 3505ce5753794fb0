import Foundation
import RosterSQLite

/// Tells other connections that a database is in use, with a lock that the app cannot release by
/// accident.
///
/// SQLite's own locks belong to the process. All of them are released when any code in the process
/// closes the file, as `Data(contentsOf:)` does. The next process to close the database would then
/// believe that it is the last user, and delete a write-ahead log that is still being written. This
/// lock belongs to one open descriptor, so it is not affected.
final class FileClaim {
  /// The bytes on which SQLite keeps a database's shared lock.
  private static let sharedBytes: Range<Int64> = 0x4000_0002..<0x4000_0200

  private let descriptor: Int32

  /// Opens the file, and locks nothing yet. Nil, with `errno` set, if it cannot be opened.
  init?(path: String, forWriting: Bool = false) {
    descriptor = open(path, (forWriting ? O_RDWR : O_RDONLY) | O_CLOEXEC)
    guard descriptor >= 0 else { return nil }
  }

  deinit {
    // A child process may have a copy of the descriptor, so closing it is not enough.
    roster_lock(descriptor, F_UNLCK, 0, 0)
    close(descriptor)
  }

  /// Whether the file's header says that it uses a write-ahead log: byte 18 is then 2. Nil if the
  /// file has no header yet.
  var usesWAL: Bool? {
    var writeVersion: UInt8 = 0
    return pread(descriptor, &writeVersion, 1, 18) == 1 ? writeVersion == 2 : nil
  }

  /// Takes a shared lock. Returns false if someone holds the database exclusively.
  func share() -> Bool { lock(F_RDLCK) }

  /// Takes an exclusive lock. Returns false if any other connection, in any process, has the
  /// database open.
  func takeAlone() -> Bool { lock(F_WRLCK) }

  /// Locks a byte that SQLite never uses, as a sign to others. Any number of claims may mark it.
  func mark(byte: Int64) { roster_lock(descriptor, F_RDLCK, byte, 1) }

  func unmark(byte: Int64) { roster_lock(descriptor, F_UNLCK, byte, 1) }

  func isMarkedByOthers(_ bytes: Range<Int64>) -> Bool {
    !bytes.isEmpty && roster_is_locked(descriptor, bytes.lowerBound, Int64(bytes.count)) != 0
  }

  /// Returns false only if trying again may help. On a file system without such locks it returns
  /// true, because there is nothing to wait for.
  private func lock(_ type: Int32) -> Bool {
    let bytes: Range<Int64> = FileClaim.sharedBytes
    let failure: Int32 = roster_lock(descriptor, type, bytes.lowerBound, Int64(bytes.count))
    return ![EAGAIN, EACCES, EINTR].contains(failure)
  }
}
