import Dispatch

/// A stretch of a query's rows.
struct Window: Sendable {
  var offset: Int = 0
  var limit: Int?

  /// Empty for all rows, since any `LIMIT` keeps SQLite from its quicker way to sort.
  func clause(_ builder: SQLBuilder) -> String {
    guard offset > 0 || limit != nil else { return "" }
    let values: [String] = [limit ?? -1, offset].map { builder.bind(.integer(Int64($0))) }
    return " LIMIT \(values[0]) OFFSET \(values[1])"
  }
}

extension Session {
  /// A second connection is not worth waking for fewer rows than this.
  static let leastRowsToShare: Int = 20_000

  /// About how many rows there are, judged by how densely the first thousand keys stand. 0 for fewer.
  func estimatedCount(of table: Table) throws -> Int {
    let (row, from): (String, String) = (table.sqlRow, "FROM \(table.sqlName)")
    let sql: String = """
      SELECT CAST(min(1000.0 * (last - first) / (later - first), 1 << 30) AS INTEGER) + 1 FROM (SELECT
      (SELECT min(\(row)) \(from)) AS first, (SELECT max(\(row)) \(from)) AS last,
      (SELECT \(row) \(from) ORDER BY 1 LIMIT 1 OFFSET 1000) AS later)
      """
    return Int(try connection.integer(sql) ?? 0)
  }

  /// Reads a window of one table's rows, as two parts at once where it holds enough of them.
  /// Returns the parts in order. `expecting` may be a guess, and is nil for a query whose rows are
  /// as dear to skip as to read.
  ///
  /// The second part comes from another connection, which has a snapshot of its own. It is used only
  /// if the table's log shows that both see the same rows. Otherwise this session reads it too.
  func readInParts<Part: Sendable>(
    _ window: Window, of table: Table, expecting count: Int?,
    _ read: @escaping @Sendable (Session, Window) throws -> Part
  ) throws -> [Part] {
    guard let pool, let count, count >= Session.leastRowsToShare, !staleTables.contains(table.name)
    else { return [try read(self, window)] }
    // The second part has to skip the first, so it gets less to read.
    let split: Int = count / 16 * 9
    let first: Window = Window(offset: window.offset, limit: split)
    let rest: Window = Window(offset: window.offset + split, limit: window.limit.map { $0 - split })
    let head: Int64 = try log(of: table).head()
    nonisolated(unsafe) let (own, shouldStop): (Session, (() -> Bool)?) = (
      self, connection.shouldStop
    )
    let results: Locked<[Result<Part, any Error>?]> = Locked([nil, nil])
    DispatchQueue.concurrentPerform(iterations: 2) { index in
      let result: Result<Part, any Error>? =
        index == 0
        ? Result { try read(own, first) }
        : try? pool.peek { other in
          try other.begin()
          guard try other.log(of: table).head() == head, !other.staleTables.contains(table.name)
          else { return nil }
          other.connection.shouldStop = shouldStop
          return .success(try read(other, rest))
        }
      results.withLock { $0[index] = result }
    }
    return try zip(results.withLock { $0 }, [first, rest]).map { try $0?.get() ?? read(self, $1) }
  }
}
