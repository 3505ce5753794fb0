/// The place in a list's order around which its limit keeps rows: an end, or one row.
struct ListFocus: Sendable {
  let isFromEnd: Bool
  /// The row to stand in the middle.
  let rowID: RowID?
  /// Where that row stands, or stood when it was last listed. Nil if it has never been listed.
  var anchor: RowPlace?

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
}
