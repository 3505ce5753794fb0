import Foundation
import RosterSQLite

extension RosterError {
  /// Names the cause of a failed call. It reads `errno`, so make it at once, on the same thread.
  init(status: Int32, handle: OpaquePointer?, path: String) {
    // `sqlite3_system_errno` is no use here: a failed COMMIT does not update it, so it may hold the
    // cause of an earlier failure.
    var number: Int32 = errno
    defer { errno = 0 }
    if status & 0xFF == SQLITE_CANTOPEN, number == ENOENT {
      number = RosterError.obstacleToFiles(beside: path) ?? number
    }
    let message = String(cString: sqlite3_errmsg(handle))
    let cause: String = number == 0 ? message : String(cString: strerror(number))
    let isOutOfRoom: Bool = [ENOSPC, EDQUOT, EFBIG].contains(number)
    // The low byte of an extended result code is the primary code.
    switch status & 0xFF {
    case SQLITE_IOERR where isOutOfRoom, SQLITE_CANTOPEN where isOutOfRoom, SQLITE_FULL:
      self.init(.diskFull, "There is no room to write \(path). Free some space and try again.")
    case SQLITE_BUSY, SQLITE_PROTOCOL: self.init(busy: path)
    case SQLITE_READONLY:
      self.init(.readOnly, "\(path) is read-only. Check its permissions and its folder's.")
    case SQLITE_CANTOPEN, SQLITE_PERM, SQLITE_AUTH:
      self.init(.cannotOpen, "\(path) cannot be opened (\(cause)).")
    // SQLite calls a failed read corruption, though the file may be whole.
    case SQLITE_CORRUPT where number == EIO, SQLITE_IOERR:
      self.init(.inputOutput, "Reading or writing \(path) failed (\(cause)). Try again later.")
    case SQLITE_CORRUPT: self.init(damaged: path)
    case SQLITE_NOTADB: self.init(.notAStore, "\(path) is not a database. Check the path.")
    case SQLITE_TOOBIG: self.init(.limitExceeded, "A row or a query is larger than SQLite allows.")
    case SQLITE_CONSTRAINT where message.hasPrefix("UNIQUE"):
      let names: Substring = message.drop { $0 != ":" }.dropFirst(2)
      self.init(.duplicate, "Duplicate: another row has the same \(names).")
    default: self.init(.sqlite, "SQLite refused a statement on \(path): \(message).")
    }
  }

  init(busy path: String) {
    self.init(
      .busy, "Another connection has kept \(path) locked for too long. Try again when it is done.")
  }

  init(damaged path: String) {
    self.init(.damaged, "\(path) is truncated or damaged. Restore it from a backup.")
  }

  /// The `errno` from trying to create a file beside `path`, or nil if that works.
  ///
  /// When SQLite cannot create a file, it tries to open it read-only. It then reports only that the
  /// file is missing, which hides the real cause.
  private static func obstacleToFiles(beside path: String) -> Int32? {
    var name: [CChar] = Array("\(path)-XXXXXX".utf8CString)
    let file: Int32 = mkstemp(&name)
    guard file >= 0 else { return errno }
    close(file)
    unlink(name)
    return nil
  }
}
