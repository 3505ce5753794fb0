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
      // A commit whose sync failed stands complete past the WAL's end, where recovery after a crash
      // would find it. Another commit takes its place.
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

  /// SQLite's lock has no queue, so writers that are each quick can keep another out for long.
  /// The full wait therefore starts again for as long as someone is committing.
  private func lockForWriting() throws {
    guard try !tryToLockForWriting() else { return }
    var seen: Int64? = try integer("PRAGMA data_version")
    while try !keepTrying(tryToLockForWriting) {
      let version: Int64? = try integer("PRAGMA data_version")
      guard lockWait >= fullLockWait, version != seen else { throw RosterError(busy: path) }
      seen = version
    }
  }

  /// Takes the write lock and the checkpoint lock, or neither: a checkpoint may have the second and
  /// be waiting for the first.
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
