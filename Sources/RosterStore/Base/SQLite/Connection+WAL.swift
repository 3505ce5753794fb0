import Foundation
import RosterSQLite

/// Up to 3.51.2, SQLite loses commits if a writer starts the write-ahead log again while another
/// connection checkpoints it. So here a writer also holds the checkpoint lock, and a checkpoint also
/// holds the write lock. Each is then safe even if the other side is not Roster.
///
/// Those locks are taken by calling the file's `xShmLock`, which SQLite does not expect of a program.
/// So a version that has the cure is left to do its own locking.
extension Connection {
  private static let hasWALRace: Bool = sqlite3_libversion_number() < 3_051_003
  /// A lock on the write-ahead log. The slot numbers come from SQLite's documented WAL-index
  /// format.
  enum WALLock {
    case write, checkpoint
    /// The locks of all readers that use the log. The log can start again only when none is held.
    case readers

    fileprivate var slots: (first: Int32, count: Int32) {
      switch self {
      case .write: (0, 1)
      case .checkpoint: (1, 1)
      case .readers: (4, 4)
      }
    }
  }

  /// Tries once to take a lock. Returns false if another connection has it. A database with no
  /// write-ahead log needs no lock, and nor does a SQLite with the cure, so there it returns true.
  func tryLock(_ lock: WALLock) throws -> Bool {
    if !usesWAL {
      // The locks are in the log's index, which SQLite opens on the first read.
      _ = try integer("PRAGMA schema_version")
      usesWAL = try first("PRAGMA journal_mode")?[0].text == "wal"
      guard usesWAL else { return true }
      walIdentity = walStatus?.st_ino
    }
    guard Connection.hasWALRace else { return true }
    let status: Int32 = roster_wal_lock(handle, lock.slots.first, lock.slots.count, SQLITE_SHM_LOCK)
    if status != SQLITE_BUSY { try check(status) }
    return status == SQLITE_OK
  }

  func unlock(_ lock: WALLock) {
    guard usesWAL, Connection.hasWALRace else { return }
    roster_wal_lock(handle, lock.slots.first, lock.slots.count, SQLITE_SHM_UNLOCK)
  }

  /// Runs a write that makes its own transaction, such as `VACUUM`, with the checkpoint lock held.
  func withoutCheckpoints(_ write: () throws -> Void) throws {
    guard try keepTrying({ try tryLock(.checkpoint) }) else { throw RosterError(busy: path) }
    defer { unlock(.checkpoint) }
    try checkFilesAreInPlace()
    try write()
  }

  /// Copies the write-ahead log into the database file, and waits for the log's readers to finish.
  /// Returns true if that succeeded, so that the next write starts the log from its beginning.
  ///
  /// SQLite's `RESTART` mode does all of that. But it goes on without the write lock if it cannot
  /// get it, which is safe only with the cure.
  func checkpoint() throws -> Bool {
    guard try keepTrying({ try tryLock(.write) }) else { return false }
    defer { unlock(.write) }
    return try keepTrying {
      var frames: Int32 = 0
      var moved: Int32 = 0
      let status: Int32 = sqlite3_wal_checkpoint_v2(
        handle, "main",
        Connection.hasWALRace ? SQLITE_CHECKPOINT_PASSIVE : SQLITE_CHECKPOINT_RESTART, &frames,
        &moved)
      if status != SQLITE_BUSY { try check(status) }
      guard status == SQLITE_OK, moved == frames, try tryLock(.readers) else { return false }
      unlock(.readers)
      walPages = 0
      return true
    }
  }

  /// Checkpoints, and shrinks the log's file to one page. Returns false if other connections
  /// prevented that for all of `lockWait`.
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
