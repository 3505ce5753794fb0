extension TotalsPlan {
  /// Has SQLite count the groups, if it can do so by walking one index and reading one row of each
  /// group. That is twice as quick as stepping through the same index in Swift. Otherwise nil.
  func groupsFromIndex(where condition: Condition?, in context: ReadContext) throws
    -> [(place: GroupPlace, amounts: Amounts)]?
  {
    let grouped: [Int] = levels.map(\.grouping).filter(\.rule.isByValue).compactMap(
      \.property.ownColumn)
    guard !grouped.isEmpty, grouped.count == levels.count, measures.allSatisfy(\.isSummedBySQL),
      !runsAppCode, context.trusts(table)
    else { return nil }
    let builder = SQLBuilder(table, in: context)
    let root: SQLBuilder.Scope = builder.root
    let totals: [String] =
      ["count(*)"] + measures.compactMap(\.column).map { "sum(\(root.column($0)))" }
    let keys: String = grouped.map { builder.key($0, in: root) }.joined(separator: ", ")
    // Beside the totals stands the integer key of one row of the group.
    let sql = """
      SELECT \(totals.joined(separator: ", ")), \(root.row) FROM \(root.from)\
      \(try builder.whereClause(condition)) GROUP BY \(keys)
      """
    var steps: [String] = []
    try builder.each("EXPLAIN QUERY PLAN \(sql)") { steps.append($0[3].text ?? "") }
    guard steps.count == 1, steps[0].contains("COVERING INDEX") else { return nil }

    var rows: [[SQLValue]] = []
    do {
      try builder.each(sql) { rows.append($0.values()) }
    } catch let error as RosterError where error.code == .sqlite {
      // SQLite's own overflow. Any other such error is met again in the scan.
      return nil
    }
    var groups: [(place: GroupPlace, amounts: Amounts)] = []
    let sqlGrouped: String = table.sqlSelectByRow(only: grouped)
    for row in rows {
      guard let member = try context.connection.row(sqlGrouped, [row[totals.count]]) else {
        return nil
      }
      var amounts = Amounts(measures)
      amounts.count = Int(row[0].integer ?? 0)
      for index in measures.indices where !row[index + 1].isNull {
        // One value that is no integer makes the sum a real number.
        guard let sum = row[index + 1].integer else { return nil }
        amounts.sums[index].add(.integer(sum))
      }
      let found: [Group] = try levels.map { level in
        level.grouping.group(of: try level.grouping.property.value(of: member, in: context))
      }
      let place = GroupPlace(
        section: found.count == 2 ? found[0] : .whole, row: found[found.count - 1])
      groups.append((place, amounts))
    }
    return groups
  }
}
