extension Tally {
  /// Reads and counts all rows. `condition` must take the same rows as the plan's filter.
  ///
  /// It uses `GROUP BY` only where an index has all that it needs. Elsewhere SQLite would sort the
  /// rows or look each one up. Nor can it add decimals, or group by a calendar or a language.
  ///
  /// - Complexity: O(n) time, and memory by the groups.
  init(
    counting plan: TotalsPlan, where condition: Condition?, noting checksums: RowChecksums?,
    in context: ReadContext
  ) throws {
    self.init(plan)
    if let groups = try plan.groupsFromIndex(where: condition, in: context) {
      var overall = Amounts(plan.measures)
      for (place, amounts) in groups {
        overall = try overall.adding(amounts, sign: 1, of: plan.measures)
        try add(amounts, sign: 1, at: place)
      }
      try addOverall(overall, sign: 1)
      return
    }
    let query = TableQuery(plan.table, in: context)
    let columns: [Int] = TallyScan.columns(for: plan)
    // Other connections are checked against one table's log alone.
    let staysInTable: Bool = plan.levels.allSatisfy { $0.grouping.property.link == nil }
    let slices: [TableSort.Slice] =
      try staysInTable && !plan.runsAppCode
      ? query.halves(reading: columns, where: condition) : [{ try $0.whereClause(condition) }]
    let parts: [TallyScan.Result] = try context.read(slices, of: plan.table) { context, slice in
      var scan = TallyScan(plan, checksums: checksums, in: context)
      let builder = SQLBuilder(plan.table, in: context)
      try builder.withStatement(builder.select(columns) + slice(builder)) { try scan.run($0) }
      return try scan.result()
    }
    for part in parts {
      try addOverall(part.overall, sign: 1)
      for (place, amounts) in part.groups {
        try context.connection.checkForStop()
        try add(amounts, sign: 1, at: place)
      }
    }
  }
}

/// Adds up the rows of one query.
///
/// Each grouping deals the rows onto the piles of a `GroupFinder`. A slot holds the amounts of the
/// rows that are on the same pile of each grouping.
private struct TallyScan {
  typealias Result = (overall: Amounts, groups: [(GroupPlace, Amounts)])

  /// One grouping's piles.
  private struct Dealer {
    let level: GroupLevel
    var finder: GroupFinder
    /// The piles of the rows that have a value in the level's source column, for recent values.
    var bySource: [SQLValue: [Int32]] = [:]
    /// The piles of values that are only `Comparable`, in order.
    var others: Tree<(value: SortValue, pile: Int32)> = .init()
  }

  private let plan: TotalsPlan
  private let checksums: RowChecksums?
  private let context: ReadContext
  private let columns: [Int]
  private var dealers: [Dealer]
  /// With two groupings, the slot of each pair of piles. With one, a pile's number is its slot.
  private var slotOfPair: [Int64: Int] = [:]
  private var counts: [Int] = []
  /// Each slot's sums, one after the other.
  private var sums: [RunningSum] = []
  /// The amounts of all rows, if those are not just the slots' together.
  private var overall: Amounts?

  init(_ plan: TotalsPlan, checksums: RowChecksums?, in context: ReadContext) {
    self.plan = plan
    self.checksums = checksums
    self.context = context
    columns = TallyScan.columns(for: plan)
    dealers = plan.levels.map { Dealer(level: $0, finder: GroupFinder($0.grouping)) }
  }

  /// What the query has to select, after the integer key.
  static func columns(for plan: TotalsPlan) -> [Int] {
    Set(plan.levels.flatMap(\.columnsRead) + plan.measures.flatMap(\.columnsRead)).sorted()
  }

  mutating func run(_ statement: Statement) throws {
    func positions(_ wanted: [Int?]) -> [Int]? {
      let found: [Int] = wanted.compactMap { $0.flatMap(columns.firstIndex).map { $0 + 1 } }
      return found.count == wanted.count ? found : nil
    }
    if checksums == nil, let grouped = positions(plan.levels.map(\.grouping.property.ownColumn)),
      let measured = positions(plan.measures.map(\.column))
    {
      return try runOnColumns(statement, grouped: grouped, measured: measured)
    }
    var overall = Amounts(plan.measures)
    var values = [SQLValue](repeating: .null, count: plan.table.columns.count)
    while try statement.step() {
      try context.connection.checkForStop()
      for (index, column) in columns.enumerated() { values[column] = statement[index + 1] }
      try add(Row(number: statement.integer(0), values: values), to: &overall)
    }
    self.overall = overall
  }

