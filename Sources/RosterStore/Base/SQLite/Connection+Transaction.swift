extension Connection {
  /// Commits if `body` returns, and rolls back if anything throws.
  package func transaction<T>(writing: Bool, _ body: () throws -> T) throws -> T {
    try writing ? lockForWriting() : run("BEGIN")
    var isCommitting = false
    do {
      defer { endTransaction(writing: writing) }
      let result: T = try body()
      if writing { try checkFilesAreInPlace() }
      isCommitting = writing
      try run("COMMIT")
      return result
    } catch {
      // If only the `fsync` failed, the commit's pages are all in the write-ahead log's file, and
      // recovery after a crash would bring back a write that was reported as failed. An empty
      // commit overwrites them.
      if isCommitting { try? commitNothing() }
      throw error
    }
  }

  /// Commits a transaction that writes one page, and changes nothing.
  func commitNothing() throws {
    try lockForWriting()
    defer { endTransaction(writing: true) }
    try execute("PRAGMA user_version = \(integer("PRAGMA user_version") ?? 0); COMMIT")
  }

  private func endTransaction(writing: Bool) {
    if isInTransaction { try? run("ROLLBACK") }
    if writing { unlock(.checkpoint) }
  }

  /// Begins a write transaction, and waits for the lock if another connection has it.
  ///
  /// SQLite's lock has no queue, so a series of short writes by others can keep this connection out
  /// for a long time. The wait therefore starts again as long as others keep committing, which
  /// `data_version` shows. A caller that has shortened `lockWait` waits only once.
  private func lockForWriting() throws {
    guard try !tryToLockForWriting() else { return }
    var seen: Int64? = try integer("PRAGMA data_version")
    while try !keepTrying(tryToLockForWriting) {
      let version: Int64? = try integer("PRAGMA data_version")
      guard lockWait >= fullLockWait, version != seen else { throw RosterError(busy: path) }
      seen = version
    }
  }

  /// Takes both the write lock and the checkpoint lock, or neither, and does not wait.
  ///
  /// Holding one while waiting for the other could deadlock: a checkpoint may have the checkpoint
  /// lock and be waiting for the write lock.
  private func tryToLockForWriting() throws -> Bool {
    let wait: Double = lockWait
    lockWait = 0
    var isLocked = false
    defer {
      lockWait = wait
      if !isLocked, isInTransaction { try? run("ROLLBACK") }
    }
    do {
      try run("BEGIN IMMEDIATE")
      isLocked = try tryLock(.checkpoint)
    } catch let error as RosterError where error.code == .busy {}
    return isLocked
  }
}
