/// Reads the next few rows of a list's order, from either end or from any place in it.
struct RowSeeker: Sendable {
  /// One of the keys by which the list is ordered. Each level breaks the ties of those before it.
  struct Level: Sendable {
    enum Source: Equatable {
      /// The day, week, month or year of a date.
      case period
      /// The grouped value.
      case group
      /// The part of the sort key at this index.
      case sort(Int)
    }

    let source: Source
    /// Nil for the row's integer key, which comes last.
    let column: Int?
    let isDescending: Bool
  }

  /// How many extra rows a scan of the table returns. The next scan would be just as slow, so this
  /// puts it off.
  static let slackOfScan: Int = 1000

  private(set) var plan: ListPlan
  let levels: [Level]

  /// Nil for an order that SQL cannot give.
  init?(_ plan: ListPlan) {
    guard plan.sort.runsInSQL, plan.sort.score == nil else { return nil }
    var all: [Level] = []
    if let grouping = plan.grouping {
      guard let column = grouping.property.ownColumn else { return nil }
      let source: Level.Source
      switch grouping.rule {
      case .value: source = .group
      case .period: source = .period
      case .firstLetter, .parent, .cases, .each: return nil
      }
      all.append(Level(source: source, column: column, isDescending: grouping.isDescending))
    }
    for (index, term) in plan.sort.terms.enumerated() {
      all.append(
        Level(
          source: .sort(index), column: term.property.ownColumn, isDescending: term.isDescending))
    }
    // A column decides nothing once the filter or an earlier level has fixed its value.
    var fixed = Set<Int?>(plan.fixedValues.keys.map { $0 })
    all.removeAll {
      $0.source == .period ? fixed.contains($0.column) : !fixed.insert($0.column).inserted
    }
    levels = all + [Level(source: .sort(plan.sort.terms.count), column: nil, isDescending: false)]
    self.plan = plan
    // Without an index, reading by period would take several scans of the table.
    if levels[0].source == .period, !isIndexed { return nil }
  }

  /// Whether an index gives the order of the first level.
  var isIndexed: Bool { hasIndex(for: 0) }

  /// Whether an index orders the rows by this level, once the values of those before it are fixed.
  func hasIndex(for depth: Int) -> Bool {
    let table: Table = plan.table
    guard let column = levels[depth].column, table.sqlColumns[column] != table.sqlRow else {
      return true
    }
    let earlier: [Level] = Array(levels[..<depth])
    if let period = earlier.first, period.source == .period, period.column != column {
      return false
    }
    let fixed: [String] = (plan.fixedValues.keys + earlier.compactMap(\.column))
      .filter { $0 != column }.map { table.columns[$0].name }
    let isUniqueID: Bool = column == table.id && !table.columns[column].hasKey
    return isUniqueID
      || table.layout.indexes.contains { index in
        index.terms.first { !fixed.contains($0.column) }?.column == table.columns[column].name
      }
  }

  /// Reads at least `count` rows, nearest first, unless the list ends before that.
  ///
  /// There are two ways. Walking the sort's index is quick if the filter takes many rows. Finding
  /// the filter's rows and sorting them is quick if it takes few. If a search index has counted the
  /// hits, that count decides. Otherwise the ways are tried in turn, with a budget of SQLite
  /// instructions:
  ///
  /// 1. A short walk.
  /// 2. A short try at finding and sorting.
  /// 3. A longer walk, for a fraction of the time that a scan of the table would take.
  /// 4. Finding and sorting with no budget.
  ///
  /// - Complexity: O(count × log n) with an index and a filter that takes many rows, and at worst
  ///   O(n).
  func read(_ count: Int, beyond place: RowPlace?, backwards: Bool, in context: ReadContext) throws
    -> (rows: [PlacedRow], isAtEnd: Bool)
  {
    var seeker: RowSeeker = self
    seeker.plan = try plan.spedUp(in: context)
    func read(walksIndex: Bool) throws -> ([PlacedRow], Bool) {
      let wanted: Int = walksIndex ? count : count + RowSeeker.slackOfScan
      var seek = Seek(
        seeker, count: wanted, backwards: backwards, walksIndex: walksIndex, in: context)
      let rows: [PlacedRow] = try seek.rows(beyond: place)
      return (rows, rows.count < wanted)
    }
    guard isIndexed else { return try read(walksIndex: false) }
    let connection: Connection = context.connection
    if let hits = seeker.plan.filter?.requirements.compactMap(\.rowCount).min() {
      // A walk passes about `count * rows / hits` rows. Visiting one hit costs as much as walking
      // past 50 rows, at about 8 instructions each. So the budget below lets a walk cost twice as
      // much as visiting every hit.
      let isRare: Bool =
        try hits <= count || 50 * hits < count * context.estimatedCount(of: plan.table) / hits
      return try
        (isRare ? nil : connection.within(steps: 800 * hits) { try read(walksIndex: true) })
        ?? read(walksIndex: false)
    }
    let short: Int = 20_000 + 100 * count
    return try connection.within(steps: short) { try read(walksIndex: true) }
      ?? connection.within(steps: short) { try read(walksIndex: false) }
      ?? connection.within(steps: short + context.estimatedCount(of: plan.table) / 4) {
        try read(walksIndex: true)
      } ?? read(walksIndex: false)
  }
}
