extension ListPlan {
  /// Rows in sort order, and their sections if they are grouped.
  private typealias Scan = (rows: RowList, sections: SectionBuilder?)

  /// Reads every row that the filter takes, in the order shown. The search is not applied.
  /// - Complexity: O(n) where an index gives the order, and O(n log n) elsewhere.
  func load(in context: ReadContext) throws -> ListOrder {
    let runsInSQL: Bool = sort.runsInSQL && (grouping == nil || grouping?.property.ownColumn != nil)
    let (rows, sections): Scan = try runsInSQL ? scan(in: context) : sortInSwift(in: context)
    guard let (positions, groups) = sections?.finish() else {
      return ListOrder(rows: rows, sections: rows.count == 0 ? [] : [(.whole, rows.count)])
    }
    return ListOrder(rows: rows.picking(positions), sections: groups)
  }

  /// Reads every row, for an order or a group that only Swift can work out.
  private func sortInSwift(in context: ReadContext) throws -> Scan {
    let columns: [Int] = [table.id] + (grouping?.property.rootColumns ?? [])
    let sorted: [(Int64, RowID, SortValue?)] = try sort.sorted(
      where: filter, reading: columns, in: context
    ) { row in
      let group: SortValue? = try grouping?.property.value(of: row, in: context)
      return (row.number, id(of: row.values, row: row.number), group)
    }
    var rows = RowList(idKind: idKind)
    var sections: SectionBuilder? = grouping.map { SectionBuilder($0) }
    for (number, id, value) in sorted {
      rows.append(number, id: id)
      if let value { sections?.deal(value) }
    }
    return (rows, sections)
  }

  /// The query that reads the order: the integer key, the id, then the grouped column if it is given.
  /// Where it walks an index backwards, the sort's keys follow, and rows that tie come in reverse.
  func orderQuery(
    _ builder: SQLBuilder, group: Int?, backwards: Bool = false, where restriction: String = ""
  ) throws -> String {
    let root: SQLBuilder.Scope = builder.root
    let values: [String] = [table.hasIntegerID ? nil : table.id, group].compactMap { $0 }
      .map(root.column)
    let keys: [String] = (backwards ? sort.terms : []).compactMap(\.property.ownColumn)
      .map { builder.key($0, in: root) }
    let columns: String = ([root.row] + values + keys).joined(separator: ", ")
    return try "SELECT \(columns) FROM \(root.from)\(restriction)"
      + sort.clause(builder, reversingTies: backwards)
  }

  /// Reads the rows in an order that SQL can give.
  ///
  /// Walking an index while looking up each row in the table is many times slower than reading the
  /// index and the table one after the other. So the filter is answered first, the index is walked
  /// next, and a grouped column that the index lacks is read last.
  private func scan(in context: ReadContext) throws -> Scan {
    let indexes: [TableLayout.Index] = sort.indexes
    let group: Int? = grouping?.property.ownColumn
    let filtered: TableSort.Slice = { try $0.whereClause(filter) }
    let fixed = Set<Int>(fixedValues.keys)
    let filterOnlyFixesValues: Bool = filter?.requirements.count == fixed.count
    if filterOnlyFixesValues, let backwards = sort.readsIndexBackwards(after: fixed), !fixed.isEmpty
    {
      // An index holds just these rows, side by side and in order.
      return try walk([filtered], backwards: backwards, group: group, in: context)
    }
    // No index gives the order, so SQLite has to sort.
    guard !indexes.isEmpty || sort.score != nil else {
      let room: Int = filter == nil ? try context.estimatedCount(of: table) : 0
      return try walk([filtered], room: room, group: group, in: context)
    }
    let query = TableQuery(table, in: context)
    let found: [Int64]? = try filter.map { try query.rowsInHalves(where: $0) }
    // No index has the order of a score. And sorting a few rows is quicker than walking an index.
    if let found, try sort.score != nil || areFew(found.count, in: context) {
      let among: TableSort.Slice = { " NOT INDEXED WHERE \($0.among(found, in: $0.root))" }
      return try walk([among], group: group, in: context)
    }
    let taken: RowFinder? = found.map(RowFinder.init)
    let count: Int = try context.estimatedCount(of: table)
    let slices: [TableSort.Slice] = try sort.slices(of: count, in: context)
    let backwards: Bool = sort.readsIndexBackwards() == true
    func walkIndex(group: Int?) throws -> Scan {
      try walk(slices, backwards: backwards, taking: taken, room: count, group: group, in: context)
    }
    guard let grouping, let group,
      !indexes.contains(where: { $0.covers.contains(table.columns[group].name) })
    else { return try walkIndex(group: group) }

    // The index lacks the grouped column. Read the order, and then that column in one scan.
    let rows: RowList = try walkIndex(group: nil).rows
    let finder = RowFinder(rows.numbers)
    var sections = SectionBuilder(grouping, count: rows.count)
    let builder = SQLBuilder(table, in: context)
    try builder.each(builder.select([group])) { statement in
      guard let position = finder.position(of: statement.integer(0)) else { return }
      sections.deal(column: 1, of: statement, at: position)
    }
    return (rows, sections)
  }

