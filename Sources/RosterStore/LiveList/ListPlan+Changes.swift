/// Where a row belongs now.
struct Placement: Sendable {
  let row: Int64
  let id: RowID
  let group: Group
  let key: SortKey
  let isFound: Bool
  /// Its value differs, or a row that it refers to does.
  let isUpdated: Bool
  let values: [SQLValue]
}

/// What the commits since a list last looked mean for it.
struct AffectedRows {
  /// The rows that must be taken out of the order, if they are in it.
  var rows: Set<Int64> = []
  /// Those of them that the filter takes now.
  var placements: [Placement] = []
  var cursors: [String: Int64] = [:]
}

extension ListPlan {
  private typealias Edit = (row: Int64, old: [SQLValue]?, new: [SQLValue]?)

  /// Past this many rows of the list, loading it again is quicker than placing each.
  private static let mostPlaced: Int = 2000

  /// Reads the logs. Nil where the list must load again.
  /// - Complexity: O(k) lookups, for k rows that were written or that refer to one.
  func affectedRows(
    since cursors: [String: Int64], in context: ReadContext, isListed: (Int64) -> Bool
  ) throws -> AffectedRows? {
    var affected = AffectedRows()
    var edits: [String: [Edit]] = [:]
    for (name, cursor) in cursors {
      guard let table = context.tables[name] else { return nil }
      let log: ChangeLog = context.log(of: table)
      let changes: ChangeLog.Changes = try log.changes(after: cursor)
      let mayLackRemovals: Bool =
        context.staleTables.contains(name) && context.tablesWithAppKeys.contains(name)
      guard changes.isComplete, !mayLackRemovals || changes.head == cursor else { return nil }
      affected.cursors[name] = changes.head
      edits[name] = try changes.rows.map { row, number in
        (row, try log.values(before: number), try context.values(ofRow: row, in: table))
      }
      // An app's trigger that writes its own row may be logged first, with the row half changed.
      if !context.hasAppTriggers { edits[name]?.removeAll { $0.old == $0.new } }
    }

    var updated: Set<Int64> = []
    for path in paths.union(table.references.map { [$0] }) {
      var rows: [Int64] = try referrers(along: path, of: edits, in: context)
      if !paths.contains(path) { rows = rows.filter(isListed) }
      affected.rows.formUnion(rows)
      if path.count == 1 { updated.formUnion(rows) }
    }
    // By id, as REPLACE gives a row a new integer key.
    var before: [RowID: [SQLValue]] = [:]
    var now: [Int64: [SQLValue]] = [:]
    for (row, old, new) in edits[table.name] ?? [] {
      affected.rows.insert(row)
      if let old, old != new { before[id(of: old, row: row)] = old }
      now[row] = new
    }
    guard affected.rows.count <= ChangeLog.greatestLength else { return nil }

    let query = TableQuery(table, in: context)
    let taken: [Int64] = try query.rows(among: Array(affected.rows), where: filter)
    if affected.rows.count > ListPlan.mostPlaced {
      let ofThisList: Set<Int64> = Set(taken).union(affected.rows.filter(isListed))
      guard ofThisList.count <= ListPlan.mostPlaced else { return nil }
    }
    let found = Set<Int64>(try query.rows(among: taken, where: search))
    for number in taken {
      guard let values = try now[number] ?? context.values(ofRow: number, in: table) else {
        continue
      }
      let row = Row(number: number, values: values)
      let id: RowID = id(of: values, row: number)
      let group: Group? = try grouping.map {
        try $0.group(of: $0.property.value(of: row, in: context))
      }
      affected.placements.append(
        Placement(
          row: number, id: id, group: group ?? .whole, key: try sort.key(of: row, in: context),
          isFound: found.contains(number),
          isUpdated: updated.contains(number) || (now[number] != nil && before[id] != values),
          values: values))
    }
    return affected
  }

  /// The list's rows from which a chain of references leads to an edited row.
  private func referrers(along path: [Int], of edits: [String: [Edit]], in context: ReadContext)
    throws -> [Int64]
  {
    let tables: [Table] = try context.tables(along: path, from: table)
    var values: [[SQLValue]] = (edits[tables[path.count].name] ?? [])
      .flatMap { [$0.old, $0.new].compactMap { $0 } }
    var rows: [Int64] = []
    for step in path.indices.reversed() {
      guard !values.isEmpty else { return [] }
      let target: Table = tables[step + 1]
      let ids = Set<SQLValue>(values.map { target.idKind.canonical($0[target.id]) })
      rows = try TableQuery(tables[step], in: context).rows(whose: path[step], refersTo: Array(ids))
      if step > 0 {
        values = try rows.compactMap { try context.values(ofRow: $0, in: tables[step]) }
      }
    }
    return rows
  }
}
