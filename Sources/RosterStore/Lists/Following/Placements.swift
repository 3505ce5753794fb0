/// The edits that some writes make to an order. Each written row is removed, and then inserted
/// where it now belongs if the list still takes it.
struct Placements {
  /// Past this many rows, loading an order is quicker than placing or seeking each.
  static let most: Int = 2000

  private var leaving: [Int64] = []
  var arriving: [PlacedRow] = []

  /// Works out the edits. Returns nil if it is quicker to load the order again.
  ///
  /// `loadsQuickly` says that the time of a load depends on the size of `order`, and not of the
  /// table. `covers` says whether a place lies in the part of the list that `order` holds.
  init?(
    after writes: ListWrites, to order: ListOrder, with plan: ListPlan, loadsQuickly: Bool,
    covering covers: (RowPlace) -> Bool = { _ in true }, in context: ReadContext
  ) throws {
    if loadsQuickly, writes.count > max(Limits.loggedRows, order.count) { return nil }
    let areFew: Bool = try TableQuery(plan.table, in: context).withTest(of: plan.filter) {
      isTaken in
      for row in writes.rows {
        if order.position(ofRow: row) != nil { leaving.append(row) }
        if try isTaken(row), let placed = try plan.placedRow(row, in: context), covers(placed.place)
        {
          arriving.append(placed)
        }
        guard max(leaving.count, arriving.count) <= Placements.most else { return false }
      }
      return true
    }
    guard areFew else { return nil }
  }

  func applied(to old: ListOrder, with plan: ListPlan, in context: ReadContext) throws -> ListOrder
  {
    var order: ListOrder = old
    // All removals come first. An insert compares with other rows' keys as the store has them now,
    // which is only right for rows that were not written.
    for row in leaving { try order.remove(row: row) }
    for placed in arriving {
      // A section that is emptied and filled again keeps its id.
      let group: Group = old.section(of: placed.place.group).value ?? placed.place.group
      try order.insert(placed, group: group) { try plan.sortKey(ofRow: $0, in: context) }
    }
    guard order.wantsFlattening else { return order }
    order = order.flattened()
    order.loaded.prepare()
    return order
  }
}
