import Foundation
import RosterSQLite

// Guards against other code that moves, replaces or deletes a database's files.
extension Connection {
  /// The file system's record of the write-ahead log's file. Nil if there is no such file.
  var walStatus: stat? {
    var status = stat()
    guard let name = sqlite3_db_filename(handle, "main"), let wal = sqlite3_filename_wal(name)
    else { return nil }
    return stat(wal, &status) == 0 ? status : nil
  }

  /// Takes a `FileClaim`, which is held until the connection closes. Its lock is taken only if the
  /// database uses a write-ahead log. Throws if the log on disk belongs to another database.
  func claimFile() throws {
    guard frozenAt == nil else { return }
    claim = claim ?? FileClaim(path: path)
    guard let claim else {
      throw RosterError(
        .cannotOpen, "\(path) cannot be opened (\(String(cString: strerror(errno)))).")
    }
    // Look at the log before the header. Another process may be switching a new database to a
    // write-ahead log just now, and its log must not be compared with the header from before.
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
    // Read once before locking. The first read rolls back what a crash has left half done, and
    // SQLite can do that only while nobody else holds a lock on the file.
    _ = try integer("PRAGMA schema_version")
    guard claim.usesWAL == true else { return }
    guard keepTrying(claim.share) else { throw RosterError(busy: path) }
  }

  /// Throws if the database or its write-ahead log has been moved, replaced or deleted. SQLite
  /// would go on writing to the file that it has open, and the commit would be lost.
  func checkFilesAreInPlace() throws {
    var hasMoved: Int32 = 0
    sqlite3_file_control(handle, "main", SQLITE_FCNTL_HAS_MOVED, &hasMoved)
    let hasWALMoved: Bool = usesWAL && walStatus?.st_ino != walIdentity
    guard hasMoved != 0 || hasWALMoved else { return }
    throw RosterError(
      .cannotOpen,
      """
      \(path)\(hasMoved == 0 ? "-wal" : "") has been moved, replaced or deleted while it was open, so \
      a write would be lost. Put it back, or open the store again.
      """)
  }
}
