extension SQLBuilder {
  /// SQL that is true where the condition is, and false or NULL elsewhere. `depth` is how much of
  /// SQLite's parser stack the conditions around it take.
  func sql(_ condition: Condition, in scope: Scope, depth: Int = 0) throws -> String {
    let depth: Int = depth + parserEntries(for: condition, in: scope)
    guard depth <= SQLBuilder.parserDepth else { return try apart(condition, in: scope) }
    func inner(_ part: Condition) throws -> String { try sql(part, in: scope, depth: depth) }
    func negated(_ part: Condition) throws -> String {
      isNegated.toggle()
      defer { isNegated.toggle() }
      // `NOT` would leave NULL as NULL, where the negation has to be true.
      return "(\(try inner(part))) IS NOT 1"
    }
    return switch condition {
    case .all(let parts): joined(try parts.map(inner), " AND ") ?? "1"
    case .any(let parts): joined(try parts.map(inner), " OR ") ?? "0"
    case .not(let part): try negated(part)
    case .compare(let left, let comparison, let right): compare(left, comparison, right, in: scope)
    case .member(let column, let set): member(column, of: set, in: scope)
    case .refers(let column, let id):
      scope.table.columns[column].isList
        ? links(column, in: scope) { "\($0) = \(bind(id.stored))" }
        : compare(.column(column), .equal, .value(id.stored), in: scope)
    case .related(let column, let inner): try related(column, inner, in: scope, depth: depth)
    case .having(let reference, let inner): try having(reference, inner, in: scope, depth: depth)
    case .contains(let runs, let name): contains(runs, in: derivedValue(name, in: scope))
    case .among(let rows): among(rows, in: scope)
    case .test(let column, let test): call(on: value(column, in: scope)) { try .init(test($0)) }
    case .paths(let paths, let test): try self.paths(paths, in: scope, test)
    case .row(let test): try row(in: scope, test)
    case .unresolved(let unresolved): try inner(unresolved.condition(on: ModelTable(scope.table)))
    }
  }

  // Joins the parts in nested groups of 40. SQLite limits an expression's depth, and a flat chain
  // is as deep as it is long.
  private func joined(_ parts: [String], _ separator: String) -> String? {
    guard parts.count > 1 else { return parts.first }
    guard parts.count > 40 else { return "(\(parts.joined(separator: separator)))" }
    let runs: [String] = stride(from: 0, to: parts.count, by: 40).compactMap {
      joined(Array(parts[$0...].prefix(40)), separator)
    }
    return joined(runs, separator)
  }

  private func compare(_ left: Operand, _ comparison: Comparison, _ right: Operand, in scope: Scope)
    -> String
  {
    let columns: [Int] = [left, right].compactMap {
      if case .column(let index) = $0 { index } else { nil }
    }
    let kind: ColumnKind = columns.first.map { scope.table.columns[$0].kind } ?? .blob
    let isText: Bool = kind == .text
    // Text is compared in one of three ways: by its bytes if it is stored in canonical form, by its
    // stored sort key, or else by a collation that calls Swift. The first two serve only for
    // equality. Decimals are stored as text, and always compared by their keys.
    let isEquality: Bool = comparison == .equal && trusts(scope)
    let isCanonical: Bool =
      isEquality && columns.allSatisfy { context.isSpeltOneWay($0, in: scope.table) }
    let hasKeys: Bool = columns.allSatisfy { hasStoredKey($0, in: scope) }
    let usesKeys: Bool = kind == .decimal || (isText && isEquality && !isCanonical && hasKeys)
    func operand(_ operand: Operand) -> String {
      switch operand {
      // Swift's `<` can tell two spellings of one text apart, so it gets the one that was given.
      case .value(let value) where isText && !usesKeys && !isCanonical: bind(value)
      case .value(let value): bind(usesKeys ? kind.key(of: value) : kind.canonical(value))
      case .column(let column): usesKeys ? key(column, in: scope) : value(column, in: scope)
      }
    }
    let collation: String = isText && !usesKeys && !isCanonical ? " COLLATE roster_swift" : ""
    return "\(operand(left)) \(comparison.rawValue) \(operand(right))\(collation)"
  }

