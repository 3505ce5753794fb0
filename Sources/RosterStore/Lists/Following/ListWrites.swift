/// What has been written to a list's tables since it last looked.
struct ListWrites {
  /// The rows of the list's own table.
  let own: WrittenRows
  /// Rows that may have changed places because a row that is related to them was written.
  private(set) var referrers: Set<Int64> = []
  /// The list's sections, if a write to their parents may have changed them.
  private(set) var sections: SectionTable?
  private let plan: ListPlan
  private let context: ReadContext
  /// The written rows of each table that was asked about, by its name.
  let byTable: [String: WrittenRows]

  /// Reads the logs after `cursors`. Returns nil if they cannot say exactly what has changed, in
  /// which case the list must load again.
  /// - Complexity: O(k) lookups, for k rows that were written or are among `referrers`.
  init?(to plan: ListPlan, since cursors: [String: Int64], in context: ReadContext) throws {
    var byTable: [String: WrittenRows] = [:]
    for (name, cursor) in cursors {
      guard let table = context.tables[name],
        let written = try WrittenRows(
          in: context.log(of: table), after: cursor, trustsOldValues: !context.hasAppTriggers)
      else { return nil }
      let mayLackRemovals: Bool =
        context.staleTables.contains(name) && context.tablesWithAppKeys.contains(name)
      guard written.isEmpty || !mayLackRemovals else { return nil }
      byTable[name] = written
    }
    guard let own = byTable[plan.table.name] else { return nil }
    self.own = own
    self.plan = plan
    self.context = context
    self.byTable = byTable
    for (path, columns) in plan.columnsRead {
      guard let rows = try rows(concernedByWritesAt: path, in: columns) else { return nil }
      referrers.formUnion(rows)
    }
    // The rest is for a list whose sections are parents. If those were written, read them again,
    // and place again the rows of each section that came, went or moved.
    guard let parents = plan.grouping?.parents, let old = plan.grouping?.sections else { return }
    var written: [[Hop]: Set<RowID>] = [:]
    for (path, columns) in parents.columnsRead {
      written[path] = try changedIDs(at: path, in: columns)
    }
    guard written.values.contains(where: { !$0.isEmpty }) || mayLackParents else { return }
    sections = try plan.readingParents(
      after: old, written: written[[.forward(parents.link)]] ?? [], in: context
    ).grouping?.sections
    let link: TableLayout.Column = plan.table.columns[parents.link]
    let displaced: [RowID] = sections?.displaced(since: old).flatMap(link.targets) ?? []
    referrers.formUnion(try rows(leading: [.forward(parents.link)], to: Set(displaced)))
  }

  /// Whether nothing needs to be placed again, neither a row nor a section.
  var isEmpty: Bool { count == 0 && sections == nil }

  /// Whether parents may have been deleted unnoticed. A bulk write does not log the ids of the rows
  /// that it removes.
  private var mayLackParents: Bool { byTable.values.contains(where: \.hasBulkWrites) }

  /// The head of each log, by table name.
  var cursors: [String: Int64] { byTable.mapValues(\.head) }

  /// The rows that must be placed again: `own` and `referrers`.
  var rows: [Int64] { own.rows + referrers.filter { !own.contains($0) } }
  /// An upper bound on `rows.count`. A row in both `own` and `referrers` counts twice.
  var count: Int { own.count + referrers.count }

  /// Those of `rows` that a list shows.
  /// - Complexity: O(k log n), for k the fewer of those rows and of the list's.
  func rows(shownIn list: LimitedOrder) -> [Int64] {
    guard list.count < count else { return rows.filter { list.position(ofRow: $0) != nil } }
    return (0..<list.count).map { list.entry(at: $0).row }
      .filter { own.contains($0) || referrers.contains($0) }
  }

  /// The written rows that the list's rows can refer to directly.
  ///
  /// A parent's summary changes with each of its children, and must not refresh them all for
  /// nothing. So a parent is `unread` if only its summaries have changed, the list's query does not
  /// use them, and its model is not among those that a view has `resolved`.
  func parents(resolved: Set<String>) throws -> (read: WrittenParents, unread: WrittenParents) {
    var read = WrittenParents(plan.table)
    var unread = WrittenParents(plan.table)
    for column in plan.table.references {
      let path: [Hop] = [.forward(column)]
      let target: Table = try context.target(of: column, in: plan.table)
      var ids: Set<RowID> = try changedIDs(at: path, in: nil)
      if !ids.isEmpty, !target.computed.isEmpty, !resolved.contains(target.name) {
        let columns: Set<Int> = Set(target.columns.indices).subtracting(target.computed)
          .union(plan.columnsRead[path] ?? [])
        let others: Set<RowID> = try ids.subtracting(changedIDs(at: path, in: columns))
        if !others.isEmpty { unread.ids[column] = others }
        ids.subtract(others)
      }
      if !ids.isEmpty { read.ids[column] = ids }
    }
    return (read, unread)
  }

