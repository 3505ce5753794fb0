/// The rows that a `ListWindow` has in memory: all those between two places in the list's order.
struct WindowRows: Sendable {
  var order: ListOrder
  /// The place where the held rows start. Nothing is known of the rows before it. Nil if the held
  /// rows reach the start of the list.
  private var first: RowPlace?
  /// The place where the held rows end. Nothing is known of the rows after it. Nil if the held rows
  /// reach the end of the list.
  private var last: RowPlace?

  init(all order: ListOrder) { self.order = order }

  /// Holds just one place, and the row there if there is one.
  init(at place: RowPlace, row: PlacedRow?, idKind: ColumnKind) {
    order = ListOrder(idKind: idKind).adding(row.map { [$0] } ?? [], atStart: false)
    first = place
    last = place
  }

  /// Reads at least `count` rows from one end of the list.
  init(_ count: Int, fromEnd: Bool, with seeker: RowSeeker, in context: ReadContext) throws {
    order = ListOrder(idKind: seeker.plan.idKind)
    try readOn(count, backwards: fromEnd, with: seeker, in: context)
  }

  /// Whether these are all the rows of the list.
  var isWhole: Bool { first == nil && last == nil }

  /// Whether a row in this place would be among those held.
  func covers(_ place: RowPlace) -> Bool {
    (first.map { $0 <= place } ?? true) && (last.map { place <= $0 } ?? true)
  }

  /// Reads until there are `limit` rows around the position `middle`, of which `above` come before
  /// it, or the list has no more. If one side ends short of its share, the other makes up for it.
  mutating func fill(
    around middle: Int, limit: Int, above: Int, with seeker: RowSeeker, in context: ReadContext
  ) throws {
    var before: Int = middle
    var after: Int = order.count - middle
    while true {
      let wantedAfter: Int = limit - (first == nil ? min(before, above) : above)
      let wantedBefore: Int = last == nil ? max(limit - after, above) : above
      if last != nil, after < wantedAfter {
        try readOn(wantedAfter - after, backwards: false, with: seeker, in: context)
        after = order.count - before
      } else if first != nil, before < wantedBefore {
        try readOn(wantedBefore - before, backwards: true, with: seeker, in: context)
        before = order.count - after
      } else {
        return
      }
    }
  }

  /// Reads on at each end until it holds these places, or has read `most` rows at that end.
  mutating func cover(
    _ places: ClosedRange<RowPlace>, within most: Int, with seeker: RowSeeker,
    in context: ReadContext
  ) throws {
    var full: Int = order.count + most
    while let first, places.lowerBound < first, order.count < full {
      try readOn(order.count / 4, backwards: true, with: seeker, in: context)
    }
    full = order.count + most
    while let last, last < places.upperBound, order.count < full {
      try readOn(order.count / 4, backwards: false, with: seeker, in: context)
    }
  }

  /// Whether so many rows have been inserted beyond the limit that it is time to drop them.
  func exceeds(_ limit: Int) -> Bool { order.count > 3 * (limit + RowSeeker.slackOfScan) }

  /// Reads at least `count` more rows at one end. Adding rows to the order takes O(n), so this
  /// reads an extra 1/32 of the order, which makes the cost O(1) for each row.
  private mutating func readOn(
    _ count: Int, backwards: Bool, with seeker: RowSeeker, in context: ReadContext
  ) throws {
    let slack: Int = max(16, (order.count + count) / 32)
    let (rows, isAtEnd): ([PlacedRow], Bool) = try seeker.read(
      count + slack, beyond: backwards ? first : last, backwards: backwards, in: context)
    let edge: RowPlace? = isAtEnd ? nil : rows.last?.place
    if backwards { first = edge } else { last = edge }
    order = order.adding(backwards ? rows.reversed() : rows, atStart: backwards)
  }
}
