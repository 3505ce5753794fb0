import Foundation
import RosterList

/// A live list as of one commit. It never changes, and reads its rows a page at a time.
package struct ListVersion<M: Model>: ListStorage {
  let shown: LimitedOrder
  let plan: ListPlan
  let summary: (any SectionSummary)?
  private let pages: PageCache

  init(_ state: ListState<M>, pages: PageCache) {
    shown = state.shown
    plan = state.plan
    summary = state.summary
    self.pages = pages
  }

  /// Whether this version's cursor in each log that it follows is at the given head.
  package func isCurrent(at heads: [String: Int64]) -> Bool {
    pages.bookmark.cursors.allSatisfy { heads[$0] == $1 }
  }

  package var count: Int { shown.count }
  package var sectionCount: Int { shown.sectionCount }
  package var rowsAboveFocus: Int { shown.rowsAboveFocus }

  package func rows(inSection section: Int) -> Range<Int> { shown.rows(inSection: section) }

  package func id(ofSection section: Int) -> String {
    shown.group(ofSection: section).flatMap { plan.grouping?.id(of: $0) } ?? ""
  }

  package func title(ofSection section: Int) -> String {
    shown.group(ofSection: section).flatMap { plan.grouping?.title(of: $0) } ?? ""
  }

  package func indexTitle(ofSection section: Int) -> String? {
    shown.group(ofSection: section).flatMap { plan.grouping?.indexTitle(of: $0) }
  }

  package func id(at position: Int) -> M.ID { shown.entry(at: position).id.typed(for: M.self) }

  /// The row at a position. This reads the row's page, unless it is cached. For a row that cannot
  /// be read it returns a stand-in, and `isBlank` is true.
  package func row(at position: Int) -> (element: M, isBlank: Bool) {
    if let element = pages.rows.row(at: position, as: M.self) { return (element, false) }
    let standIn: M =
      pages.rows.readablePart(at: position) as? M
      ?? plan.coding.blank(id: shown.entry(at: position).id.stored)
    pages.rows.past.catalog.standIns.note(standIn, in: plan.table)
    return (standIn, true)
  }

  package func resolve<T>(_ references: [Reference<T>]) -> [T] { pages.parents.resolve(references) }

  package func indexPath(of id: M.ID) -> IndexPath? {
    (try? RowID(id, of: M.self)).flatMap(shown.position(of:)).map(shown.indexPath)
  }

  /// The value of `property` that all rows of a section share. Nil unless the list is grouped by
  /// that property's value.
  package func value<V>(_ property: KeyPath<M, V>, inSection section: Int) -> V? {
    guard let grouping = plan.grouping, grouping.rule.isByValue,
      let group = shown.group(ofSection: section), grouping.isOver(property)
    else { return nil }
    return grouping.value(of: group, as: V.self)
  }

  /// A filter for all the rows of one section, including those that the limit hides.
  package func filter(forSection section: Int) -> Filter<M>? {
    guard let group = shown.group(ofSection: section) else { return nil }
    let parts: [Condition?] = [plan.filter, plan.search, plan.grouping?.condition(for: group)]
    return Filter(.all(parts.compactMap { $0 }))
  }
}