  /// The rows of the list's table that a change of these columns at the end of a path concerns. Nil
  /// if the log cannot tell, or it is quicker to load again.
  private func rows(concernedByWritesAt path: [Hop], in columns: Set<Int>) throws -> [Int64]? {
    guard case .back(let model, let reference)? = path.last else {
      return try rows(leading: path, to: changedIDs(at: path, in: columns))
    }
    // A written child concerns the parents that it had, and those that it has now.
    let child: Table = try context.table(at: path, from: plan.table)
    guard let written = byTable[model], written.hasOldValues(of: [reference]) else { return nil }
    let children: [Int64] = written.rows(mayHaveChangedIn: columns)
    guard children.count <= Placements.most else { return nil }
    if children.count <= 16 { context.likelyChildren[model] = children }
    var parents: Set<RowID> = []
    for row in children {
      try context.connection.checkForStop()
      let now: [SQLValue]? = try context.values(ofRow: row, in: child)
      guard try !written.change(ofRow: row, to: now).columns.isDisjoint(with: columns) else {
        continue
      }
      switch try written.past(ofRow: row, now: now) {
      case .values(let old): parents.formUnion(child.targets(of: old, in: reference))
      case .absent: break
      case .unknown: return nil
      }
      parents.formUnion(now.map { child.targets(of: $0, in: reference) } ?? [])
    }
    return try rows(leading: path.dropLast(), to: parents)
  }

  /// The ids of the rows that were added, removed, or changed in one of `columns`, in the table
  /// that `path` leads to. If `columns` is nil, any column counts.
  ///
  /// A row that a bulk write removed is missing, since the log does not have its id. That does no
  /// harm: its delete rules have written the rows that referred to it.
  private func changedIDs(at path: [Hop], in columns: Set<Int>?) throws -> Set<RowID> {
    let target: Table = try context.table(at: path, from: plan.table)
    guard let written = byTable[target.name], !written.isEmpty else { return [] }
    // If the filter allows only one id in this reference, no other row of the target matters.
    var owner: RowID?
    if path.count == 1, case .forward(let column) = path[0] { owner = plan.fixedID(in: column) }
    let ownerRow: Int64? = try owner.flatMap { try context.key(ofRowWithID: $0, in: target) }
    var ids: Set<RowID> = []
    for row in ownerRow.map({ [$0].filter(written.contains) }) ?? written.rows {
      try context.connection.checkForStop()
      let now: [SQLValue]? = try context.values(ofRow: row, in: target)
      let (changed, oldID): (Set<Int>, RowID?) = try written.change(ofRow: row, to: now)
      let matters: Bool = changed.contains { $0 == target.id || columns?.contains($0) != false }
      guard matters else { continue }
      for case let id? in [oldID, now.map(target.id(of:))] { ids.insert(id) }
    }
    return owner.map { ids.intersection([$0]) } ?? ids
  }

  /// The rows of the list's table from which a path now leads to one of `ids`.
  private func rows(leading path: [Hop], to ids: Set<RowID>) throws -> [Int64] {
    guard !ids.isEmpty else { return [] }
    let earlier: [Hop] = path.dropLast()
    let table: Table = try context.table(at: earlier, from: plan.table)
    switch path.last {
    case nil: return try ids.compactMap { try context.key(ofRowWithID: $0, in: table) }
    case .back(_, let reference):
      let child: Table = try context.table(at: path, from: plan.table)
      let children: [Row] = try ids.compactMap { try context.row(withID: $0, in: child) }
      let parents: [RowID] = children.flatMap { child.targets(of: $0.values, in: reference) }
      return try rows(leading: earlier, to: Set(parents))
    case .forward(let column):
      let found: [Int64] = try TableQuery(table, in: context).rows(
        whose: column, refersTo: ids.map(\.stored))
      guard !earlier.isEmpty else { return found }
      let sql: String = table.sqlSelectByRow(only: [table.id])
      let next: [Row] = try found.compactMap { try context.connection.row(sql, [.integer($0)]) }
      return try rows(leading: earlier, to: Set(next.map { table.id(of: $0.values) }))
    }
  }
}
