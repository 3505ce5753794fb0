extension ListPlan {
  /// Every row that the filter takes, the search aside, in the order shown.
  package func load(in session: Session) throws -> (
    rows: RowList, sections: [(group: Group, count: Int)]
  ) {
    let runsInSQL: Bool = ordering.runsInSQL && (grouper == nil || grouper?.source.ownColumn != nil)
    let (rows, dealer): (RowList, Dealer?) = try runsInSQL ? scan(in: session) : sort(in: session)
    guard let (positions, sections) = dealer?.finish() else {
      return (rows, rows.count == 0 ? [] : [(.whole, rows.count)])
    }
    return (rows.picking(positions), sections)
  }

  /// For an order or a group that only Swift can work out.
  private func sort(in session: Session) throws -> (RowList, Dealer?) {
    let sorted: [(Int64, RowID, SortValue?)] = try ordering.sorted(where: filter, in: session) {
      (
        $0.number, id(of: $0.values, row: $0.number),
        try grouper?.source.value(of: $0, in: session)
      )
    }
    var rows: RowList = RowList(idKind: idKind)
    var dealer: Dealer? = grouper.map { Dealer($0) }
    for (number, id, value) in sorted {
      rows.append(number, id: id)
      if let value { dealer?.deal(value) }
    }
    return (rows, dealer)
  }

  /// The query that reads the order: the integer key, the id, then the grouped column if it is given.
  func orderQuery(_ builder: SQLBuilder, group: Int?, where restriction: String = "") -> String {
    let columns: [Int?] = [table.hasIntegerID ? nil : table.id, group]
    return builder.select(columns.compactMap { $0 }) + restriction + ordering.clause(builder)
  }

  /// Walking an index and visiting each row in the table is many times slower than reading the two
  /// one after the other. So the filter is answered first, and groups that the index lacks after.
  private func scan(in session: Session) throws -> (RowList, Dealer?) {
    let indexes: [Layout.Index] = ordering.indexes
    let group: Int? = grouper?.source.ownColumn
    guard !indexes.isEmpty else {
      let room: Int = filter == nil ? try session.estimatedCount(of: table) : 0
      return try walk([{ try $0.whereClause(filter) }], room: room, group: group, in: session)
    }
    let found: [Int64]? = try filter.map { try session.rows(in: table, where: $0) }
    if let found, try areFew(found.count, in: session) {
      let among: Ordering.Slice = { builder in
        let list: String = builder.bind(.list(found.map { .integer($0) }))
        return " NOT INDEXED WHERE \(builder.root.row) IN (SELECT value FROM json_each(\(list)))"
      }
      return try walk([among], group: group, in: session)
    }
    let taken: RowSet? = found.map(RowSet.init)
    let count: Int = try session.estimatedCount(of: table)
    let slices: [Ordering.Slice] = try ordering.slices(of: count, in: session)
    guard let grouper, let group,
      !indexes.contains(where: { $0.covers.contains(table.columns[group].name) })
    else { return try walk(slices, taking: taken, room: count, group: group, in: session) }

    let rows: RowList = try walk(slices, taking: taken, room: count, group: nil, in: session).0
    let finder: RowFinder = RowFinder(rows.numbers)
    var dealer: Dealer = Dealer(grouper, count: rows.count)
    let builder: SQLBuilder = SQLBuilder(table, in: session)
    try builder.each(builder.select([group])) { statement in
      guard let position = finder.position(of: statement.integer(0)) else { return }
      dealer.deal(column: 1, of: statement, at: position)
    }
    return (rows, dealer)
  }

  /// Runs the order query for each slice, and deals the rows if `group` is given.
  private func walk(
    _ slices: [Ordering.Slice], taking taken: RowSet? = nil, room: Int = 0, group: Int?,
    in session: Session
  ) throws -> (RowList, Dealer?) {
    var parts: [(RowList, Dealer?)] = try session.read(slices, of: table) { session, slice in
      var rows: RowList = RowList(idKind: idKind)
      var dealer: Dealer? = group == nil ? nil : grouper.map { Dealer($0) }
      rows.reserve(min(room, 1 << 21))
      dealer?.reserve(min(room, 1 << 21))
      let builder: SQLBuilder = SQLBuilder(table, in: session)
      let sql: String = orderQuery(builder, group: group, where: try slice(builder))
      let groupColumn: Int = table.hasIntegerID ? 1 : 2
      try builder.withStatement(sql) { statement in
        while try statement.step() {
          let number: Int64 = statement.integer(0)
          if taken?.contains(number) == false { continue }
          rows.append(number, from: statement)
          dealer?.deal(column: groupColumn, of: statement)
        }
      }
      return (rows, dealer)
    }
    var (rows, dealer): (RowList, Dealer?) = parts.removeFirst()
    for (moreRows, moreDealt) in parts {
      rows.append(contentsOf: moreRows)
      if let moreDealt { dealer?.append(contentsOf: moreDealt) }
    }
    return (rows, dealer)
  }

  /// Sorting a row costs about as much as passing 32 in an index.
  private func areFew(_ count: Int, in session: Session) throws -> Bool {
    try session.connection.integer(
      "SELECT 1 FROM \(table.sqlName) LIMIT 1 OFFSET ?", [.integer(Int64(count) * 32)]) != nil
  }

  /// The rows that the search finds, or nil where there is none.
  package func hits(among listed: @autoclosure () -> [Int64], count: Int, in session: Session)
    throws -> [Int64]?
  {
    guard let search else { return nil }
    guard filter != nil, try areFew(count, in: session) else {
      return try rows(where: search, in: session)
    }
    return try session.rows(among: listed(), in: table, where: search)
  }

  /// The rows that a search finds, from both halves of a large table at once. Other connections are
  /// checked against one table's log, so a query that follows references is not cut.
  private func rows(where search: Condition, in session: Session) throws -> [Int64] {
    guard paths.isEmpty, session.shares(try session.estimatedCount(of: table), of: table) else {
      return try session.rows(in: table, where: search)
    }
    let middle: SQLValue = .integer(try session.middleRow(of: table))
    return try session.read(["<", ">="], of: table) { session, test in
      let builder: SQLBuilder = SQLBuilder(table, in: session)
      let half: String = "\(builder.root.row) \(test) \(builder.bind(middle))"
      return try builder.rows(" WHERE \(half) AND \(builder.sql(search, in: builder.root))")
    }.reduce(into: [], +=)
  }
}

extension Session {
  /// Those of `numbers` that meet a condition, each tested by itself.
  func rows(among numbers: [Int64], in table: Table, where condition: Condition?) throws -> [Int64]
  {
    guard let condition, !numbers.isEmpty else { return numbers }
    let builder: SQLBuilder = SQLBuilder(table, in: self, isForOneRow: true)
    let row: String = builder.bind(.null)
    let sql: String = """
      SELECT 1 FROM \(builder.root.from) NOT INDEXED WHERE \(builder.root.row) = \(row) \
      AND \(try builder.sql(condition, in: builder.root))
      """
    return try builder.withStatement(sql) { statement in
      try numbers.filter { number in
        try statement.bind([.integer(number)])
        return try statement.step()
      }
    }
  }
}
