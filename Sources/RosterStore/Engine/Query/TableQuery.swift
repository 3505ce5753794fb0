/// Asks which of one table's rows meet a condition. Rows are given by their integer keys.
struct TableQuery {
  let table: Table
  let context: ReadContext

  init(_ table: Table, in context: ReadContext) {
    self.table = table
    self.context = context
  }

  /// A condition that takes the same rows, with whatever help the features can give, as from an index.
  /// It holds for this transaction, until that next writes.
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

  /// The same, from both halves of a large table at once, where it takes a scan of the table.
  func rowsInHalves(where condition: Condition) throws -> [Int64] {
    var read: ColumnsRead = [:]
    try condition.addColumns(to: &read, of: table, in: context)
    // Other connections are checked against this table's log alone, so no reference may be followed.
    guard read.keys.allSatisfy(\.isEmpty),
      context.shouldSlice(try context.estimatedCount(of: table), of: table),
      try scansTable(for: condition)
    else {
      return try rows(where: condition)
    }
    let middle: SQLValue = .integer(try context.middleRow(of: table))
    return try context.read(["<", ">="], of: table) { [table] context, test in
      let builder = SQLBuilder(table, in: context)
      let half = "\(builder.root.row) \(test) \(builder.bind(middle))"
      return try builder.rows(" WHERE \(half) AND \(builder.sql(condition, in: builder.root))")
    }.reduce(into: [], +=)
  }

  /// Whether SQLite finds no index of use. If it does, a range of keys could lure it away from that.
  private func scansTable(for condition: Condition) throws -> Bool {
    let builder = SQLBuilder(table, in: context)
    let sql: String =
      try "EXPLAIN QUERY PLAN " + builder.select([]) + builder.whereClause(condition)
    var steps: [String?] = []
    try builder.each(sql) { steps.append($0[3].text) }
    return steps.contains("SCAN \(builder.root.alias)")
  }

  /// Those of `numbers` that meet a condition, each tested by itself.
  func rows(among numbers: [Int64], where condition: Condition?) throws -> [Int64] {
    numbers.isEmpty ? [] : try withTest(of: condition) { try numbers.filter($0) }
  }

  /// Lends a test of whether one row meets a condition. With none, every key passes.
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

  /// Passes those rows to `visit` until it returns false. One that holds several ids comes for each.
  func visitRows(
    whose column: Int, refersTo ids: some Sequence<SQLValue>, _ visit: (Int64) -> Bool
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
        while try statement.step() { guard visit(statement.integer(0)) else { return } }
      }
    }
  }
}
