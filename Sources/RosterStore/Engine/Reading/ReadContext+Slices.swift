import Dispatch

extension ReadContext {
  /// A second connection is not worth waking for fewer rows than this.
  static let leastRowsToShare: Int = 20_000
  /// This many rows are quick to visit one by one, whatever the table's size.
  static let alwaysFew: Int = 2000

  /// Estimates the number of rows from how densely the first thousand integer keys are packed.
  /// Returns 0 for a table of at most a thousand rows.
  func estimatedCount(of table: Table) throws -> Int {
    let sql = """
      SELECT CAST(min(1000.0 * (last - first) / (later - first), 1 << 30) AS INTEGER) + 1 FROM
      (SELECT *, (SELECT \(table.sqlRow) FROM \(table.sqlName) ORDER BY 1 LIMIT 1 OFFSET 1000) AS later
      FROM (\(table.sqlEnds)))
      """
    return Int(try connection.integer(sql) ?? 0)
  }

  /// The largest number of rows for which looking each up is quicker than scanning the table. One
  /// lookup costs about as much as scanning 32 rows.
  func fewRows(of table: Table) throws -> Int {
    max(ReadContext.alwaysFew, try estimatedCount(of: table) / 32)
  }

  /// Halfway between the first integer key and the last.
  func middleRow(of table: Table) throws -> Int64 {
    try connection.integer("SELECT first / 2 + last / 2 FROM (\(table.sqlEnds))") ?? 0
  }

  /// Whether a read of this many rows should be cut into slices.
  func shouldSlice(_ count: Int, of table: Table) -> Bool {
    pool != nil && count >= ReadContext.leastRowsToShare && !staleTables.contains(table.name)
  }

  /// Reads slices of one table concurrently, and returns their results in order.
  ///
  /// This context reads the first slice. The others go to other connections, each of which may see
  /// a different commit. Such a connection is used only if the table's log has the same head there.
  /// If not, or if its read fails, this context reads that slice afterwards.
  func read<Slice: Sendable, Part: Sendable>(
    _ slices: [Slice], of table: Table,
    _ read: @escaping @Sendable (ReadContext, Slice) throws -> Part
  ) throws -> [Part] {
    guard let pool, slices.count > 1 else { return try slices.map { try read(self, $0) } }
    let head: Int64 = try log(of: table).head()
    nonisolated(unsafe) let own: ReadContext = self
    nonisolated(unsafe) let shouldStop: (() -> Bool)? = connection.shouldStop
    let results = Locked<[Int: Result<Part, any Error>]>([:])
    DispatchQueue.concurrentPerform(iterations: slices.count) { index in
      let result: Result<Part, any Error>? =
        index == 0
        ? Result { try read(own, slices[0]) }
        : try? pool.peek { other in
          try other.begin()
          guard try other.log(of: table).head() == head, !other.staleTables.contains(table.name)
          else { return nil }
          other.connection.shouldStop = shouldStop
          return .success(try read(other, slices[index]))
        }
      results.withLock { $0[index] = result }
    }
    do {
      return try slices.indices.map { try results.current[$0]?.get() ?? read(self, slices[$0]) }
    } catch {
      // If this was cancelled, a slice that had ended must not delay it.
      releaseLater(results.exchange([:]))
      throw error
    }
  }
}

extension Table {
  /// SQL that selects the `first` and `last` integer key. It has two subqueries because SQLite
  /// scans the table if `min` and `max` are in the same one.
  var sqlEnds: String {
    """
    SELECT (SELECT min(\(sqlRow)) FROM \(sqlName)) AS first,
    (SELECT max(\(sqlRow)) FROM \(sqlName)) AS last
    """
  }
}
