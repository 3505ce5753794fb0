import Dispatch

extension ReadContext {
  /// A second connection is not worth waking for fewer rows than this.
  static let leastRowsToShare: Int = 20_000
  /// So many rows are quick to visit one by one, whatever the table's size.
  static let alwaysFew: Int = 2000

  /// About how many rows there are, judged by how densely the first thousand keys stand. 0 for fewer.
  func estimatedCount(of table: Table) throws -> Int {
    let sql = """
      SELECT CAST(min(1000.0 * (last - first) / (later - first), 1 << 30) AS INTEGER) + 1 FROM
      (SELECT *, (SELECT \(table.sqlRow) FROM \(table.sqlName) ORDER BY 1 LIMIT 1 OFFSET 1000) AS later
      FROM (\(table.sqlEnds)))
      """
    return Int(try connection.integer(sql) ?? 0)
  }

  /// The most rows that are quicker to visit one by one than the table is to scan: one costs as much
  /// as 32 of a scan's.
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

  /// Reads slices of one table at once, and returns what was read of each.
  ///
  /// All but the first go to other connections, which have snapshots of their own. One is used only
  /// if the table's log shows that it sees the same rows. Otherwise this context reads that slice too.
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
    return try slices.indices.map { try results.current[$0]?.get() ?? read(self, slices[$0]) }
  }
}

extension Table {
  /// Selects the `first` and `last` integer key. Asked for together, they would take a scan.
  var sqlEnds: String {
    """
    SELECT (SELECT min(\(sqlRow)) FROM \(sqlName)) AS first,
    (SELECT max(\(sqlRow)) FROM \(sqlName)) AS last
    """
  }
}
