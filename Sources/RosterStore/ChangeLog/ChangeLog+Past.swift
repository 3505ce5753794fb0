/// Reads rows as they were at a cursor: from the log where they have been written since, and from
/// the table where they have not. Where the log has been trimmed, a row may be newer.
extension ChangeLog {
  func values(ofRows numbers: [Int64], asOf cursor: Int64) throws -> [[SQLValue]?] {
    let written: [Int64: Int64] = try changes(after: cursor).rows
    return try connection.withStatement(table.sqlSelectByRow) { statement in
      try numbers.map { number in
        if let entry = written[number] { return try values(before: entry) }
        try statement.bind([.integer(number)])
        return try statement.step() ? statement.values(from: 1) : nil
      }
    }
  }

  /// Keyed by canonical id. With no cursor, the rows are as they are now.
  func values(withIDs ids: Set<SQLValue>, asOf cursor: Int64?) throws -> [SQLValue: [SQLValue]] {
    let written: [Int64: Int64] = try cursor.map { try changes(after: $0).rows } ?? [:]
    var found: [SQLValue: [SQLValue]] = [:]
    for id in ids {
      guard let row = try connection.row(table.sqlSelectByID, [id]) else { continue }
      if written[row.number] == nil { found[id] = row.values }
    }
    guard found.count < ids.count else { return found }
    for entry in written.values {
      guard let old = try values(before: entry) else { continue }
      let id: SQLValue = table.idKind.canonical(old[table.id])
      if ids.contains(id) { found[id] = old }
    }
    return found
  }
}
