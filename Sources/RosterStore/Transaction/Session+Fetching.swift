extension Session {
  /// Models in an order that `ORDER BY` alone gives.
  func models<M: Model>(
    in ordering: Ordering, where condition: Condition?, limit: Int?, offset: Int
  ) throws -> [M] {
    let table: Table = ordering.table
    let shape: Shape = try table.listedShape()
    let count: Int =
      condition == nil && limit ?? .max > 1024
      ? min(limit ?? .max, try estimatedCount(of: table) - offset) : 0
    // The second slice has to skip the first, so it gets less to read.
    let split: Int = count / 16 * 9
    let slices: [(limit: Int?, offset: Int)] =
      ordering.isStored && shares(count, of: table)
      ? [(split, offset), (limit.map { $0 - split }, offset + split)] : [(limit, offset)]

    var parts: [[M]] = try read(slices, of: table) { session, slice in
      let builder: SQLBuilder = SQLBuilder(table, in: session)
      var sql: String =
        try builder.select(table.columns.indices) + builder.whereClause(condition)
        + ordering.clause(builder)
      // Any `LIMIT` keeps SQLite from its quicker way to sort.
      if slice.limit != nil || slice.offset > 0 {
        sql += " LIMIT \(builder.bind(.integer(Int64(slice.limit ?? -1))))"
        sql += " OFFSET \(builder.bind(.integer(Int64(slice.offset))))"
      }
      var models: [M] = []
      try builder.withStatement(sql) { statement in
        try RowDecoder.reusing(for: shape.fields) { decoder in
          decoder.statement = statement
          while try statement.step() {
            models.append(try shape.decode(with: decoder))
            // Growing by doubling would take a large fetch a fifth of its time.
            if models.count == 1024 { models.reserveCapacity(min(count, 1 << 20)) }
          }
        }
      }
      return models
    }
    var models: [M] = parts.removeFirst()
    for part in parts { models += part }
    return models
  }
}
