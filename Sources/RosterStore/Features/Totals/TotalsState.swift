/// Totals as of one commit, and how they follow later ones.
///
/// For each written row, its old share is subtracted and its new one added. The logs have the old
/// values, so nothing is kept for each row. Where that cannot be done, all rows are counted afresh.
struct TotalsState: Sendable {
  private(set) var tally: Tally
  private let checksums: RowChecksums?

  var plan: TotalsPlan { tally.plan }

  /// Counts all rows. `rows` are the integer keys of those that the filter takes, if they are known.
  init(_ plan: TotalsPlan, rows: [Int64]? = nil, in context: ReadContext) throws {
    let condition: Condition? =
      try rows.map { .among($0) } ?? TableQuery(plan.table, in: context).spedUp(plan.filter)
    checksums = plan.runsAppCode ? RowChecksums() : nil
    tally = try Tally(counting: plan, where: condition, noting: checksums, in: context)
  }

  /// Applies the writes to each of the plan's lists, and returns the groups that they have touched.
  /// Nil means that any group may have changed.
  ///
  /// Throws `RecountNeeded` if that is the only way, or the quicker one.
  mutating func apply(_ writes: [ListWrites], in context: ReadContext) throws -> [GroupAmounts]? {
    let hasNewSections: Bool = writes.contains { $0.sections != nil }
    let next: TotalsPlan = hasNewSections ? plan.with(writes.map(\.sections)) : plan
    let (leaving, arriving): ([RowShare], [RowShare]) = try shares(after: writes, in: context)
    var touched: [GroupAmounts] = []
    for share in leaving { touched += try add(share, sign: -1) }
    if hasNewSections { tally = try tally.replanned(as: next) }
    for share in arriving { touched += try add(share, sign: 1) }
    return hasNewSections ? nil : touched
  }

  /// The old and the new shares of the rows that the writes concern.
  private func shares(after writes: [ListWrites], in context: ReadContext) throws
    -> (leaving: [RowShare], arriving: [RowShare])
  {
    let past = try PastRows(before: writes[0], for: plan, in: context)
    let referrers: Set<Int64> = writes.reduce(into: []) { $0.formUnion($1.referrers) }
    let rows: Set<Int64> = referrers.union(writes[0].own.loggedRows)
    // Following one row takes about as long as counting 256.
    if rows.count > Limits.loggedRows, try rows.count > context.estimatedCount(of: plan.table) / 256
    {
      throw RecountNeeded()
    }
    let columns: [Int] = plan.ownColumns
    let sql: String = plan.table.sqlSelectByRow(only: columns)
    var leaving: [RowShare] = []
    var arriving: [RowShare] = []
    for number in rows {
      try context.connection.checkForStop()
      let now: Row? = try context.connection.row(sql, [.integer(number)])
      let old: Row? = try past.row(number, in: plan.table, now: now)
      let isUnchanged: Bool = columns.allSatisfy { old?.values[$0] == now?.values[$0] }
      if isUnchanged, !referrers.contains(number) { continue }
      let before: RowShare? = try old.flatMap { try share(of: $0, among: past) }
      guard checksums?.isNoted(before, ofRow: number) != false else { throw RecountNeeded() }
      let after: RowShare? = try now.flatMap { try share(of: $0, among: context) }
      checksums?.note(after, ofRow: number)
      if let before { leaving.append(before) }
      if let after { arriving.append(after) }
    }
    return (leaving, arriving)
  }

  /// Nil for a row that the filter does not take.
  private func share(of row: Row, among rows: some RowSource) throws -> RowShare? {
    guard try plan.filter?.holds(for: row, of: plan.table, among: rows) != false else { return nil }
    return try plan.share(of: row, in: rows)
  }

  private mutating func add(_ share: RowShare, sign: Int) throws -> [GroupAmounts] {
    let amounts = Amounts(plan.measures, of: share)
    try tally.addOverall(amounts, sign: sign)
    return try plan.places(of: share).map { try tally.add(amounts, sign: sign, at: $0) }
  }
}
