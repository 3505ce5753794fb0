import Foundation
import RosterSQLite

// What can happen to a database's files behind its back.
extension Connection {
  /// The write-ahead log's file, if there is one.
  var walStatus: stat? {
    var status = stat()
    guard let name = sqlite3_db_filename(handle, "main"), let wal = sqlite3_filename_wal(name)
    else { return nil }
    return stat(wal, &status) == 0 ? status : nil
  }

  /// Holds a `FileClaim` until the connection closes, if the database has a write-ahead log.
  func claimFile() throws {
    guard frozenAt == nil else { return }
    claim = claim ?? FileClaim(path: path)
    guard let claim else {
      throw RosterError(
        .cannotOpen, "\(path) cannot be opened (\(String(cString: strerror(errno)))).")
    }
    // The log comes first, as another process may be giving a new database one just now.
    let hasLog: Bool = walStatus?.st_size ?? 0 > 0
    if hasLog, claim.usesWAL == false {
      throw RosterError(
        .damaged,
        """
        A backup has been copied over \(path), and \(path)-wal still holds writes to the file that \
        was there before. To keep the backup, delete the -wal and -shm files. `restore(from:)` has \
        no such trouble.
        """)
    }
    // A read rolls back what a crash has left half done, and for that SQLite needs the file to itself.
    _ = try integer("PRAGMA schema_version")
    guard claim.usesWAL == true else { return }
    guard keepTrying(claim.share) else { throw RosterError(busy: path) }
  }

  /// Throws if a commit would go to a file that no name leads to any more.
  func checkFilesAreInPlace() throws {
    var hasMoved: Int32 = 0
    sqlite3_file_control(handle, "main", SQLITE_FCNTL_HAS_MOVED, &hasMoved)
    guard hasMoved != 0 || (usesWAL && walStatus?.st_ino != walIdentity) else { return }
    throw RosterError(
      .cannotOpen,
      """
      \(path)\(hasMoved == 0 ? "-wal" : "") has been moved, replaced or deleted while it was open, so \
      a write would be lost. Put it back, or open the store again.
      """)
  }
}
