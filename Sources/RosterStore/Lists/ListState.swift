import Foundation
import RosterList

/// A live list as of one commit: its settings, its rows, and how far it has read each log.
///
/// `init` makes the state for new settings, and `catchUp` moves a state on to a later commit. It is
/// a value, so a pass works on a copy, and a failure leaves the old state whole.
struct ListState<M: Model>: Sendable {
  /// How a state differs from the one before it.
  struct ListUpdate: Sendable {
    var changes: ListChanges
    /// Written parents that so many rows refer to that `changes` cannot list them all. `LiveList`
    /// then updates only the rows that views have read lately.
    var widelyUsedParents: WrittenParents?
    /// Parents in which only a summary has changed, and which no view had read during the pass.
    var unreadParents: WrittenParents?
  }

  let settings: ListSettings<M>
  /// The locales and calendar with which the rows were put in order.
  let region: ListSettings<M>.Region
  private(set) var rows: any HeldList
  private(set) var summary: (any SectionSummary)?
  /// The last log entry that the rows include, by table name.
  var cursors: [String: Int64]

  var plan: ListPlan { rows.plan }
  var shown: LimitedOrder { rows.shown }

  /// Runs the query. `current` is the state for the previous settings, already caught up in this
  /// transaction. Whatever the new settings leave valid is taken from it.
  init(_ settings: ListSettings<M>, after current: ListState?, in context: ReadContext) throws {
    region = current?.region ?? settings.region
    let likeness: SettingsLikeness =
      current?.settings.versions.likeness(to: settings.versions) ?? .nothing
    var plan: ListPlan =
      try (likeness >= .search ? current?.plan : nil) ?? settings.plan(in: context)
    let sections: SectionTable? = current?.plan.grouping?.sections
    plan = plan.with(sections)
    if likeness == .nothing { plan = try plan.readingParents(after: sections, in: context) }
    self.settings = settings
    cursors = try context.heads(of: plan.tables)
    rows = try ListState.rows(
      for: settings, plan, sharing: likeness, with: current?.rows, in: context)
    let keepsSummary: Bool =
      likeness >= .search && current?.settings.versions.summary == settings.versions.summary
    summary = try keepsSummary ? current?.summary : settings.summarizer?(rows, context)
  }

  /// Makes a `ListWindow` if the list has a limit and a window can serve it, or else a `WholeList`.
  /// Either reuses as much of `old` as `likeness` allows.
  private static func rows(
    for settings: ListSettings<M>, _ plan: ListPlan, sharing likeness: SettingsLikeness,
    with old: (any HeldList)?, in context: ReadContext
  ) throws -> any HeldList {
    var focus: ListFocus = try settings.focus()
    if likeness == .focus, let old { focus.carryOn(from: old.focus) }
    // A longer search term finds only rows that the shorter one found, so test just those.
    let matches: ListOrder? =
      likeness == .filter ? try old?.matches(narrowedBy: plan, in: context) : nil

    // Where either list is ranked, a new term gives another order.
    if likeness == .filter, plan.sort.score != nil || old?.plan.sort.score != nil {
      let isRanked: Bool = plan.sort.score != nil
      guard isRanked, let matches else {
        return try rows(for: settings, plan, sharing: .nothing, with: nil, in: context)
      }
      let order: ListOrder = try plan.taking(only: matches.rowNumbers).load(in: context)
      return try WholeList(
        plan, limit: settings.limit, focus: focus, filtered: order, matches: order, in: context)
    }
    if let limit = settings.limit {
      let earlier: WindowRows? = likeness == .focus ? (old as? ListWindow)?.held : nil
      let held: WindowRows? = matches.map(WindowRows.init) ?? earlier
      if let window = try ListWindow(plan, limit: limit, focus: focus, held: held, in: context) {
        return window
      }
    }
    let earlier: WholeList? = likeness >= .filter ? old as? WholeList : nil
    return try WholeList(
      plan, limit: settings.limit, focus: focus, filtered: earlier?.filtered,
      matches: likeness >= .search ? earlier?.allMatches : matches, in: context)
  }

  /// Applies what has been written since `cursors`, and returns the batch for a view.
  ///
  /// It also keeps `errors` current, as a write can make a shown row unreadable, or readable again.
  /// `resolved` names the models whose rows a view has read through a reference.
  mutating func catchUp(in context: ReadContext, errors: RowErrors, resolved: Set<String>) throws
    -> ListUpdate
  {
    let old: LimitedOrder = shown
    let oldSections: SectionTable? = plan.grouping?.sections
    guard let writes = try ListWrites(to: plan, since: cursors, in: context),
      try apply(writes, in: context)
    else {
      // The logs cannot say what changed, or the order disagrees with the store. Load afresh.
      rows.plan = try plan.readingParents(after: oldSections, in: context)
      try rows.load(in: context)
      summary = try settings.summarizer?(rows, context)
      cursors = try context.heads(of: plan.tables)
      return ListUpdate(
        changes: old.sectionCount + shown.sectionCount == 0 ? ListChanges() : .reload)
    }
    cursors = writes.cursors
    let (parents, unread): (WrittenParents, WrittenParents) = try writes.parents(resolved: resolved)
    if writes.count > 0 || !parents.ids.isEmpty {
      // The writes may have cured the errors of the written rows, and those that name no row.
      errors.forget { $0.map(writes.own.contains) ?? true }
    }
    var step = ListUpdate(
      changes: try changes(from: old, after: writes, in: context, errors: errors))
    if !step.changes.isReload, let oldSections, let sections = writes.sections {
      let renamed: [Group] = sections.renamed(since: oldSections)
      step.changes.updatedSections = IndexSet(renamed.compactMap(shown.section))
        .subtracting(step.changes.insertedSections)
    }
    let oldSummary: (any SectionSummary)? = summary
    let touched: [Group]? = try summary?.follow(writes, to: rows, in: context)
    markSections(touched, in: &step.changes, differingFrom: oldSummary)
    if !unread.ids.isEmpty { step.unreadParents = unread }
    // A cell may show the row that it refers to, so a write to that parent refreshes the cell.
    guard !step.changes.isReload, !parents.ids.isEmpty else { return step }
    if let positions = try parents.positions(in: shown, of: plan, in: context) {
      step.changes.markUpdated(positions.map(shown.indexPath))
    } else {
      step.widelyUsedParents = parents
    }
    return step
  }

