/// One read by a `RowSeeker`: the next `count` rows after a place in the order.
///
/// SQLite can seek on one key in either direction, but not on several that run in different
/// directions. So the read is split into queries that each seek on one level. For a list sorted by
/// surname and first name, the rows after ("Lee", "Ann", integer key 7) are these, in order:
///
///     surname = 'Lee' AND firstName = 'Ann' AND key > 7
///     surname = 'Lee' AND firstName > 'Ann'
///     surname > 'Lee'
///
/// The queries stop once there are enough rows. One that walks an index orders by its own level
/// only, so rows that tie on that level are sorted here. If its `LIMIT` cuts through a tie, say
/// among the Smiths, those rows are dropped and read again by the next level, with
/// `surname = 'Smith'`.
///
/// A seek is used once, on one thread and in one transaction, so it needs no lock.
struct Seek {
  private typealias Level = RowSeeker.Level

  private let seeker: RowSeeker
  private let count: Int
  private let backwards: Bool
  /// If false, SQLite finds all the filter's rows and keeps the first `count` in order.
  private let walksIndex: Bool
  private let context: ReadContext
  /// The rows read so far, nearest first.
  private var found: [PlacedRow] = []

  private var plan: ListPlan { seeker.plan }
  private var levels: [Level] { seeker.levels }

  init(_ seeker: RowSeeker, count: Int, backwards: Bool, walksIndex: Bool, in context: ReadContext)
  {
    self.seeker = seeker
    self.count = count
    self.backwards = backwards
    self.walksIndex = walksIndex
    self.context = context
  }

  /// The rows after a place, or from the start, in the direction of the read.
  mutating func rows(beyond place: RowPlace?) throws -> [PlacedRow] {
    guard let place else {
      try collect(in: KeyRange(), at: 0, beyond: nil)
      return found
    }
    // `ties[n]` is the range of the rows that tie with the place on the first n levels. The nearest
    // rows tie on the most levels, so the ranges are read from last to first.
    var ties: [KeyRange] = [KeyRange()]
    for level in levels.dropLast() {
      ties.append(try narrowed(ties[ties.count - 1], to: level.value(at: place), of: level))
    }
    for depth in levels.indices.reversed() {
      try collect(in: ties[depth], at: depth, beyond: levels[depth].value(at: place))
    }
    return found
  }

  /// Reads the rows of a range whose value at level `depth` comes after `start`, or all of them if
  /// `start` is nil.
  ///
  /// NULL sorts lowest, but fails every comparison. So where the query has a bound, the rows with
  /// NULL are read separately: first when ascending, and last when descending.
  private mutating func collect(in range: KeyRange, at depth: Int, beyond start: SQLValue?) throws {
    let level: Level = levels[depth]
    let descends: Bool = level.isDescending != backwards
    guard start != nil || level.source == .period else { return try take(range, at: depth) }
    if start == nil, !descends { try collectNils(in: range, at: depth) }
    // Nothing is lower than NULL.
    if descends, start == .null { return }
    var values: KeyRange = range
    if level.source == .period { values.keepNumbers(in: level.column) }
    if let period = period(of: start, at: level) {
      // The first period has no start and the last has no end, so no date lies beyond them.
      guard let edge = descends ? period.start : period.end else {
        return descends ? try collectNils(in: range, at: depth) : ()
      }
      values.require(level.column, descends ? .less : .greaterOrEqual, edge)
    } else if let start {
      values.require(level.column, descends ? .less : .greater, start)
    }
    try take(values, at: depth)
    if descends { try collectNils(in: range, at: depth) }
  }

  /// Reads the rows of a range that have NULL at level `depth`.
  private mutating func collectNils(in range: KeyRange, at depth: Int) throws {
    let level: Level = levels[depth]
    guard found.count < count, level.column != nil, range.allowsNil(in: level.column) else {
      return
    }
    try collect(in: narrowed(range, to: .null, of: level), at: depth + 1, beyond: nil)
  }

