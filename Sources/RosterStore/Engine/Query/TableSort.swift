import Foundation

/// A sort, bound to a table. Rows that tie follow the integer key.
struct TableSort: Sendable {
  struct SortTerm: Sendable {
    let property: SortedProperty
    let isDescending: Bool
    let locale: Locale?
  }

  /// Makes the `WHERE` clause of a stretch of the order.
  typealias Slice = @Sendable (SQLBuilder) throws -> String

  let table: Table
  let terms: [SortTerm]
  /// The score among the keys, and how many of `terms` come before it. No index has its order.
  private(set) var score: (key: any RowScore, place: Int)?

  /// A score goes by the query's `filters`, and by what was `typed` into a list's search.
  init<M>(
    _ sort: [Sort<M>], filters: [Filter<M>?] = [], typed: String = "", in context: ReadContext
  ) throws {
    let model: ModelTable = try context.catalog.model(M.self)
    table = model.table
    var terms: [SortTerm] = []
    for key in sort {
      switch key.key {
      case .property(let declared):
        let property = try SortedProperty(declared, of: model, in: context)
        let locale: Locale? = property.codec?.kind == .text ? key.locale?.fixed : nil
        terms.append(SortTerm(property: property, isDescending: key.isDescending, locale: locale))
      case .score(let type):
        let conditions: [any CustomCondition] = filters.flatMap { $0?.condition.customParts ?? [] }
        score = score ?? type.init(for: conditions, typed: typed).map { ($0, terms.count) }
      }
    }
    self.terms = terms
  }

  /// Whether `ORDER BY` alone gives this order.
  var runsInSQL: Bool { terms.allSatisfy { $0.property.ownColumn != nil && $0.locale == nil } }

  /// The indexes that hold the rows in about this order, read one way or the other.
  var indexes: [TableLayout.Index] {
    guard score == nil, let first = terms.first?.property.ownColumn else { return [] }
    return table.layout.indexes.filter { $0.terms[0].column == table.columns[first].name }
  }

  /// Whether the table or an index holds the rows in just this order, so SQLite sorts nothing.
  var isStored: Bool {
    guard score == nil else { return false }
    guard let first = terms.first else { return true }
    if first.property.ownColumn == table.id, !table.columns[table.id].hasKey { return true }
    return hasIndex(reversed: false)
  }

  /// Returns false if an index gives this order when read forwards, true if one gives it when read
  /// backwards, and nil if none does. `fixed` are columns that the query fixes to one value.
  func readsIndexBackwards(after fixed: Set<Int> = []) -> Bool? {
    guard score == nil else { return nil }
    if hasIndex(reversed: false, after: fixed) { return false }
    // Two spellings of a UUID tie under SQLite's collation but differ as stored values. Reading
    // backwards has to recognize ties, so it is not used for a sort by UUID.
    let showsTies: Bool = terms.allSatisfy { $0.property.codec?.kind != .uuid }
    return showsTies && !terms.isEmpty && hasIndex(reversed: true, after: fixed) ? true : nil
  }

  /// Whether an index has exactly the sort's terms, after leading terms for the `fixed` columns.
  /// With `reversed`, each term must run in the opposite direction.
  private func hasIndex(reversed: Bool, after fixed: Set<Int> = []) -> Bool {
    let wanted: [TableLayout.IndexTerm?] = terms.map { term in
      term.property.ownColumn.map {
        TableLayout.IndexTerm(
          column: table.columns[$0].name, isDescending: term.isDescending != reversed)
      }
    }
    let fixedNames: [String] = fixed.map { table.columns[$0].name }
    return table.layout.indexes.contains { index in
      index.terms.prefix(fixed.count).allSatisfy { fixedNames.contains($0.column) }
        && Array(index.terms.dropFirst(fixed.count)) == wanted
    }
  }

  /// Cuts the order into consecutive slices, if reading about `count` rows is worth sharing among
  /// connections. Slices are ranges of the first sort key. An `OFFSET` would gain little, since
  /// skipping half an index takes over half as long as reading it.
  func slices(of count: Int, in context: ReadContext) throws -> [Slice] {
    let whole: [Slice] = [{ _ in "" }]
    guard context.shouldSlice(count, of: table), let first = terms.first,
      let column = first.property.ownColumn
    else { return whole }
    let middle: SQLValue = try middleKey(of: column, in: context)
    guard !middle.isNull else { return whole }
    var slices: [Slice] = []
    for (test, value) in [("IS", SQLValue.null), ("<", middle), (">=", middle)] {
      let slice: Slice = { " WHERE \($0.key(column, in: $0.root)) \(test) \($0.bind(value))" }
      let builder = SQLBuilder(table, in: context)
      let hasRows: Bool = try builder.withStatement(builder.select([]) + slice(builder)) {
        try $0.step()
      }
      if hasRows { slices.append(slice) }
    }
    return first.isDescending ? slices.reversed() : slices
  }

