/// The rows of a list that are in memory: all of them, or those between two places.
struct HeldRows: Sendable {
  var order: ListOrder
  /// Nothing is known of the rows before this place. Nil where there are none.
  private var first: RowPlace?
  /// Nothing is known of the rows after this place. Nil where there are none.
  private var last: RowPlace?

  init(all order: ListOrder) { self.order = order }

  /// Holds just one place, and the row there if there is one.
  init(at place: RowPlace, row: PlacedRow?, idKind: ColumnKind) {
    order = ListOrder(idKind: idKind).adding(row.map { [$0] } ?? [], atStart: false)
    (first, last) = (place, place)
  }

  /// Reads at least `count` rows from one end of the list.
  init(_ count: Int, fromEnd: Bool, with seeker: RowSeeker, in context: ReadContext) throws {
    order = ListOrder(idKind: seeker.plan.idKind)
    try readOn(count, backwards: fromEnd, with: seeker, in: context)
  }

  /// Whether a row in this place would be among those held.
  func covers(_ place: RowPlace) -> Bool {
    (first.map { $0 <= place } ?? true) && (last.map { place <= $0 } ?? true)
  }

  /// Reads on until `limit` rows stand on each side of a position, or all that there are.
  /// - Returns: How many rows it has put before that position.
  mutating func fill(
    around middle: Int, limit: Int, with seeker: RowSeeker, in context: ReadContext
  ) throws -> Int {
    if last != nil, order.count - middle < limit {
      try readOn(limit - (order.count - middle), backwards: false, with: seeker, in: context)
    }
    let count: Int = order.count
    if first != nil, middle < limit {
      try readOn(limit - middle, backwards: true, with: seeker, in: context)
    }
    return order.count - count
  }

  /// Whether so many rows have arrived beyond the limit that it is time to let go of them.
  func exceeds(_ limit: Int) -> Bool { order.count > 3 * (limit + RowSeeker.slackOfScan) }

  /// Adding rows takes O(n), so reading 1/32 more than is needed makes it O(1) a row.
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
