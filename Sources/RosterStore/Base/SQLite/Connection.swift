import Foundation
import RosterSQLite

/// One SQLite connection, used by one thread at a time.
package final class Connection {
  /// How many of SQLite's instructions run between two calls of `shouldStop`.
  static let stepsBetweenChecks: Int = 1000

  let handle: OpaquePointer
  package let path: String
  /// Seconds that an app's own call waits for another connection's lock.
  let fullLockWait: Double
  /// Seconds that the next statement waits. Background work sets less.
  var lockWait: Double
  /// Asked now and then while a statement runs. True stops it with a `CancellationError`.
  var shouldStop: (() -> Bool)?
  /// Like `shouldStop`, but set once for the connection's life. If it returns an error, the running
  /// statement stops and throws that error.
  var interruption: (() -> RosterError?)?
  /// Set if the file is opened as immutable, with no locks. It is the time at which the file last
  /// changed. SQLite will not notice a later change, so the connection must then be replaced.
  let frozenAt: Date?
  /// Pages in the write-ahead log after this connection's last commit.
  var walPages: Int = 0
  /// Whether the database is known to use a write-ahead log. Once true, it stays true.
  var usesWAL: Bool = false
  /// The inode of the log's file when `usesWAL` was set. Another inode means that it was replaced.
  var walIdentity: ino_t?
  var claim: FileClaim?
  /// Whether to skip the checkpoint on closing, so that no byte of the database file changes.
  var leavesLogAlone: Bool = false
  /// The error that a Swift function threw, or `interruption` returned, while a statement ran. It
  /// cannot pass through SQLite's C code, so it waits here for `check` to throw it.
  var functionError: (any Error)?
  /// The instructions that `within(steps:)` still allows.
  private var stepsLeft: Int = .max
  private var lockDeadline: Deadline = .init(in: 0)
  private var statements: [String: Statement] = [:]

  /// Opens a database. With `frozenAt`, it is opened read-only and as immutable, so that SQLite
  /// makes no `-wal` and `-shm` files.
  package init(
    path: String, creates: Bool = false, frozenAt: Date? = nil, lockWait: Double = Limits.lockWait
  ) throws {
    try Connection.check(version: sqlite3_libversion_number())
    var opened: OpaquePointer?
    var flags: Int32 = SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_READWRITE
    var name: String = path
    if frozenAt != nil {
      flags = SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_READONLY | SQLITE_OPEN_URI
      name = URL(filePath: path).absoluteString + "?immutable=1"
    } else if creates {
      flags |= SQLITE_OPEN_CREATE
    }
    let status: Int32 = sqlite3_open_v2(name, &opened, flags, nil)
    guard status == SQLITE_OK, let opened else {
      defer { sqlite3_close(opened) }
      throw RosterError(status: status, handle: opened, path: path)
    }
    handle = opened
    self.path = path
    self.frozenAt = frozenAt
    self.lockWait = lockWait
    fullLockWait = lockWait
    sqlite3_extended_result_codes(handle, 1)
    // By default, SQLite takes a quoted name that matches no column for a string. Make it an error.
    roster_db_config(handle, SQLITE_DBCONFIG_DQS_DML, 0)
    roster_db_config(handle, SQLITE_DBCONFIG_DQS_DDL, 0)
    // Apple's SQLite keeps the `-wal` and `-shm` files by default. A closed store should be one
    // file.
    var keepsLog: Int32 = 0
    sqlite3_file_control(handle, "main", SQLITE_FCNTL_PERSIST_WAL, &keepsLog)
    installHandlers()
    installFunctions()
  }

  deinit {
    statements.removeAll()
    // Checkpointing an empty log changes nothing, and lets SQLite delete the log's file as usual.
    if leavesLogAlone { setCheckpointOnClose(walStatus?.st_size == 0) }
    // Release the claim first. SQLite would take its lock for another connection's, and would not
    // clean up as the last connection does.
    claim = nil
    sqlite3_close_v2(handle)
  }

  /// Refuses a SQLite older than the oldest that Roster is written for.
  static func check(version: Int32) throws {
    guard version < 3_039_000 else { return }
    let name = "\(version / 1_000_000).\(version / 1000 % 1000).\(version % 1000)"
    throw RosterError(.cannotOpen, "Roster needs SQLite 3.39.0 or later, and this is \(name).")
  }

  /// Whether this SQLite was built with the full-text module.
  static let hasFTS5: Bool =
    (try? Connection(path: ":memory:").execute("CREATE VIRTUAL TABLE test USING fts5(text)")) != nil

  var isInTransaction: Bool { sqlite3_get_autocommit(handle) == 0 }
  var isReadOnly: Bool { sqlite3_db_readonly(handle, "main") == 1 }
  var lastRowID: Int64 { sqlite3_last_insert_rowid(handle) }

  func setTriggers(enabled: Bool) {
    roster_db_config(handle, SQLITE_DBCONFIG_ENABLE_TRIGGER, enabled ? 1 : 0)
  }

  func setCheckpointOnClose(_ isOn: Bool) {
    roster_db_config(handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, isOn ? 0 : 1)
  }

  /// Runs any number of statements, without caching them.
  package func execute(_ sql: String) throws { try check(sqlite3_exec(handle, sql, nil, nil, nil)) }

  /// Lends `body` a prepared statement from the cache. If that statement is already lent, as in a
  /// nested call with the same SQL, a new one is prepared.
  func withStatement<T>(_ sql: String, _ body: (Statement) throws -> T) throws -> T {
    let statement: Statement
    if let kept = statements[sql], !kept.isLent {
      statement = kept
    } else {
      statement = try Statement(sql, on: self)
      if statements.count >= 200 { statements.removeAll() }
      statements[sql] = statement
    }
    statement.isLent = true
    defer { statement.giveBack() }
    return try body(statement)
  }

  package func run(_ sql: String, _ arguments: [SQLValue] = []) throws {
    try each(sql, arguments) { _ in }
  }

  package func each(
    _ sql: String, _ arguments: [SQLValue] = [], _ body: (Statement) throws -> Void
  ) throws {
    try withStatement(sql) { statement in
      try statement.bind(arguments)
      while try statement.step() { try body(statement) }
    }
  }

  package func first(_ sql: String, _ arguments: [SQLValue] = []) throws -> [SQLValue]? {
    try withStatement(sql) { statement in
      try statement.bind(arguments)
      return try statement.step() ? statement.values() : nil
    }
  }

  package func rows(_ sql: String, _ arguments: [SQLValue] = []) throws -> [[SQLValue]] {
    var rows: [[SQLValue]] = []
    try each(sql, arguments) { rows.append($0.values()) }
    return rows
  }

  package func integer(_ sql: String, _ arguments: [SQLValue] = []) throws -> Int64? {
    try withStatement(sql) { statement in
      try statement.bind(arguments)
      return try statement.step() ? statement[0].integer : nil
    }
  }

  /// Throws unless `status` is `SQLITE_OK`. An error from Swift code takes precedence over
  /// SQLite's.
  func check(_ status: Int32) throws {
    guard status != SQLITE_OK else { return }
    if let error = functionError {
      functionError = nil
      throw error
    }
    if status == SQLITE_INTERRUPT { throw CancellationError() }
    throw RosterError(status: status, handle: handle, path: path)
  }

  /// Throws if `shouldStop` says so. Slow Swift work inside a statement calls this, because
  /// SQLite's own checks come only after many instructions.
  func checkForStop() throws { if shouldStop?() == true { throw CancellationError() } }

  /// Runs the reads in `body`. Stops them and returns nil once they have taken about `steps` of
  /// SQLite's instructions.
  func within<T>(steps: Int, _ body: () throws -> T) throws -> T? {
    stepsLeft = steps
    defer { stepsLeft = .max }
    do {
      return try body()
    } catch is CancellationError where stepsLeft < 0 {
      return nil
    }
  }

  private func installHandlers() {
    let context: UnsafeMutableRawPointer = Unmanaged.passUnretained(self).toOpaque()
    sqlite3_busy_handler(
      handle, { Connection.from($0)?.waitForLock(attempt: $1) == true ? 1 : 0 }, context)
    sqlite3_progress_handler(
      handle, Int32(Connection.stepsBetweenChecks),
      { Connection.from($0)?.mustStop() == true ? 1 : 0 }, context)
    // Track the log's size. Setting this hook also turns off SQLite's automatic checkpoints, which
    // would stall one edit in a thousand.
    sqlite3_wal_hook(
      handle,
      { context, _, _, pages in
        Connection.from(context)?.walPages = Int(pages)
        return SQLITE_OK
      }, context)
  }

  private func mustStop() -> Bool {
    stepsLeft -= Connection.stepsBetweenChecks
    guard let error = interruption?() else { return stepsLeft < 0 || shouldStop?() == true }
    functionError = error
    return true
  }

  // This replaces SQLite's own busy handler, whose pauses grow to 100 ms. With pauses that long, a
  // busy process can starve the others.
  private func waitForLock(attempt: Int32) -> Bool {
    if attempt == 0 { lockDeadline = Deadline(in: lockWait) }
    return lockDeadline.pause()
  }

  static func from(_ context: UnsafeMutableRawPointer?) -> Connection? {
    context.map { Unmanaged<Connection>.fromOpaque($0).takeUnretainedValue() }
  }
}