  /// About the median of what a column sorts by, from rows spread evenly over the table.
  private func middleKey(of column: Int, in context: ReadContext) throws -> SQLValue {
    let builder = SQLBuilder(table, in: context)
    let key: String = builder.key(column, in: builder.root)
    let sql = """
      WITH RECURSIVE _roster_steps(_roster_step) AS
      (SELECT 0 UNION ALL SELECT _roster_step + 1 FROM _roster_steps LIMIT 255)
      SELECT (SELECT \(key) FROM \(builder.root.from)
      WHERE \(builder.root.row) >= ends.first + (ends.last - ends.first) / 255 * _roster_step
      ORDER BY \(builder.root.row)) FROM (\(table.sqlEnds)) AS ends, _roster_steps
      ORDER BY 1 LIMIT 1 OFFSET 127
      """
    return try builder.firstValue(sql)
  }

  /// The `ORDER BY` clause for the leading terms that SQL can sort by. For a term with a locale,
  /// SQL's order is only close to the right one, but that leaves Swift's sort little to do.
  func clause(_ builder: SQLBuilder, reversingTies: Bool = false) throws -> String {
    var keys: [String] = terms.prefix { $0.property.ownColumn != nil }.compactMap { term in
      term.property.ownColumn.map {
        builder.key($0, in: builder.root) + (term.isDescending ? " DESC" : "")
      }
    }
    if let score, runsInSQL { keys.insert(try score.key.sql(in: builder), at: score.place) }
    let ties: String = builder.root.row + (reversingTies ? " DESC" : "")
    return " ORDER BY \((keys + [ties]).joined(separator: ", "))"
  }

  func key(of row: Row, in context: ReadContext) throws -> SortKey {
    var parts: [SortKey.KeyPart] = []
    parts.reserveCapacity(terms.count + 1)
    for term in terms {
      let value: SortValue = try term.property.value(of: row, in: context)
      parts.append(
        SortKey.KeyPart(
          value: term.property.key(of: value, locale: term.locale), isDescending: term.isDescending)
      )
    }
    if let score {
      let builder = SQLBuilder(table, in: context)
      let value: SQLValue = try builder.firstValue(
        """
        SELECT \(try score.key.sql(in: builder)) FROM \(builder.root.from) \
        WHERE \(builder.root.row) = \(builder.bind(.integer(row.number)))
        """)
      parts.insert(SortKey.KeyPart(value: .stored(value)), at: score.place)
    }
    parts.append(SortKey.KeyPart(value: .stored(.integer(row.number))))
    return SortKey(parts: parts)
  }

  /// The same key, from a statement that selects what each term sorts by in SQL.
  func key(ofRow number: Int64, from statement: Statement, firstColumn: Int) -> SortKey {
    var parts: [SortKey.KeyPart] = []
    parts.reserveCapacity(terms.count + 1)
    for index in terms.indices {
      var key: SQLValue = statement[firstColumn + index]
      // SQL compares UUIDs as they are, with a collation that ignores their case.
      if case .text = key, terms[index].property.codec?.kind == .uuid {
        key = ColumnKind.uuid.key(of: key)
      }
      parts.append(SortKey.KeyPart(value: .stored(key), isDescending: terms[index].isDescending))
    }
    parts.append(SortKey.KeyPart(value: .stored(.integer(number))))
    return SortKey(parts: parts)
  }

  /// Sorts the rows that meet the condition in Swift, and returns what `keep` makes of each, in
  /// order. The rows that `keep` gets have values only for `columns` and the sort's own columns.
  func sorted<T: Sendable>(
    where condition: Condition?, reading columns: [Int] = [], in context: ReadContext,
    keep: (Row) throws -> T
  ) throws -> [T] {
    let builder = SQLBuilder(table, in: context)
    let values: String = table.sqlValues(only: columns + terms.flatMap(\.property.rootColumns))
    let select = "SELECT \(builder.root.row), \(values) FROM \(builder.root.from)"
    let rows: [(key: SortKey, kept: T)] = try collecting { rows in
      try builder.each(select + builder.whereClause(condition) + clause(builder)) { statement in
        try context.connection.checkForStop()
        let row = Row(statement)
        rows.append((try key(of: row, in: context), try keep(row)))
      }
      var comparisons = 0
      try rows.sort { left, right in
        comparisons += 1
        if comparisons & 0x3FF == 0 { try context.connection.checkForStop() }
        return left.key < right.key
      }
    }
    return rows.map(\.kept)
  }
}
