import Foundation

/// Holds an undo history's large values, in one of SQLite's temporary databases. That is a file
/// with no name, which is made when it is first needed and goes however the process ends.
final class UndoFile: Sendable {
  private let connection: Locked<Connection?> = .init(nil)
  /// The keys of values that are no longer needed. The next `add` deletes them, so that releasing a
  /// step does no file work on the main actor.
  private let released: Locked<[Int64]> = .init([])

  func add(_ value: SQLValue) throws -> Int64 {
    try withConnection { connection in
      try connection.transaction(writing: false) {
        for key in released.exchange([]) {
          try connection.run("DELETE FROM kept WHERE key = ?", [.integer(key)])
        }
        try connection.run("INSERT INTO kept VALUES (NULL, ?)", [value])
        return connection.lastRowID
      }
    }
  }

  func read(_ key: Int64) throws -> SQLValue {
    try withConnection { connection in
      guard let row = try connection.first("SELECT value FROM kept WHERE key = ?", [.integer(key)])
      else { throw RosterError(.inputOutput, "A value is missing.") }
      return row[0]
    }
  }

  func remove(_ key: Int64) { released.withLock { $0.append(key) } }

  private func withConnection<T>(_ body: (Connection) throws -> T) throws -> T {
    do {
      return try connection.withLock { kept in
        let connection: Connection = try kept ?? UndoFile.connect()
        kept = connection
        return try body(connection)
      }
    } catch let error as RosterError {
      throw RosterError(
        error.code == .diskFull ? .diskFull : .inputOutput,
        "The undo history's file in the folder for temporary files has failed. \(error)")
    }
  }

  private static func connect() throws -> Connection {
    let connection = try Connection(path: "", creates: true)
    try connection.execute(
      "PRAGMA secure_delete = OFF; CREATE TABLE kept (key INTEGER PRIMARY KEY, value)")
    return connection
  }
}
