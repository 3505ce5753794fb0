/// The place in a list's order around which its limit keeps rows: an end, or one row.
///
/// Once the user has paged, the rows that are shown also stay when others arrive among them. The
/// list then shows more than its limit.
struct ListFocus: Sendable {
  /// How many rows a list shows beyond its limit, on each side, so that loaded rows stay.
  static let mostKept: Int = 10_000

  let isFromEnd: Bool
  /// The row to stand in the middle.
  let rowID: RowID?
  /// How many of the limit's rows come before the focus. Nil until the user has paged.
  let keptAbove: Int?
  /// Where that row stands, or stood when it was last listed. Nil if it has never been listed.
  private(set) var anchor: RowPlace?
  /// The places of the first and the last shown row, and how many were shown. Nil until the user
  /// has paged.
  private(set) var kept: (places: ClosedRange<RowPlace>, count: Int)?

  init(isFromEnd: Bool, rowID: RowID?, keptAbove: Int?) {
    self.isFromEnd = isFromEnd
    self.rowID = rowID
    self.keptAbove = keptAbove
  }

  /// Takes over what the same focus knew under another limit.
  mutating func carryOn(from earlier: ListFocus) {
    anchor = earlier.anchor
    if keptAbove != nil { kept = earlier.kept }
  }

  /// Moves the anchor to where its row is now, and returns the row if it is listed.
  @discardableResult
  mutating func follow(with plan: ListPlan, in context: ReadContext) throws -> PlacedRow? {
    let row: PlacedRow? = try rowID.flatMap { try plan.placedRow(withID: $0, in: context) }
    anchor = row?.place ?? anchor
    return row
  }

  /// How many rows of an order come before the focus.
  func position(in order: ListOrder, with plan: ListPlan, in context: ReadContext) throws -> Int {
    guard let anchor else { return isFromEnd ? order.count : 0 }
    return try order.count(before: anchor) { try plan.sortKey(ofRow: $0, in: context) }
  }

  /// How many of a limit's rows come before the focus, where the list is long enough.
  func rowsAbove(of limit: Int) -> Int { keptAbove ?? limit / 2 }

  /// The part of an order that a limit shows.
  mutating func show(
    _ limit: Int, of order: ListOrder, with plan: ListPlan, in context: ReadContext
  )
    throws -> LimitedOrder
  {
    let middle: Int = try position(in: order, with: plan, in: context)
    let count: Int = min(limit, order.count)
    var start: Int = min(max(middle - rowsAbove(of: limit), 0), order.count - count)
    var end: Int = start + count
    if let places = kept?.places {
      let key: (Int64) throws -> SortKey? = { try plan.sortKey(ofRow: $0, in: context) }
      let first: Int = try order.count(before: places.lowerBound, keyOfRow: key)
      let last: Int = try order.count(before: places.upperBound, orAt: true, keyOfRow: key)
      // If the focus has moved away from the kept rows, the list goes with it.
      if rowID == nil || (first...max(first, last)).contains(middle) {
        start = max(min(start, first), start - ListFocus.mostKept)
        end = min(max(end, last), end + ListFocus.mostKept)
      }
    }
    kept = nil
    if keptAbove != nil, start < end,
      let first = try plan.placedRow(order.entry(at: start).row, in: context)?.place,
      let last = try plan.placedRow(order.entry(at: end - 1).row, in: context)?.place, first <= last
    {
      kept = (first...last, end - start)
    }
    return LimitedOrder(order, including: plan.fixedSections, range: start..<end, focus: middle)
  }
}
