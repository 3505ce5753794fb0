extension Connection {
  /// Commits if `body` returns, and rolls back if anything throws.
  package func transaction<T>(writing: Bool, _ body: () throws -> T) throws -> T {
    try writing ? lockForWriting() : run("BEGIN")
    var isCommitting = false
    do {
      let result: T = try body()
      isCommitting = writing
      try run("COMMIT")
      return result
    } catch {
      if isInTransaction { try? run("ROLLBACK") }
      if isCommitting { overwriteFailedCommit() }
      throw error
    }
  }

  /// SQLite's lock has no queue, so writers that are each quick can keep another out for long.
  /// The full wait therefore starts again for as long as someone is committing.
  private func lockForWriting() throws {
    let wait: Double = lockWait
    guard wait >= Limits.lockWait else { return try run("BEGIN IMMEDIATE") }
    var seen: Int64?
    lockWait = 0
    defer { lockWait = wait }
    while true {
      do {
        return try run("BEGIN IMMEDIATE")
      } catch let error as RosterError where error.code == .busy {
        lockWait = wait
        let version: Int64? = try integer("PRAGMA data_version")
        guard version != seen else { throw error }
        seen = version
      }
    }
  }

  /// A commit whose sync failed stands complete past the WAL's end, where recovery after a crash
  /// would find it. A commit that changes nothing takes its place.
  private func overwriteFailedCommit() {
    guard (try? lockForWriting()) != nil else { return }
    if let version = try? integer("PRAGMA user_version") {
      try? execute("PRAGMA user_version = \(version); COMMIT")
    }
    if isInTransaction { try? run("ROLLBACK") }
  }
}
