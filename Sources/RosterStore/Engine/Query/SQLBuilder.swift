/// Builds the SQL of one query, and keeps the values and Swift functions that are bound to it.
///
/// It is used in two stages:
///
/// 1. Build the text from pieces such as `select`, `whereClause` and `key`. Each call of `bind` or
///    `call` adds a numbered parameter, so the pieces can be joined in any order.
/// 2. Run the text with `withStatement`, `each`, `rows` or `firstValue`, which bind every parameter
///    added so far. So use a new builder for each query.
///
/// Where the file's derived data cannot be trusted, the pieces work out the same values in the
/// query. The builder has no lock: it belongs to the thread that is using its `context`.
final class SQLBuilder {
  /// A table in the query, and the hops that lead to it from the first.
  struct Scope {
    let table: Table
    let path: [Hop]

    var alias: String { "t\(path.count)" }
    var from: String { "\(table.sqlName) AS \(alias)" }
    var row: String { "\(alias).\(table.sqlRow)" }

    func column(_ index: Int) -> String { "\(alias).\(table.sqlColumns[index])" }
  }

  let context: ReadContext
  let root: Scope
  /// Whether the query tests a single row. If so, it looks up that row's related rows with
  /// `EXISTS`. Otherwise it uses `IN`, so that SQLite can start from the related table.
  let isForOneRow: Bool
  /// Each path that the query follows.
  private(set) var paths: Set<[Hop]> = []
  /// Whether the condition that is being built stands under an odd number of negations.
  var isNegated: Bool = false
  /// For each parameter, in order, the function that binds it.
  private var binders: [(Statement, Int) throws -> Void] = []

  init(_ table: Table, in context: ReadContext, isForOneRow: Bool = false) {
    self.context = context
    self.isForOneRow = isForOneRow
    root = Scope(table: table, path: [])
  }

  /// Adds a parameter with this value, and returns its placeholder.
  func bind(_ value: SQLValue) -> String {
    binders.append { try $0.bind(value, at: $1) }
    return "?\(binders.count)"
  }

  /// Returns SQL that calls `body` with the value of the SQL expression `argument`.
  func call(on argument: String, _ body: @escaping (SQLValue) throws -> SQLValue) -> String {
    binders.append { try $0.bind(SQLFunction(body), at: $1) }
    return "roster_call(?\(binders.count), \(argument))"
  }

  /// Returns the scope of the table that a hop leads to, and records that the query reads that
  /// table.
  func follow(_ hop: Hop, from scope: Scope) throws -> Scope {
    let target: Table = try context.table(at: [hop], from: scope.table)
    context.tablesRead.insert(target.name)
    paths.insert(scope.path + [hop])
    return Scope(table: target, path: scope.path + [hop])
  }

  /// Whether the table's derived values are current. If not, the query derives them itself.
  func trusts(_ scope: Scope) -> Bool { context.trusts(scope.table) }

  /// A column's value as the model reads it.
  func value(_ column: Int, in scope: Scope) -> String {
    let value: String = filledValue(column, in: scope)
    guard context.hasUnknownCases(column, in: scope.table) else { return value }
    return call(on: value) { [table = scope.table] in table.asRead($0, in: column) }
  }

  /// A column's value, where a NULL in a required column that awaits repair reads as the default.
  private func filledValue(_ column: Int, in scope: Scope) -> String {
    guard !trusts(scope), !scope.table.columns[column].isOptional, column != scope.table.id,
      let coding = scope.table.coding
    else { return scope.column(column) }
    let collation: String = scope.table.columns[column].kind == .uuid ? " COLLATE NOCASE" : ""
    return "coalesce(\(scope.column(column)), \(bind(coding.defaults[column])))\(collation)"
  }

  func hasStoredKey(_ column: Int, in scope: Scope) -> Bool {
    context.hasStoredKey(column, in: scope.table)
  }

  /// SQL for the value that the column sorts by: its stored sort key, a call that works that key
  /// out, or the column's own value.
  func key(_ column: Int, in scope: Scope) -> String {
    let definition: TableLayout.Column = scope.table.columns[column]
    if hasStoredKey(column, in: scope) { return "\(scope.alias).\(definition.sqlKey)" }
    let value: String = value(column, in: scope)
    return definition.hasKey ? call(on: value, definition.kind.key) : value
  }

  /// `SELECT` the integer key and `columns` `FROM` the root table.
  func select(_ columns: some Sequence<Int>) -> String {
    let list: [String] = [root.row] + columns.map { root.column($0) }
    return "SELECT \(list.joined(separator: ", ")) FROM \(root.from)"
  }

  /// A query that returns a row if the row with a given integer key meets the condition. Call it on
  /// a new builder, and bind that key as parameter 1.
  func testOfOneRow(_ condition: Condition) throws -> String {
    let key: String = bind(.null)
    let test: String = try sql(condition, in: root)
    return "SELECT 1 FROM \(root.from) NOT INDEXED WHERE \(root.row) = \(key) AND \(test)"
  }

  func whereClause(_ condition: Condition?) throws -> String {
    try condition.map { " WHERE \(try sql($0, in: root))" } ?? ""
  }

  func withStatement<T>(_ sql: String, _ body: (Statement) throws -> T) throws -> T {
    context.tablesRead.insert(root.table.name)
    return try context.connection.withStatement(sql) { statement in
      for (index, binder) in binders.enumerated() { try binder(statement, index + 1) }
      return try body(statement)
    }
  }

  /// The integer keys of the root table's rows, with `clauses` after `FROM`.
  func rows(_ clauses: String) throws -> [Int64] {
    var rows: [Int64] = []
    try each(select([]) + clauses) { rows.append($0.integer(0)) }
    return rows
  }

  /// The first column of a query's first row, or NULL if it has none.
  func firstValue(_ sql: String) throws -> SQLValue {
    try withStatement(sql) { try $0.step() ? $0[0] : .null }
  }

  func each(_ sql: String, _ body: (Statement) throws -> Void) throws {
    try withStatement(sql) { statement in
      while try statement.step() { try body(statement) }
    }
  }
}
