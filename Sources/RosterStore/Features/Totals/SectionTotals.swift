/// The totals of a list's sections, including the rows that its limit hides.
private struct SectionTotals: SectionSummary {
  private let measured: [Property]
  private var state: TotalsState

  init(of rows: any HeldList, measuring measured: [Property], in context: ReadContext) throws {
    let plan = try TotalsPlan([rows.plan.withSearchInFilter()], measuring: measured, in: context)
    // If the list has found its few rows already, do not look for them again.
    var found: [Int64]?
    if plan.filter != nil, let matches = rows.allMatches,
      try matches.count <= context.fewRows(of: plan.table)
    {
      found = matches.rowNumbers
    }
    self.measured = measured
    state = try TotalsState(plan, rows: found, in: context)
  }

  var plan: TotalsPlan { state.plan }
  var error: RosterError? { plan.levels.isEmpty ? state.tally.overall.error : state.tally.error }
  var mayReadClock: Bool { plan.runsAppCode }

  /// Nil for a section with no rows.
  func amounts(of section: Group) -> GroupAmounts? {
    plan.levels.isEmpty
      ? state.tally.overall : state.tally[GroupPlace(section: .whole, row: section)]
  }

  mutating func follow(_ writes: ListWrites, to rows: any HeldList, in context: ReadContext) throws
    -> [Group]?
  {
    do {
      let touched: [GroupAmounts]? = try state.apply([writes], in: context)
      return plan.levels.isEmpty ? nil : touched?.map(\.place.row)
    } catch is RecountNeeded {
      self = try SectionTotals(of: rows, measuring: measured, in: context)
      return nil
    }
  }

  func isSame(as other: any SectionSummary, in section: Group) -> Bool {
    guard let other = other as? SectionTotals, other.measured == measured else { return false }
    return other.amounts(of: section)?.amounts == amounts(of: section)?.amounts
  }
}

extension ListSettings {
  /// Has the list add up these properties in each section.
  package mutating func measure(_ keyPaths: [PartialKeyPath<M>]) {
    let measured: [Property] = keyPaths.map { Property($0) }
    summarizer = nil
    guard !measured.isEmpty else { return }
    summarizer = { try SectionTotals(of: $0, measuring: measured, in: $1) }
  }
}

extension ListVersion {
  /// A section's total. If nothing is measured, it counts just the rows that are shown.
  package func total(forSection section: Int) -> GroupTotal<M>? {
    guard let group = shown.group(ofSection: section) else { return nil }
    let totals: SectionTotals? = summary as? SectionTotals
    let measures: [Measure] = totals?.plan.measures ?? []
    var amounts: Amounts = totals?.amounts(of: group)?.amounts ?? Amounts(measures)
    if totals == nil { amounts.count = shown.rows(inSection: section).count }
    let place = GroupPlace(section: .whole, row: group)
    return GroupTotal(
      GroupAmounts(id: id(ofSection: section), place: place, amounts: amounts, of: measures),
      levels: plan.grouping.map { [GroupLevel($0)] } ?? [], measures: measures,
      where: plan.withSearchInFilter().filter)
  }
}
