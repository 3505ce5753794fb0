/// The builds that have checked all of their models against the file, and found nothing to upgrade.
///
/// Such a build's later openings check a model only when it is first used. That is safe for as long
/// as the schema stays as it was, and no other build records a new fact about a stored type.
struct CheckedBuilds {
  let connection: Connection

  /// The file's `schema_version`, if this build has checked the file as it is.
  func checkedVersion(by build: Int64) throws -> Int64? {
    guard try FileFormat.isCurrent(on: connection) else { return nil }
    let sql = "SELECT schema FROM \(FileTables.builds) WHERE build = ?"
    guard try connection.integer(sql, [.integer(build)]) == schemaSum() else { return nil }
    return try connection.integer("PRAGMA schema_version")
  }

  /// Records a build's check, which began at this `data_version`. It does not if another connection
  /// has written since, or is writing: the next opening then checks again.
  func note(_ build: Int64, checkedSince dataVersion: Int64?) {
    connection.lockWait = 0
    defer { connection.lockWait = connection.fullLockWait }
    try? connection.transaction(writing: true) {
      guard try connection.integer("PRAGMA data_version") == dataVersion else { return }
      let schema: SQLValue = .integer(try schemaSum())
      try connection.run(
        """
        DELETE FROM \(FileTables.builds)
        WHERE schema <> ? OR (SELECT count(*) FROM \(FileTables.builds)) >= 16
        """, [schema])
      try connection.run(
        "REPLACE INTO \(FileTables.builds) VALUES (?, ?)", [.integer(build), schema])
    }
  }

  /// For when a build has recorded a new fact. The other builds' types may not read such a value.
  func forget(allBut build: Int64?) throws {
    try connection.run(
      "DELETE FROM \(FileTables.builds) WHERE build IS NOT ?", [build.map { .integer($0) } ?? .null]
    )
  }

  /// A copy of a file may count its `schema_version` afresh, so the sum takes in the layouts and the
  /// migrations too.
  private func schemaSum() throws -> Int64 {
    let migrations: [SQLValue] = try connection.rows("SELECT name FROM \(FileTables.migrations)")
      .map { $0[0] }
    var sum = UInt64(truncatingIfNeeded: try connection.integer("PRAGMA schema_version") ?? 0)
    for value in try TableLayout.recordedJSON(on: connection) + migrations {
      sum = checksum(of: ArraySlice((value.text ?? "").utf8), after: sum)
    }
    return Int64(bitPattern: sum)
  }
}
