import Foundation

/// A sort, bound to a table. Rows that tie follow the integer key.
struct Ordering: Sendable {
  struct Term: Sendable {
    let source: Source
    let isDescending: Bool
    let locale: Locale?
  }

  /// Makes the `WHERE` clause of a stretch of the order.
  typealias Slice = @Sendable (SQLBuilder) throws -> String

  let table: Table
  let terms: [Term]

  init<M>(_ sort: [Sort<M>], in session: Session) throws {
    let table: Table = try session.catalog.table(M.self)
    self.table = table
    terms = try sort.map { key in
      let source: Source = try Source(key.property, of: table, in: session)
      return Term(
        source: source, isDescending: key.isDescending,
        locale: source.codec?.kind == .text ? key.locale : nil)
    }
  }

  /// Whether `ORDER BY` alone gives this order.
  var runsInSQL: Bool { terms.allSatisfy { $0.source.ownColumn != nil && $0.locale == nil } }

  /// The indexes that hold the rows in about this order, read one way or the other.
  var indexes: [Layout.Index] {
    guard let first = terms.first?.source.ownColumn else { return [] }
    return table.layout.indexes.filter { $0.terms[0].column == table.columns[first].name }
  }

  /// Whether the table or an index holds the rows in just this order, so SQLite sorts nothing.
  var isStored: Bool {
    guard let first = terms.first else { return true }
    if first.source.ownColumn == table.id, !table.columns[table.id].hasKey { return true }
    let wanted: [Layout.Term?] = terms.map { term in
      term.source.ownColumn.map {
        Layout.Term(column: table.columns[$0].name, isDescending: term.isDescending)
      }
    }
    return indexes.contains { $0.terms == wanted }
  }

  /// Cuts about `count` rows into stretches that follow each other, where that is worth it. They are
  /// ranges of the first key, since to skip half an index takes over half as long as to read it.
  func slices(of count: Int, in session: Session) throws -> [Slice] {
    let whole: [Slice] = [{ _ in "" }]
    guard session.shares(count, of: table), let first = terms.first,
      let column = first.source.ownColumn
    else { return whole }
    let middle: SQLValue = try session.middleKey(of: column, in: table)
    guard !middle.isNull else { return whole }
    var slices: [Slice] = []
    for (test, value) in [("IS", SQLValue.null), ("<", middle), (">=", middle)] {
      let slice: Slice = { " WHERE \($0.key(column, in: $0.root)) \(test) \($0.bind(value))" }
      let builder: SQLBuilder = SQLBuilder(table, in: session)
      let hasRows: Bool = try builder.withStatement(builder.select([]) + slice(builder)) {
        try $0.step()
      }
      if hasRows { slices.append(slice) }
    }
    return first.isDescending ? slices.reversed() : slices
  }

  /// As much of the order as SQL knows. With a locale that is close, and leaves Swift little to do.
  func clause(_ builder: SQLBuilder) -> String {
    let keys: [String] = terms.prefix { $0.source.ownColumn != nil }.compactMap { term in
      term.source.ownColumn.map {
        builder.key($0, in: builder.root) + (term.isDescending ? " DESC" : "")
      }
    }
    return " ORDER BY \((keys + [builder.root.row]).joined(separator: ", "))"
  }

  func key(of row: Row, in session: Session) throws -> SortKey {
    var parts: [SortKey.Part] = []
    parts.reserveCapacity(terms.count + 1)
    for term in terms {
      let value: SortValue = try term.source.value(of: row, in: session)
      parts.append(
        SortKey.Part(
          value: term.source.key(of: value, locale: term.locale), isDescending: term.isDescending))
    }
    parts.append(SortKey.Part(value: .stored(.integer(row.number))))
    return SortKey(parts: parts)
  }

  /// Sorts in Swift. Returns what `keep` makes of each row that meets the condition, in order.
  func sorted<T>(where condition: Condition?, in session: Session, keep: (Row) throws -> T) throws
    -> [T]
  {
    let builder: SQLBuilder = SQLBuilder(table, in: session)
    var rows: [(key: SortKey, kept: T)] = []
    try builder.each(
      builder.select(table.columns.indices) + builder.whereClause(condition) + clause(builder)
    ) { statement in
      let row: Row = Row(statement)
      rows.append((try key(of: row, in: session), try keep(row)))
    }
    var comparisons: Int = 0
    try rows.sort { left, right in
      comparisons += 1
      if comparisons & 0xFFF == 0, session.connection.shouldStop?() == true {
        throw CancellationError()
      }
      return left.key < right.key
    }
    return rows.map(\.kept)
  }
}
