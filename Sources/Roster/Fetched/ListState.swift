import RosterList
import RosterStore

/// A fetched list as of one commit, and the steps to the next.
struct ListState<M: Model>: Sendable {
  let settings: ListSettings<M>
  let plan: ListPlan
  /// The rows that the filter takes. A search only narrows this, so it never sorts.
  private(set) var all: Order
  private(set) var window: Window
  /// The last entry seen in each log.
  private(set) var cursors: [String: Int64]

  /// Runs the query, reusing what it can of a state that is up to date in this transaction.
  init(_ settings: ListSettings<M>, after current: ListState?, in session: Session) throws {
    let old: ListSettings<M>.Versions? = current?.settings.versions
    self.settings = settings
    plan = try settings.plan(in: session)
    cursors = try session.heads(of: plan.tables)
    guard let current, old?.filter == settings.versions.filter else {
      let (rows, sections): (RowList, [(group: Group, count: Int)]) = try plan.load(in: session)
      all = Order(rows: rows, sections: sections)
      window = settings.window(on: try all.searched(plan, in: session))
      return
    }
    all = current.all
    window = settings.window(
      on: old?.search == settings.versions.search
        ? current.window.order : try all.searched(plan, in: session))
  }

  /// Places the rows written since. Nil, with nothing changed, where the list must load again.
  mutating func catchUp(in session: Session) throws -> (changes: ListChanges, impact: Impact)? {
    guard
      let impact = try plan.impact(
        since: cursors, in: session, isListed: { [all] in all.position(ofRow: $0) != nil })
    else { return nil }
    do {
      let next: Order = try placing(impact.placements, of: impact, in: all, session)
      let found: Order =
        plan.search == nil
        ? next
        : try placing(impact.placements.filter(\.isFound), of: impact, in: window.order, session)
      let old: Window = window
      (all, window, cursors) = (next, settings.window(on: found), impact.cursors)
      let updated: Set<Int64> = Set(impact.placements.filter(\.isUpdated).map(\.row))
      return (ListChanges(from: old, to: window, affected: impact.rows, updated: updated), impact)
    } catch is Order.OutOfStep where !settings.failsWhenOutOfStep {
      return nil
    }
  }

  /// The batch from an older state with the same sort and grouping, at the same commit.
  func changes(from old: ListState) -> ListChanges {
    let changes: ListChanges = ListChanges(from: old.window, narrowedOrWidenedTo: window)
    guard !changes.isReload, let grouper = plan.grouper, !grouper.hasExactIDs else {
      return changes
    }
    let keepsIDs: Bool = (0..<window.sectionCount).compactMap(window.group).allSatisfy { group in
      old.window.order.section(of: group).value.map { grouper.id(of: $0) == grouper.id(of: group) }
        ?? true
    }
    return keepsIDs ? changes : .reload
  }

  /// The rows of one section, whatever the limit.
  func filter(forSection section: Int) -> Filter<M>? {
    window.group(ofSection: section).map { group in
      Filter(
        .all([plan.filter, plan.search, plan.grouper?.condition(for: group)].compactMap { $0 }))
    }
  }

  private func placing(
    _ placements: [Placement], of impact: Impact, in old: Order, _ session: Session
  ) throws -> Order {
    var order: Order = old
    for row in impact.rows { try order.remove(row: row) }
    for placement in placements {
      // A section that is emptied and filled again keeps its id.
      let group: Group = old.section(of: placement.group).value ?? placement.group
      try order.insert(placement, group: group) { try plan.sortKey(ofRow: $0, in: session) }
    }
    guard order.wantsFlattening else { return order }
    order = order.flattened()
    order.loaded.prepare()
    return order
  }
}

extension Order {
  fileprivate func searched(_ plan: ListPlan, in session: Session) throws -> Order {
    try plan.hits(among: rowNumbers, count: count, in: session).map { hits in
      hits.isEmpty
        ? Order(rows: RowList(idKind: plan.idKind), sections: [])
        : flattened(keeping: RowSet(hits))
    } ?? self
  }
}
