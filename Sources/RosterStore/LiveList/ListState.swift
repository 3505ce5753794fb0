/// A fetched list as of one commit, and the steps to the next.
struct ListState<M: Model>: Sendable {
  let settings: ListSettings<M>
  let plan: ListPlan
  /// The rows that the filter takes. A search only narrows this, so it never sorts.
  private(set) var all: ListOrder
  private(set) var shown: LimitedOrder
  /// The last entry seen in each log.
  private(set) var cursors: [String: Int64]

  /// Runs the query, reusing what it can of a state that is up to date in this transaction.
  init(_ settings: ListSettings<M>, after current: ListState?, in context: ReadContext) throws {
    let old: ListSettings<M>.Versions? = current?.settings.versions
    self.settings = settings
    plan = try settings.plan(in: context)
    cursors = try context.heads(of: plan.tables)
    guard let current, old?.filter == settings.versions.filter else {
      let (rows, sections): (RowList, [(group: Group, count: Int)]) = try plan.load(in: context)
      all = ListOrder(rows: rows, sections: sections)
      shown = settings.limiting(try all.searched(plan, in: context))
      return
    }
    all = current.all
    shown = settings.limiting(
      old?.search == settings.versions.search
        ? current.shown.order : try all.searched(plan, in: context))
  }

  /// Places the rows written since. Nil, with nothing changed, where the list must load again.
  mutating func catchUp(in context: ReadContext) throws -> (
    delta: ListDelta, affected: AffectedRows
  )? {
    guard
      let affected = try plan.affectedRows(
        since: cursors, in: context, isListed: { [all] in all.position(ofRow: $0) != nil })
    else { return nil }
    do {
      let next: ListOrder = try placing(affected.placements, of: affected, in: all, context)
      let found: ListOrder =
        plan.search == nil
        ? next
        : try placing(affected.placements.filter(\.isFound), of: affected, in: shown.order, context)
      let old: LimitedOrder = shown
      (all, shown, cursors) = (next, settings.limiting(found), affected.cursors)
      let updated = Set<Int64>(affected.placements.filter(\.isUpdated).map(\.row))
      return (ListDelta(from: old, to: shown, affected: affected.rows, updated: updated), affected)
    } catch is ListOrder.OutOfStep where !settings.failsWhenOutOfStep {
      return nil
    }
  }

  /// The batch from an older state with the same sort and grouping, at the same commit.
  func delta(from old: ListState) -> ListDelta {
    let delta = ListDelta(from: old.shown, narrowedOrWidenedTo: shown)
    guard !delta.isReload, let grouping = plan.grouping, !grouping.hasExactIDs else { return delta }
    let keepsIDs: Bool = (0..<shown.sectionCount).compactMap(shown.group).allSatisfy { group in
      old.shown.order.section(of: group).value.map { grouping.id(of: $0) == grouping.id(of: group) }
        ?? true
    }
    return keepsIDs ? delta : .reload
  }

  private func placing(
    _ placements: [Placement], of affected: AffectedRows, in old: ListOrder, _ context: ReadContext
  ) throws -> ListOrder {
    var order: ListOrder = old
    for row in affected.rows { try order.remove(row: row) }
    for placement in placements {
      // A section that is emptied and filled again keeps its id.
      let group: Group = old.section(of: placement.group).value ?? placement.group
      try order.insert(placement, group: group) { try plan.sortKey(ofRow: $0, in: context) }
    }
    guard order.wantsFlattening else { return order }
    order = order.flattened()
    order.loaded.prepare()
    return order
  }
}

extension ListOrder {
  fileprivate func searched(_ plan: ListPlan, in context: ReadContext) throws -> ListOrder {
    try plan.hits(among: rowNumbers, count: count, in: context).map { hits in
      hits.isEmpty
        ? ListOrder(rows: RowList(idKind: plan.idKind), sections: [])
        : flattened(keeping: RowSet(hits))
    } ?? self
  }
}
