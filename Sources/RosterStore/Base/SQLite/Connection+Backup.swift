import RosterSQLite

extension Connection {
  /// Writes the database afresh, with no free pages, in one transaction.
  func vacuum() throws {
    // `VACUUM` builds a temporary copy of the whole database, which must not be held in memory.
    try execute("PRAGMA temp_store = FILE")
    defer { try? execute("PRAGMA temp_store = MEMORY") }
    try withoutCheckpoints { try execute("VACUUM") }
  }

  /// Replaces this database with one committed state of another, in one transaction.
  func replaceContents(with source: Connection) throws {
    try withoutCheckpoints {
      guard let backup = sqlite3_backup_init(handle, "main", source.handle, "main") else {
        throw RosterError(status: sqlite3_extended_errcode(handle), handle: handle, path: path)
      }
      let status: Int32 = sqlite3_backup_step(backup, -1)
      sqlite3_backup_finish(backup)
      if status != SQLITE_DONE { try check(status) }
    }
  }
}