  func result() throws -> Result {
    var pairs = [Int64](repeating: 0, count: slotOfPair.count)
    for (pair, slot) in slotOfPair { pairs[slot] = pair }
    var together = Amounts(plan.measures)
    var groups: [(GroupPlace, Amounts)] = []
    for slot in counts.indices where counts[slot] > 0 {
      var amounts = Amounts(plan.measures)
      amounts.count = counts[slot]
      amounts.sums = Array(sums.dropFirst(slot * plan.measures.count).prefix(plan.measures.count))
      together = try together.adding(amounts, sign: 1, of: plan.measures)
      guard let last = dealers.last?.finder.groups else { continue }
      let place: GroupPlace =
        dealers.count == 1
        ? GroupPlace(section: .whole, row: last[slot])
        : GroupPlace(
          section: dealers[0].finder.groups[Int(pairs[slot] >> 32)],
          row: last[Int(pairs[slot] & 0xFFFF_FFFF)])
      groups.append((place, amounts))
    }
    return (overall ?? together, groups)
  }

  /// The usual case, in which each grouping and each measure is a column. It allocates nothing for
  /// a row.
  private mutating func runOnColumns(_ statement: Statement, grouped: [Int], measured: [Int]) throws
  {
    let measures: [Measure] = plan.measures
    while try statement.step() {
      var piles: Int64 = 0
      for index in grouped.indices {
        piles =
          piles << 32 | Int64(dealers[index].finder.pile(column: grouped[index], of: statement))
      }
      let first: Int = countRow(on: piles)
      for index in measured.indices {
        sums[first + index].add(measures[index].addend(stored: statement[measured[index]]))
      }
    }
  }

  private mutating func add(_ row: Row, to overall: inout Amounts) throws {
    let share: RowShare? = try checksums.map { _ in try plan.share(of: row, in: context) }
    checksums?.note(share, ofRow: row.number)
    let addends: [Addend] = share?.addends ?? plan.measures.map { $0.addend(of: row) }
    overall.count += 1
    for index in addends.indices { overall.sums[index].add(addends[index]) }
    var combinations: [Int64] = [0]
    for index in dealers.indices {
      let piles: [Int32] = try piles(of: row, values: share?.values[index], by: index)
      combinations = combinations.flatMap { earlier in piles.map { earlier << 32 | Int64($0) } }
    }
    for piles in combinations {
      let first: Int = countRow(on: piles)
      for index in addends.indices { sums[first + index].add(addends[index]) }
    }
  }

  /// A row's piles in one grouping. `values` are its grouped values, if they are known already.
  private mutating func piles(of row: Row, values: [SortValue]?, by index: Int) throws -> [Int32] {
    let level: GroupLevel = dealers[index].level
    let source: SQLValue? = values == nil ? level.source.map { row.values[$0] } : nil
    if let known = source.flatMap({ dealers[index].bySource[$0] }) { return known }
    var piles: [Int32] = try (values ?? level.values(of: row, in: context)).map {
      pile(of: $0, by: index)
    }
    if piles.count > 1 {
      // Keep one pile of each group, since an array may hold an element twice.
      let groups: [Group] = dealers[index].finder.groups
      let sorted: [Int32] = piles.sorted { groups[Int($0)].key < groups[Int($1)].key }
      piles = []
      for pile in sorted where piles.last.map({ groups[Int($0)].key }) != groups[Int(pile)].key {
        piles.append(pile)
      }
    }
    if let source, source.size <= 256 {
      if dealers[index].bySource.count >= 20_000 { dealers[index].bySource = [:] }
      dealers[index].bySource[source] = piles
    }
    return piles
  }

  private mutating func pile(of value: SortValue, by index: Int) -> Int32 {
    guard value.stored == nil else { return dealers[index].finder.pile(of: value) }
    let location: Tree<(value: SortValue, pile: Int32)>.Location = dealers[index].others.first {
      other, _ in other.value.order(value) >= 0
    }
    if let found = location.value, found.value.order(value) == 0 { return found.pile }
    let pile: Int32 = dealers[index].finder.pile(of: value)
    dealers[index].others.insert((value, pile), at: location.index)
    return pile
  }

  /// Counts a row in the slot of its piles, which are packed 32 bits to each. Returns the index of
  /// that slot's first sum.
  @inline(__always)
  private mutating func countRow(on piles: Int64) -> Int {
    var slot = Int(piles)
    if dealers.count == 2 {
      slot = slotOfPair[piles] ?? counts.count
      if slot == counts.count { slotOfPair[piles] = slot }
    }
    while slot >= counts.count {
      counts.append(0)
      sums += plan.measures.map(\.zero)
    }
    counts[slot] += 1
    return slot * plan.measures.count
  }
}