  private func member(_ column: Int, of set: ValueSet, in scope: Scope) -> String {
    let kind: ColumnKind = scope.table.columns[column].kind
    let value: String = value(column, in: scope)
    let isCanonical: Bool =
      kind == .text && context.isSpeltOneWay(column, in: scope.table)
    let usesKeys: Bool = !isCanonical && hasStoredKey(column, in: scope)
    let comparesInSQL: Bool = isCanonical || usesKeys || !kind.hasKey
    guard !isForOneRow, comparesInSQL, !set.values.contains(.null) else {
      return call(on: value) { SQLValue(set.contains($0)) }
    }
    // One JSON array serves any number of values, and lets SQLite use the column's index.
    let fitsJSON: Bool = set.values.allSatisfy {
      kind == .integer ? $0.integer != nil : $0.text?.utf8.contains(0) == false
    }
    if fitsJSON, !usesKeys {
      return "\(value) IN (SELECT value FROM json_each(\(bind(.list(Array(set.values))))))"
    }
    // JSON can hold neither a sort key nor every Double exactly. So `json_each` only supplies the
    // indexes 0, 1, 2 and so on, and a Swift function returns the value for each.
    let values: [SQLValue] = set.values.map { usesKeys && kind == .text ? kind.key(of: $0) : $0 }
    let each: String = call(on: "key") { $0.integer.map { values[Int($0)] } ?? .null }
    let counter: String = "[\(repeatElement("0", count: values.count).joined(separator: ","))]"
    return """
      \(usesKeys ? key(column, in: scope) : value) \
      IN (SELECT \(each) FROM json_each(\(bind(.text(counter)))))
      """
  }

  /// SQL that is true for the rows with these integer keys. A query that tests one row looks its
  /// key up in a set. A query that finds rows uses `IN`, so that SQLite can start from the keys.
  func among(_ rows: [Int64], in scope: Scope) -> String {
    guard isForOneRow else {
      let list: String = bind(.list(rows.map { .integer($0) }))
      return "\(scope.row) IN (SELECT value FROM json_each(\(list)))"
    }
    let set = RowFinder(rows)
    return call(on: scope.row) { SQLValue($0.integer.map(set.contains) == true) }
  }

  private func contains(_ runs: [[UInt8]], in bytes: String) -> String {
    joined(runs.map { "roster_contains(\(bytes), \(bind(.blob($0))))" }, " AND ") ?? "1"
  }

  /// SQL for a derived column's value: the column itself, or a call that works the value out if the
  /// file's column is not current.
  func derivedValue(_ name: String, in scope: Scope) -> String {
    let stored: DerivedColumn? = scope.table.derivedColumns.first { $0.name == name }
    guard !context.hasDerivedColumn(name, in: scope.table), let stored else {
      return "\(scope.alias).\(name)"
    }
    return callWithValues(in: scope) { values in
      stored.value(scope.table.coding.map { $0.filling(values, from: $0.defaults) } ?? values)
    }
  }

  private func row(in scope: Scope, _ test: @escaping (any Model) throws -> Bool) throws -> String {
    let coding: ModelCoding = try ModelTable(scope.table).coding
    let call: String = callWithValues(in: scope) { [context, isNegated] values in
      // A row that cannot be tested is listed, so that its error shows.
      SQLValue(try context.model(from: values, as: coding).map(test) ?? !isNegated)
    }
    // Wrap the call in a subquery, which SQLite tests after the other conditions. A bare call needs
    // only the row's key, so SQLite would run this slow test first.
    return "(SELECT \(call))"
  }

  // A function takes at most 127 arguments, so it is given the row's key and reads the rest.
  func callWithValues(in scope: Scope, _ body: @escaping ([SQLValue]) throws -> SQLValue)
    -> String
  {
    call(on: scope.row) { [context] row in
      try row.integer.flatMap { try context.values(ofRow: $0, in: scope.table) }.map(body) ?? .null
    }
  }
}