  /// Runs the order query for each slice, and joins the results.
  ///
  /// Rows that are not in `taken` are skipped. `room` is how many rows to reserve memory for. If
  /// `group` names a column, the rows are also dealt into sections by it.
  private func walk(
    _ slices: [TableSort.Slice], backwards: Bool = false, taking taken: RowFinder? = nil,
    room: Int = 0, group: Int?,
    in context: ReadContext
  ) throws -> Scan {
    var parts: [Scan] = try context.read(slices, of: table) { context, slice in
      var rows = RowList(idKind: idKind)
      var sections: SectionBuilder? = group == nil ? nil : grouping.map { SectionBuilder($0) }
      rows.reserve(min(room, 1 << 21))
      sections?.reserve(min(room, 1 << 21))
      let builder = SQLBuilder(table, in: context)
      let sql: String = try orderQuery(
        builder, group: group, backwards: backwards, where: try slice(builder))
      let groupColumn: Int = table.hasIntegerID ? 1 : 2
      let firstKey: Int = groupColumn + (group == nil ? 0 : 1)
      var ties = TieFinder(columns: firstKey..<firstKey + sort.terms.count)
      try builder.withStatement(sql) { statement in
        while try statement.step() {
          let number: Int64 = statement.integer(0)
          if taken?.contains(number) == false { continue }
          // Read backwards, an index gives rows that tie in reverse. Put each run back in order.
          if backwards, let run = ties.run(endedBy: statement, at: rows.count) {
            rows.reverse(run)
            sections?.reverse(run)
          }
          rows.append(number, from: statement)
          sections?.deal(column: groupColumn, of: statement)
        }
      }
      if backwards {
        rows.reverse(ties.start..<rows.count)
        sections?.reverse(ties.start..<rows.count)
      }
      return (rows, sections)
    }
    var (rows, sections): Scan = parts.removeFirst()
    for (moreRows, moreSections) in parts {
      rows.append(contentsOf: moreRows)
      if let moreSections { sections?.append(contentsOf: moreSections) }
    }
    return (rows, sections)
  }

  /// Whether sorting this many rows is quicker than walking an index of the whole table. Sorting
  /// one row costs as much as walking past 32, so this asks if the table has over 32 times as many.
  private func areFew(_ count: Int, in context: ReadContext) throws -> Bool {
    try context.connection.integer(
      "SELECT 1 FROM \(table.sqlName) LIMIT 1 OFFSET ?", [.integer(Int64(count) * 32)]) != nil
  }

  /// The integer keys of the rows that the search finds, or nil if there is no search. The result
  /// may include rows that are not in `listed`.
  func hits(among listed: @autoclosure () -> [Int64], count: Int, in context: ReadContext)
    throws -> [Int64]?
  {
    let query = TableQuery(table, in: context)
    guard let search = try query.spedUp(search) else { return nil }
    if case .among(let rows) = search { return rows }
    guard filter != nil, try areFew(count, in: context) else {
      return try query.rowsInHalves(where: search)
    }
    return try query.rows(among: listed(), where: search)
  }
}
