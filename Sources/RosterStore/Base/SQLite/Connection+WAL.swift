import Foundation
import RosterSQLite

/// Up to 3.51.2, SQLite loses commits if a writer starts the write-ahead log again while another
/// connection checkpoints it. So here a writer also holds the checkpoint lock, and a checkpoint also
/// holds the write lock. Each is then safe even if the other side is not Roster.
extension Connection {
  /// The slots are those of SQLite's documented WAL-index format.
  enum WALLock {
    case write, checkpoint
    /// Those of all readers that use the log. It can start again only when there are none.
    case readers

    fileprivate var slots: (first: Int32, count: Int32) {
      switch self {
      case .write: (0, 1)
      case .checkpoint: (1, 1)
      case .readers: (4, 4)
      }
    }
  }

  /// False if another connection has the lock. A database with no such log needs no lock.
  func tryLock(_ lock: WALLock) throws -> Bool {
    if !usesWAL {
      // A read opens the log's index.
      _ = try integer("PRAGMA schema_version")
      usesWAL = try first("PRAGMA journal_mode")?[0].text == "wal"
      guard usesWAL else { return true }
      walIdentity = walStatus?.st_ino
    }
    let status: Int32 = roster_wal_lock(handle, lock.slots.first, lock.slots.count, SQLITE_SHM_LOCK)
    if status != SQLITE_BUSY { try check(status) }
    return status == SQLITE_OK
  }

  func unlock(_ lock: WALLock) {
    if usesWAL { roster_wal_lock(handle, lock.slots.first, lock.slots.count, SQLITE_SHM_UNLOCK) }
  }

  /// Runs a write that makes its own transaction, such as `VACUUM`, with the checkpoint lock held.
  func withoutCheckpoints(_ write: () throws -> Void) throws {
    guard try keepTrying({ try tryLock(.checkpoint) }) else { throw RosterError(busy: path) }
    defer { unlock(.checkpoint) }
    try checkFilesAreInPlace()
    try write()
  }

  /// Moves the log into the file, and waits for its readers. True if the next write starts it again.
  ///
  /// SQLite's own `RESTART` mode would go on without the write lock if it could not get it.
  func checkpoint() throws -> Bool {
    guard try keepTrying({ try tryLock(.write) }) else { return false }
    defer { unlock(.write) }
    return try keepTrying {
      var (frames, moved): (Int32, Int32) = (0, 0)
      let status: Int32 = sqlite3_wal_checkpoint_v2(
        handle, "main", SQLITE_CHECKPOINT_PASSIVE, &frames, &moved)
      if status != SQLITE_BUSY { try check(status) }
      guard status == SQLITE_OK, moved == frames, try tryLock(.readers) else { return false }
      unlock(.readers)
      walPages = 0
      return true
    }
  }

  /// Checkpoints, and cuts the log's file down to one page. False if others were in the way.
  func emptyWAL() throws -> Bool {
    let limit: Int64 = try integer("PRAGMA journal_size_limit") ?? -1
    try execute("PRAGMA journal_size_limit = 0")
    defer { try? execute("PRAGMA journal_size_limit = \(limit)") }
    return try keepTrying {
      guard try checkpoint() else { return false }
      // The commit that starts the log again also cuts its file to the limit.
      try commitNothing()
      return walPages <= 1
    }
  }

  /// Repeats an attempt until it succeeds, or `lockWait` has passed.
  func keepTrying(_ attempt: () throws -> Bool) rethrows -> Bool {
    try RosterStore.keepTrying(for: lockWait, attempt)
  }
}
