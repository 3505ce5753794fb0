/// Asks which of one table's rows meet a condition. Rows are given by their integer keys.
struct TableQuery {
  let table: Table
  let context: ReadContext

  init(_ table: Table, in context: ReadContext) {
    self.table = table
    self.context = context
  }

  /// Returns a condition that selects the same rows, made faster by the features where they can,
  /// for example with an index. It is valid only in this transaction, until the next write.
  func spedUp(_ condition: Condition?) throws -> Condition? {
    try condition.map { try context.features.reduce($0) { try $1.speedUp($0, in: self) } }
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

  /// Like `rows(where:)`, but if that takes a scan of a large table, scans its two halves
  /// concurrently.
  func rowsInHalves(where condition: Condition) throws -> [Int64] {
    try context.read(halves(reading: [], where: condition), of: table) { [table] context, half in
      let builder = SQLBuilder(table, in: context)
      return try builder.rows(half(builder))
    }.reduce(into: [], +=)
  }

  /// Cuts the rows that meet a condition in two, if reading these columns of them takes a scan of a
  /// large table. Otherwise returns one slice.
  func halves(reading columns: [Int], where condition: Condition?) throws -> [TableSort.Slice] {
    var read: ColumnsRead = [:]
    try condition?.addColumns(to: &read, of: table, in: context)
    // Other connections are checked against this table's log alone, so no reference may be
    // followed.
    guard read.keys.allSatisfy(\.isEmpty),
      context.shouldSlice(try context.estimatedCount(of: table), of: table),
      try scansTable(reading: columns, where: condition)
    else { return [{ try $0.whereClause(condition) }] }
    let middle: SQLValue = .integer(try context.middleRow(of: table))
    return ["<", ">="].map { test in
      { builder in
        let half = "\(builder.root.row) \(test) \(builder.bind(middle))"
        return
          " WHERE \(half) AND \(try builder.sql(condition ?? .constant(true), in: builder.root))"
      }
    }
  }

  /// Whether SQLite would scan the table for this query. If it would use an index, adding a range
  /// of integer keys could make it choose a worse plan.
  private func scansTable(reading columns: [Int], where condition: Condition?) throws -> Bool {
    let builder = SQLBuilder(table, in: context)
    let sql: String =
      try "EXPLAIN QUERY PLAN " + builder.select(columns) + builder.whereClause(condition)
    var steps: [String?] = []
    try builder.each(sql) { steps.append($0[3].text) }
    return steps.contains("SCAN \(builder.root.alias)")
  }

  /// Those of `numbers` that meet a condition, each tested by itself.
  func rows(among numbers: [Int64], where condition: Condition?) throws -> [Int64] {
    numbers.isEmpty ? [] : try withTest(of: condition) { try numbers.filter($0) }
  }

  /// Passes `body` a function that tests whether the row with an integer key meets the condition.
  /// If the condition is nil, every key passes.
  func withTest<T>(of condition: Condition?, _ body: ((Int64) throws -> Bool) throws -> T) throws
    -> T
  {
    guard let condition else { return try body { _ in true } }
    let builder = SQLBuilder(table, in: context, isForOneRow: true)
    let sql: String = try builder.testOfOneRow(condition)
    return try builder.withStatement(sql) { statement in
      try body { number in
        try statement.bind([.integer(number)])
        return try statement.step()
      }
    }
  }

  /// The rows whose reference, or array of references, holds one of `ids`.
  func rows(whose column: Int, refersTo ids: some Sequence<SQLValue>) throws -> [Int64] {
    var rows: Set<Int64> = []
    try visitRows(whose: column, refersTo: ids) { row in
      rows.insert(row)
      return true
    }
    return rows.sorted()
  }

  /// Passes the rows that refer to one of `ids` to `visit`, until it returns false. A row that
  /// holds several of the ids is passed once for each.
  func visitRows(
    whose column: Int, refersTo ids: some Sequence<SQLValue>, _ visit: (Int64) throws -> Bool
  ) throws {
    let sql: String
    let builder = SQLBuilder(table, in: context)
    let id: String = builder.bind(.null)
    if !table.columns[column].isList {
      sql = "\(builder.select([])) WHERE \(builder.root.column(column)) = \(id)"
    } else if builder.trusts(builder.root) {
      sql = "SELECT row FROM \(table.layout.sqlLinks(column)) WHERE target = \(id)"
    } else {
      let test: String = builder.links(column, in: builder.root) { "\($0) = \(id)" }
      sql = "\(builder.select([])) WHERE \(test)"
    }
    try builder.withStatement(sql) { statement in
      for id in ids {
        try statement.bind([id])
        while try statement.step() { guard try visit(statement.integer(0)) else { return } }
      }
    }
  }
}
