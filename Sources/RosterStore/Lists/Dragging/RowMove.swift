/// The write that puts a row of a list beside the rows that it was dropped between.
package struct RowMove<M: Model>: Sendable {
  /// A row just above or below the destination, as the list showed it.
  struct Neighbour: Sendable {
    let id: RowID
    /// Nil if the row cannot be read.
    let rank: SortRank?
    let isAbove: Bool
  }

  let plan: ListPlan
  let id: M.ID
  let rankKey: RankKey
  let section: Group
  /// The new values with which the row joins another section, or another parent in an outline.
  let regrouping: [Int: SQLValue]
  var neighbours: [Neighbour]
  /// The moved row's values of the keys before the rank, where an index can be searched by them.
  var tiedValues: [Int: SQLValue] = [:]

  private var table: Table { plan.table }
  private var rankColumn: Int { rankKey.column }

  func write(with writer: WriteContext) throws {
    guard let row = try writer.reader.row(withID: RowID(id, of: M.self), in: table) else {
      throw RosterError(.notFound, "There is no \(table.name) with id \(id).")
    }
    var changes: [Int: SQLValue] = regrouping
    changes[rankColumn] = try newRank(for: row, with: writer).stored
    _ = try writer.update(row, in: plan.model) { (model: inout M) in
      model = try plan.coding.setting(changes, in: model)
    }
  }

  /// The rank for a row, which can only move among those that tie with it on the keys before the
  /// rank. If it was dropped beyond them, it goes to their nearer end.
  private func newRank(for row: Row, with writer: WriteContext) throws -> SortRank {
    guard rankKey.place > 0 else { return try makeRoom(for: row.number, with: writer) }
    let context: ReadContext = writer.reader
    func leadingKeys(of row: Row) throws -> SortKey {
      SortKey(parts: Array(try plan.sort.key(of: row, in: context).parts.prefix(rankKey.place)))
    }
    var values: [SQLValue] = row.values
    for (column, value) in regrouping { values[column] = value }
    let own: SortKey = try leadingKeys(of: Row(number: row.number, values: values))

    var move: RowMove = self
    for case let column? in plan.sort.terms.map(\.property.ownColumn).prefix(while: {
      $0 != rankColumn
    }) where !table.columns[column].hasKey {
      move.tiedValues[column] = table.asRead(values[column], in: column)
    }
    var wasDroppedBelow = false
    move.neighbours = try neighbours.filter { neighbour in
      guard let other = try context.row(withID: neighbour.id, in: table) else { return true }
      let keys: SortKey = try leadingKeys(of: other)
      if keys > own { wasDroppedBelow = true }
      return keys == own
    }
    guard move.neighbours.isEmpty else { return try move.makeRoom(for: row.number, with: writer) }
    let rises: Bool = wasDroppedBelow != rankKey.isDescending
    let end: SortRank? = try move.nextRank(
      from: nil, rising: !rises, without: row.number, in: context)
    return rises ? SortRank(between: end, and: nil) : SortRank(between: nil, and: end)
  }

  /// Returns the moved row's new rank.
  ///
  /// If the destination lies between rows of equal rank, no rank fits there. The rows on the
  /// shorter side of that run are then given new ranks too.
  private func makeRoom(for moved: Int64, with writer: WriteContext) throws -> SortRank {
    let context: ReadContext = writer.reader
    guard let (neighbour, row, rank) = try anchor(in: context) else { return SortRank() }
    var goesBelow: Bool = neighbour.isAbove
    // The other rows that need new ranks, nearest first.
    var pushed: [Int64] = []
    if let row {
      let tied: [Int64] = try rows(ranked: rank, in: context).filter { $0 != moved }
      let split: Int =
        tied.firstIndex(of: row).map { $0 + (goesBelow ? 1 : 0) } ?? (goesBelow ? tied.count : 0)
      let above: [Int64] = tied[..<split].reversed()
      let below: [Int64] = Array(tied[split...])
      // Ranks are rewritten only if the moved row would otherwise pass a row that the filter and
      // search take. Other rows may end up on either side of it.
      let shown: Condition? = plan.withSearchInFilter().filter
      if try !TableQuery(table, in: context).rows(among: goesBelow ? below : above, where: shown)
        .isEmpty
      {
        goesBelow = below.count <= above.count
        pushed = goesBelow ? below : above
      }
    }
    let rises: Bool = goesBelow != rankKey.isDescending
    let bound: SortRank? = try nextRank(from: rank, rising: rises, without: moved, in: context)
    let ranks: [SortRank] =
      rises
      ? SortRank.spread(pushed.count + 1, between: rank, and: bound)
      : SortRank.spread(pushed.count + 1, between: bound, and: rank).reversed()
    for (number, rank) in zip(pushed, ranks.dropFirst()) {
      guard let old = try context.values(ofRow: number, in: table) else { continue }
      var new: [SQLValue] = old
      new[rankColumn] = .blob(rank.digits)
      try writer.replace(Row(number: number, values: old), with: new, in: table)
    }
    return ranks[0]
  }

  /// Chooses the neighbour beside which to put the row. Other writes may have happened since the
  /// drop, so it prefers, in this order:
  ///
  /// 1. A neighbour that still has the rank that the list showed.
  /// 2. A neighbour that is still stored, with its new rank.
  /// 3. The rank that a neighbour used to have. `row` is then nil.
  private func anchor(in context: ReadContext) throws -> (Neighbour, row: Int64?, SortRank)? {
    var stored: [(neighbour: Neighbour, row: Int64?, rank: SortRank)] = []
    for neighbour in neighbours {
      guard let row = try context.row(withID: neighbour.id, in: table),
        let rank = SortRank(stored: row.values[rankColumn])
      else { continue }
      stored.append((neighbour, row.number, rank))
    }
    let remembered: [(neighbour: Neighbour, row: Int64?, rank: SortRank)] = neighbours.compactMap {
      neighbour in
      neighbour.rank.map { (neighbour, nil, $0) }
    }
    return stored.first { $0.rank == $0.neighbour.rank } ?? stored.first ?? remembered.first
  }

  /// The values that the moved row shares with all rows among which it can go.
  private var sharedValues: [Int: SQLValue] {
    var values: [Int: SQLValue] = plan.fixedValues.merging(tiedValues) { $1 }
    if let grouping = plan.grouping, grouping.rule.isByValue, section !== SectionTable.rest,
      let column = grouping.property.ownColumn
    {
      values[column] = section.value.stored
    }
    return values
  }

  private func condition(_ values: [Int: SQLValue]) -> Condition {
    .all(values.sorted { $0.key < $1.key }.map { .compare(.column($0), .equal, .value($1)) })
  }

  /// The section's rows with one rank, in the list's order, whether it shows them or not.
  private func rows(ranked rank: SortRank, in context: ReadContext) throws -> [Int64] {
    var tied: Condition = condition(sharedValues.merging([rankColumn: .blob(rank.digits)]) { $1 })
    if let grouping = plan.grouping { tied = tied && grouping.condition(for: section) }
    return try plan.sort.sorted(where: tied, in: context, keep: \.number)
  }

  /// The shared values whose columns come before the rank in an index, so that `nextRank` can seek
  /// in it. All of the shared values if there is no such index.
  private var indexedValues: [Int: SQLValue] {
    let shared: [Int: SQLValue] = sharedValues
    for index in table.layout.indexes {
      let columns: [Int] = index.terms.compactMap { table.column(named: $0.column) }
      guard columns.first(where: { shared[$0] == nil }) == rankColumn else { continue }
      return shared.filter { columns.prefix { $0 != rankColumn }.contains($0.key) }
    }
    return shared
  }

  /// The nearest rank above or below `rank`. It is read from the store and not from the list, so
  /// that the moved row does not pass a row that a search or a limit hides. From nil, it is the
  /// lowest or the highest of all.
  private func nextRank(
    from rank: SortRank?, rising: Bool, without moved: Int64, in context: ReadContext
  )
    throws -> SortRank?
  {
    let builder = SQLBuilder(table, in: context)
    let column: String = builder.root.column(rankColumn)
    let beyond: Condition =
      rank.map {
        .compare(.column(rankColumn), rising ? .greater : .less, .value(.blob($0.digits)))
      }
      ?? .constant(true)
    return SortRank(
      stored: try builder.firstValue(
        """
        SELECT \(column) FROM \(builder.root.from)\(builder.whereClause(condition(indexedValues) && beyond)) \
        AND \(builder.root.row) <> \(builder.bind(.integer(moved))) ORDER BY 1\(rising ? "" : " DESC") LIMIT 1
        """))
  }
}

extension SortRank {
  /// Returns `count` ascending ranks between two bounds. Spreading them evenly keeps them short.
  fileprivate static func spread(_ count: Int, between lower: SortRank?, and upper: SortRank?)
    -> [SortRank]
  {
    guard count > 0 else { return [] }
    let middle = SortRank(between: lower, and: upper)
    return spread(count / 2, between: lower, and: middle) + [middle]
      + spread((count - 1) / 2, between: middle, and: upper)
  }
}
