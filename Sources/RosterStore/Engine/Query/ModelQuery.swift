/// Reads the rows of one model as values of its Swift type.
struct ModelQuery {
  let model: ModelTable
  let context: ReadContext

  var table: Table { model.table }
  var coding: ModelCoding { model.coding }
  /// The same table, for questions that need no decoding.
  var keys: TableQuery { TableQuery(table, in: context) }

  /// A filter's condition, for one query.
  func condition<M>(of filter: Filter<M>?) throws -> Condition? {
    try keys.spedUp(filter?.condition)
  }
  /// The integer keys of the rows that a filter takes, in ascending order.
  func rows<M>(where filter: Filter<M>?) throws -> [Int64] {
    try keys.rows(where: condition(of: filter)).sorted()
  }

  /// The models that meet a condition, in order.
  func models<M: Model>(by sort: TableSort, where condition: Condition?, limit: Int?, offset: Int)
    throws -> [M]
  {
    guard sort.runsInSQL else {
      return try sort.sorted(where: condition, in: context, keep: \.number)
        .dropFirst(offset).prefix(limit ?? .max)
        .compactMap { row in
          try context.connection.checkForStop()
          return try context.values(ofRow: row, in: table).map { try coding.decode($0) }
        }
    }
    let most: Int = limit ?? .max
    let mayBeLarge: Bool = condition == nil && most > 1024
    let count: Int = mayBeLarge ? min(most, try context.estimatedCount(of: table) - offset) : 0
    // The second slice has to skip the rows of the first, so it gets fewer rows to read.
    let split: Int = count / 16 * 9
    let slices: [(limit: Int?, offset: Int)] =
      sort.isStored && context.shouldSlice(count, of: table)
      ? [(split, offset), (limit.map { $0 - split }, offset + split)] : [(limit, offset)]

    var parts: [[M]] = try context.read(slices, of: table) { [table, coding] context, slice in
      let builder = SQLBuilder(table, in: context)
      var sql: String =
        try builder.select(table.columns.indices) + builder.whereClause(condition)
        + sort.clause(builder)
      // Any `LIMIT` keeps SQLite from its quicker way to sort.
      if slice.limit != nil || slice.offset > 0 {
        sql += " LIMIT \(builder.bind(.integer(Int64(slice.limit ?? -1))))"
        sql += " OFFSET \(builder.bind(.integer(Int64(slice.offset))))"
      }
      return try collecting { (models: inout [M]) in
        // Growing a long array takes longer than a cancelled read may. The first slice's has room for
        // the second's too.
        if slices.count > 1 { models.reserveCapacity(min(count + count / 16, 1 << 21)) }
        try builder.withStatement(sql) { statement in
          try RowDecoder.reusing(for: coding.fields) { decoder in
            decoder.statement = statement
            while try statement.step() {
              if models.count & 7 == 0 { try context.connection.checkForStop() }
              models.append(try coding.decode(with: decoder))
            }
          }
        }
      }
    }
    guard parts.count > 1 else { return parts[0] }
    defer { releaseLater(parts.removeLast()) }
    return try collecting { models in
      models = parts.removeFirst()
      for start in stride(from: 0, to: parts[0].count, by: 4096) {
        try context.connection.checkForStop()
        models += parts[0].dropFirst(start).prefix(4096)
      }
    }
  }
}
