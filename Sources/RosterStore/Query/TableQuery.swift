/// Asks which of one table's rows meet a condition. Rows are given by their integer keys.
struct TableQuery {
  let table: Table
  let context: ReadContext

  init(_ table: Table, in context: ReadContext) {
    self.table = table
    self.context = context
  }

  /// The value of an aggregate expression over the rows.
  func aggregate(where condition: Condition?, _ expression: (SQLBuilder) -> String) throws
    -> SQLValue
  {
    let builder = SQLBuilder(table, in: context)
    let select = "SELECT \(expression(builder)) FROM \(builder.root.from)"
    return try builder.firstValue(select + builder.whereClause(condition))
  }

  /// The rows that meet a condition, in no order.
  func rows(where condition: Condition?) throws -> [Int64] {
    let builder = SQLBuilder(table, in: context)
    return try builder.rows(builder.whereClause(condition))
  }

  /// Those of `numbers` that meet a condition, each tested by itself.
  func rows(among numbers: [Int64], where condition: Condition?) throws -> [Int64] {
    guard let condition, !numbers.isEmpty else { return numbers }
    let builder = SQLBuilder(table, in: context, isForOneRow: true)
    let sql: String = try builder.testOfOneRow(condition)
    return try builder.withStatement(sql) { statement in
      try numbers.filter { number in
        try statement.bind([.integer(number)])
        return try statement.step()
      }
    }
  }

  /// The rows whose reference, or array of references, holds one of `ids`.
  func rows(whose column: Int, refersTo ids: [SQLValue]) throws -> [Int64] {
    var rows: Set<Int64> = []
    let builder = SQLBuilder(table, in: context)
    let id: String = builder.bind(.null)
    let test: String =
      table.columns[column].isList
      ? builder.links(column, in: builder.root) { "\($0) = \(id)" }
      : "\(builder.root.column(column)) = \(id)"
    try builder.withStatement("\(builder.select([])) WHERE \(test)") { statement in
      for id in ids {
        try statement.bind([id])
        while try statement.step() { rows.insert(statement.integer(0)) }
      }
    }
    return rows.sorted()
  }
}