  /// Takes the first rows of a range, all of which tie on the levels before `depth`.
  private mutating func take(_ range: KeyRange, at depth: Int) throws {
    let wanted: Int = count - found.count
    guard wanted > 0 else { return }
    let level: Level = levels[depth]
    let usesIndex: Bool = walksIndex && seeker.hasIndex(for: depth)
    let ordering: [Level] = usesIndex || level.source == .period ? [level] : Array(levels[depth...])
    var rows: [PlacedRow] = try query(range, by: ordering, usesIndex: usesIndex, limit: wanted + 1)
    // The query asked for one extra row. If that ties with the last wanted row, the tie may go on,
    // and the rows read of it need not be its first. So the next level reads it again.
    var openTie: SQLValue?
    if rows.count > wanted {
      let next: SQLValue = level.value(at: rows.removeLast().place)
      if ordering.count == 1, level.value(at: rows[wanted - 1].place) == next {
        rows.removeAll { level.value(at: $0.place) == next }
        openTie = next
      }
    }
    found += rows.sorted { backwards ? $1.place < $0.place : $0.place < $1.place }
    guard let openTie else { return }
    try collect(in: narrowed(range, to: openTie, of: level), at: depth + 1, beyond: nil)
  }

  /// The rows of a range that have this value at a level.
  private func narrowed(_ range: KeyRange, to value: SQLValue, of level: Level) throws -> KeyRange {
    var range: KeyRange = range
    if let period = period(of: value, at: level) {
      range.keepNumbers(in: level.column)
      if let start = period.start { range.require(level.column, .greaterOrEqual, start) }
      if let end = period.end { range.require(level.column, .less, end) }
    } else if level.source == .period, try hasTextForDate(in: level.column) {
      range.columnWithNoNumber = level.column
    } else {
      range.require(level.column, .equal, value)
    }
    return range
  }

  /// The bounds of the period around a value. Nil unless the level is a period and the value is a
  /// number.
  private func period(of value: SQLValue?, at level: Level) -> (start: SQLValue?, end: SQLValue?)? {
    level.source == .period ? value?.number.flatMap { plan.grouping?.bounds(around: $0) } : nil
  }

  /// Whether any row has text in a date column. An outside writer may have put it there, and such
  /// rows stand in the section for nil.
  private func hasTextForDate(in column: Int?) throws -> Bool {
    var text = KeyRange()
    text.require(column, .greaterOrEqual, .text(""))
    return try !query(text, by: [levels[0]], usesIndex: true, limit: 1).isEmpty
  }

  private func query(_ range: KeyRange, by ordering: [Level], usesIndex: Bool, limit: Int) throws
    -> [PlacedRow]
  {
    let table: Table = plan.table
    let builder = SQLBuilder(table, in: context, isForOneRow: walksIndex)
    let root: SQLBuilder.Scope = builder.root
    let sorted: [Int] = plan.sort.terms.compactMap(\.property.ownColumn)
    let grouped: [String] = plan.grouping?.property.ownColumn.map { [root.column($0)] } ?? []
    let columns: [String] =
      [root.row, root.column(table.id)] + sorted.map { builder.key($0, in: root) } + grouped
    var tests: [String] = range.sql(builder)
    if let filter = plan.filter { tests.append(try builder.sql(filter, in: root)) }
    // A unary plus keeps SQLite from walking an index to get the order.
    let keys: [String] = ordering.map { level in
      let key: String = level.column.map { builder.key($0, in: root) } ?? root.row
      return (usesIndex ? "" : "+") + key + (level.isDescending != backwards ? " DESC" : "")
    }
    let sql = """
      SELECT \(columns.joined(separator: ", ")) FROM \(root.from) \
      WHERE \((tests + ["1"]).joined(separator: " AND ")) ORDER BY \(keys.joined(separator: ", ")) \
      LIMIT \(builder.bind(.integer(Int64(limit))))
      """
    var rows: [PlacedRow] = []
    var sections: SectionBuilder? = plan.grouping.map { SectionBuilder($0) }
    try builder.each(sql) { statement in
      let number: Int64 = statement.integer(0)
      let place = RowPlace(
        group: sections?.group(column: 2 + sorted.count, of: statement) ?? .whole,
        key: plan.sort.key(ofRow: number, from: statement, firstColumn: 2))
      let id = RowID(listing: statement[1], row: number, kind: table.idKind)
      rows.append(PlacedRow(row: number, id: id, place: place))
    }
    return rows
  }
}

extension RowSeeker.Level {
  /// A place's value at this level: a key, or the start of a period.
  fileprivate func value(at place: RowPlace) -> SQLValue {
    guard case .sort(let index) = source else {
      return place.group.key.parts[0].value.stored ?? .null
    }
    return place.key.parts[index].value.stored ?? .null
  }
}
