/// Holds every row that a list's filter takes, in order. A search only narrows that order, so typing
/// never sorts.
struct WholeList: HeldList {
  var plan: ListPlan
  private(set) var focus: ListFocus
  private(set) var shown: LimitedOrder
  /// The rows that the filter takes, before the search is applied.
  private(set) var filtered: ListOrder
  private let limit: Int?

  /// Runs the query, skipping the parts whose results are given. `filtered` is the rows that the
  /// filter takes, and `matches` those of them that the search finds. `matches` is used only if
  /// `filtered` is given too.
  init(
    _ plan: ListPlan, limit: Int?, focus: ListFocus, filtered: ListOrder?,
    matches: ListOrder?, in context: ReadContext
  ) throws {
    self.plan = plan
    self.limit = limit
    self.focus = focus
    self.filtered = filtered ?? ListOrder(idKind: plan.idKind)
    shown = LimitedOrder(self.filtered)
    if filtered == nil {
      try load(in: context)
    } else {
      try show(matches ?? search(in: context), in: context)
    }
  }

  var allMatches: ListOrder? { shown.order }

  mutating func load(in context: ReadContext) throws {
    filtered = try plan.spedUp(in: context).load(in: context)
    try show(search(in: context), in: context)
  }

  mutating func apply(_ writes: ListWrites, in context: ReadContext) throws {
    // The time to load one parent's rows depends on their number, and not on the table's size.
    let loadsQuickly: Bool = plan.takesAllOfItsOwner && plan.ownerColumn != nil
    guard
      var moves = try Placements(
        after: writes, to: filtered, with: plan, loadsQuickly: loadsQuickly, in: context)
    else { return try load(in: context) }
    filtered = try moves.applied(to: filtered, with: plan, in: context)
    guard plan.search != nil else { return try show(filtered, in: context) }

    // Make the same edits to the searched order, with only the arrivals that the search finds.
    let query = TableQuery(plan.table, in: context)
    let found = Set<Int64>(try query.rows(among: moves.arriving.map(\.row), where: plan.search))
    moves.arriving.removeAll { !found.contains($0.row) }
    try show(moves.applied(to: shown.order, with: plan, in: context), in: context)
  }

  func prepare() {
    shown.order.loaded.prepare()
    filtered.loaded.prepare()
  }

  private func search(in context: ReadContext) throws -> ListOrder {
    let hits: [Int64]? = try plan.hits(
      among: filtered.rowNumbers, count: filtered.count, in: context)
    return hits.map(filtered.keeping) ?? filtered
  }

  /// Applies the limit to the rows that the search finds.
  private mutating func show(_ matches: ListOrder, in context: ReadContext) throws {
    guard let limit else {
      shown = LimitedOrder(matches, including: plan.fixedSections)
      return
    }
    try focus.follow(with: plan, in: context)
    shown = try focus.show(limit, of: matches, with: plan, in: context)
  }
}
