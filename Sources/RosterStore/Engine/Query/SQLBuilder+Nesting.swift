/// Conditions that do not fit in one statement. The statement calls a Swift function, which
/// evaluates them for each row.
extension SQLBuilder {
  /// SQLite's parser has a stack of 100 entries. The rest is for the statement around a condition,
  /// and for the innermost comparison.
  static let parserDepth: Int = 56

  /// How many entries stay on that stack while SQLite reads the parts of a condition.
  func parserEntries(for condition: Condition, in scope: Scope) -> Int {
    switch condition {
    case .all(let parts), .any(let parts): entries(joining: parts.count)
    case .contains(let runs, _): entries(joining: runs.count)
    case .not: 1
    case .related(let column, _): scope.table.columns[column].isList ? 18 : 9
    case .having: 12
    default: 0
    }
  }

  /// The entries that `joined` takes for this many parts. It nests them in groups of 40, and each
  /// level takes three.
  private func entries(joining count: Int) -> Int { count > 1600 ? 9 : count > 40 ? 6 : 3 }

  /// Returns SQL that tests each row by running a separate statement. It is for a condition that is
  /// nested too deeply for SQLite's parser.
  func apart(_ condition: Condition, in scope: Scope) throws -> String {
    let builder = SQLBuilder(scope.table, in: context, isForOneRow: true)
    builder.isNegated = isNegated
    let sql: String = try builder.testOfOneRow(condition)
    // This builder must also know which references the separate statement follows.
    for path in builder.paths { _ = try path.reduce(scope) { try follow($1, from: $0) } }
    return call(on: scope.row) { row in
      try builder.withStatement(sql) { statement in
        try statement.bind(row, at: 1)
        return SQLValue(try statement.step())
      }
    }
  }

  /// Returns SQL that passes `test` the values at the end of each chain of columns.
  func paths(_ paths: [[Int]], in scope: Scope, _ test: @escaping ([[SQLValue]]) throws -> Bool)
    throws -> String
  {
    let chains: [[(column: Int, model: ModelTable)]] = try paths.map { path in
      var scopes: [Scope] = [scope]
      for column in path.dropLast() {
        scopes.append(try follow(.forward(column), from: scopes[scopes.count - 1]))
      }
      return Array(zip(path, try scopes.map { try ModelTable($0.table) }))
    }
    return call(on: scope.row) { [context] row in
      let values: [SQLValue]? = try context.values(ofRow: row.integer ?? 0, in: scope.table)
      return SQLValue(try test(chains.map { try context.values(along: $0, from: values) }))
    }
  }
}