  /// The batch that a change of settings causes. `old` must be at the same commit, and have the
  /// same sort and grouping.
  func changes(from old: ListState) -> ListChanges {
    let keepsRows: Bool = old.settings.versions.likeness(to: settings.versions) >= .search
    // In a ranked list a new search may move any row, and changes what each cell marks.
    let isRanked: Bool = plan.sort.score != nil || old.plan.sort.score != nil
    if isRanked, !keepsRows { return .reload }
    var changes: ListChanges =
      keepsRows
      ? ListChanges(from: old.shown, to: shown)
      : ListChanges(from: old.shown, narrowedOrWidenedTo: shown)
    changes = checkingIDs(of: changes, old.shown)
    markSections(nil, in: &changes, differingFrom: old.summary)
    return changes
  }

  /// Marks as updated those of the sections whose summary has changed. Nil stands for all sections.
  private func markSections(
    _ candidates: [Group]?, in changes: inout ListChanges, differingFrom old: (any SectionSummary)?
  ) {
    guard !changes.isReload, summary != nil || old != nil else { return }
    for group in candidates ?? (0..<shown.sectionCount).compactMap(shown.group) {
      guard let section = shown.section(of: group), !changes.insertedSections.contains(section),
        old.flatMap({ summary?.isSame(as: $0, in: group) }) != true
      else { continue }
      changes.updatedSections.insert(section)
    }
  }

  /// Applies the writes to the rows. Returns false if the order turns out to disagree with the
  /// store, in which case the caller must load again.
  private mutating func apply(_ writes: ListWrites, in context: ReadContext) throws -> Bool {
    do {
      rows.plan = plan.with(writes.sections)
      if !writes.isEmpty { try rows.apply(writes, in: context) }
      return true
    } catch is ListOrder.OutOfStep {
      return false
    }
  }

  /// The batch that the writes cause. Each written row that is shown is compared with its old
  /// values, so a write that changed nothing refreshes no cell.
  private func changes(
    from old: LimitedOrder, after writes: ListWrites, in context: ReadContext, errors: RowErrors
  ) throws -> ListChanges {
    guard !writes.isEmpty else { return ListChanges() }
    guard abs(old.count - shown.count) <= 2 * ListChanges.mostAnimated else { return .reload }
    var affected = Set<Int64>(writes.rows(shownIn: old))
    var updated: Set<Int64> = []
    var changeCount = 0
    for row in writes.rows(shownIn: shown) {
      affected.insert(row)
      var isChanged: Bool = writes.referrers.contains(row)
      if writes.own.contains(row), let now = try context.values(ofRow: row, in: plan.table) {
        // Find the old row by its id, because `REPLACE` gives a row a new integer key.
        let oldRow: Int64? = old.position(of: plan.id(of: now, row: row)).map {
          old.entry(at: $0).row
        }
        if try oldRow.map({ try writes.own.change(ofRow: $0, to: now).columns.isEmpty }) != true {
          updated.insert(row)
        }
        isChanged = isChanged || oldRow != row || updated.contains(row)
        // Decode it now, so that a bad row is reported even if no view reads it.
        do {
          _ = try plan.coding.decode(now, as: M.self)
        } catch {
          errors.record(error, row: row)
        }
      }
      if isChanged { changeCount += 1 } else { affected.remove(row) }
      guard changeCount <= ListChanges.mostAnimated else { return .reload }
    }
    let changes = ListChanges(from: old, to: shown, affected: affected, updated: updated)
    // Rows that were loaded again may have given their sections other ids.
    return old.order.loaded === shown.order.loaded ? changes : checkingIDs(of: changes, old)
  }

  /// Returns `changes`, or a reload if a section that stays now has another id.
  ///
  /// That can happen when the grouped type is only `Comparable`. Equal values may then look
  /// different, and a section takes its id from whichever of its rows was read first.
  private func checkingIDs(of changes: ListChanges, _ old: LimitedOrder) -> ListChanges {
    guard !changes.isReload, let grouping = plan.grouping, !grouping.hasExactIDs else {
      return changes
    }
    let keepsIDs: Bool = (0..<shown.sectionCount).compactMap(shown.group).allSatisfy { group in
      old.order.section(of: group).value.map { grouping.id(of: $0) == grouping.id(of: group) }
        ?? true
    }
    return keepsIDs ? changes : .reload
  }
}
