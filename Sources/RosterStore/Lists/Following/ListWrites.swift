/// What has been written to a list's tables since it last looked.
struct ListWrites {
  /// The rows of the list's own table.
  let own: WrittenRows
  /// Rows that may have changed places because a row that they refer to was written.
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
      referrers.formUnion(try rows(leading: path, to: changedIDs(at: path, in: columns)))
    }
    // The rest is for a list whose sections are parents. If those were written, read them again,
    // and place again the rows of each section that came, went or moved.
    guard let parents = plan.grouping?.parents, let old = plan.grouping?.sections else { return }
    var written: [[Int]: Set<RowID>] = [:]
    for (path, columns) in parents.columnsRead {
      written[path] = try changedIDs(at: path, in: columns)
    }
    guard written.values.contains(where: { !$0.isEmpty }) || mayLackParents else { return }
    sections = try plan.readingParents(
      after: old, written: written[[parents.link]] ?? [], in: context
    ).grouping?.sections
    let link: TableLayout.Column = plan.table.columns[parents.link]
    let displaced: [RowID] = sections?.displaced(since: old).flatMap(link.targets) ?? []
    referrers.formUnion(try rows(leading: [parents.link], to: Set(displaced)))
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
  func parents() throws -> WrittenParents {
    var parents = WrittenParents(plan.table)
    for column in plan.table.references {
      let ids: Set<RowID> = try changedIDs(at: [column], in: nil)
      if !ids.isEmpty { parents.ids[column] = ids }
    }
    return parents
  }

  /// The ids of the rows that were added, removed, or changed in one of `columns`, in the table
  /// that the references in `path` lead to. If `columns` is nil, any column counts.
  ///
  /// A row that a bulk write removed is missing, since the log does not have its id. That does no
  /// harm: its delete rules have written the rows that referred to it.
  private func changedIDs(at path: [Int], in columns: Set<Int>?) throws -> Set<RowID> {
    let target: Table = try context.tables(along: path, from: plan.table)[path.count]
    guard let written = byTable[target.name], !written.isEmpty else { return [] }
    // If the filter allows only one id in this reference, no other row of the target matters.
    let owner: RowID? = path.count == 1 ? plan.fixedID(in: path[0]) : nil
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

  /// The rows of the list's table from which a chain of references leads to one of `ids`.
  private func rows(leading path: [Int], to ids: Set<RowID>) throws -> [Int64] {
    guard let column = path.last, !ids.isEmpty else { return [] }
    let earlier: [Int] = path.dropLast()
    let table: Table = try context.tables(along: earlier, from: plan.table)[earlier.count]
    let found: [Int64] = try TableQuery(table, in: context).rows(
      whose: column, refersTo: ids.map(\.stored))
    guard !earlier.isEmpty else { return found }
    let sql: String = table.sqlSelectByRow(only: [table.id])
    let next: [Row] = try found.compactMap { try context.connection.row(sql, [.integer($0)]) }
    return try rows(leading: earlier, to: Set(next.map { table.id(of: $0.values) }))
  }
}
