/// Holds only the rows near those that a list's limit shows, and reads more when it runs short. Its
/// cost depends on the limit, and not on the size of the table.
struct ListWindow: HeldList {
  var plan: ListPlan
  private(set) var focus: ListFocus
  private(set) var shown: LimitedOrder
  private(set) var held: WindowRows
  private let limit: Int
  /// Its plan has the search as a part of the filter.
  private let seeker: RowSeeker

  /// Runs the query, starting from the `held` rows if there are any.
  ///
  /// Returns nil if a `WholeList` is better: SQL cannot give the order, or the rows to read are too
  /// large a share of the table.
  init?(
    _ plan: ListPlan, limit: Int, focus: ListFocus, held: WindowRows?, in context: ReadContext
  ) throws {
    let missing: Int = limit - (held?.order.count ?? 0)
    guard try missing <= Placements.most || missing <= context.estimatedCount(of: plan.table) / 16,
      let seeker = RowSeeker(plan.withSearchInFilter())
    else { return nil }
    self.plan = plan
    self.limit = limit
    self.focus = focus
    self.seeker = seeker
    self.held = held ?? WindowRows(all: ListOrder(idKind: plan.idKind))
    shown = LimitedOrder(self.held.order)
    try held == nil ? load(in: context) : refresh(in: context)
  }

  var allMatches: ListOrder? { held.isWhole ? held.order : nil }

  mutating func load(in context: ReadContext) throws {
    let middle: PlacedRow? = try focus.follow(with: plan, in: context)
    if let anchor = focus.anchor {
      held = WindowRows(at: anchor, row: middle, idKind: plan.idKind)
    } else {
      held = try WindowRows(limit, fromEnd: focus.isFromEnd, with: seeker, in: context)
    }
    try fill(in: context)
  }

  mutating func apply(_ writes: ListWrites, in context: ReadContext) throws {
    // If an index gives the rows and nothing else filters them, a load reads little more than the
    // rows that it keeps.
    let loadsQuickly: Bool =
      plan.takesAllOfItsOwner && (plan.ownerColumn != nil || seeker.isIndexed)
    guard
      let moves = try Placements(
        after: writes, to: held.order, with: seeker.plan, loadsQuickly: loadsQuickly,
        covering: held.covers, in: context)
    else { return try load(in: context) }
    held.order = try moves.applied(to: held.order, with: plan, in: context)
    try refresh(in: context)
  }

  func prepare() { held.order.loaded.prepare() }

  /// Shows the held rows, reading more if needed. It loads afresh if the focus has moved outside
  /// them, or if they have become too many.
  private mutating func refresh(in context: ReadContext) throws {
    try focus.follow(with: plan, in: context)
    let holdsFocus: Bool = focus.anchor.map(held.covers) ?? true
    try holdsFocus && !held.exceeds(max(limit, focus.kept?.count ?? 0))
      ? fill(in: context) : load(in: context)
  }

  /// Reads until the limit is filled around the focus, and sets `shown`.
  private mutating func fill(in context: ReadContext) throws {
    let before: Int = try focus.position(in: held.order, with: plan, in: context)
    try held.fill(
      around: before, limit: limit, above: focus.rowsAbove(of: limit), with: seeker, in: context)
    if let kept = focus.kept {
      try held.cover(kept.places, within: ListFocus.mostKept, with: seeker, in: context)
    }
    shown = try focus.show(limit, of: held.order, with: plan, in: context)
  }
}
