import Foundation

/// The part of an order that a list shows: all of it, or the rows within its limit.
///
/// Its positions and section numbers count from the first shown row and section. A section's
/// "place" is its number among all sections, including those that the limit hides.
struct LimitedOrder: Sendable {
  let order: ListOrder
  /// The shown rows, as positions in `order`.
  let range: Range<Int>
  let hasLimit: Bool
  /// How many of the shown rows come before the list's focus.
  let rowsAboveFocus: Int
  /// Sections that show even if they have no rows.
  let fixed: SectionTable?
  /// How many sections come before the `fixed` ones: 1 if some rows belong to none of them, and
  /// otherwise 0.
  private let leading: Int
  /// The places of the shown sections.
  private var sections: Range<Int> = 0..<0

  /// Shows the rows in `range`, or all of them if it is nil. `focus` is a position in `order`.
  init(
    _ order: ListOrder, including fixed: SectionTable? = nil, range limited: Range<Int>? = nil,
    focus: Int = 0
  ) {
    self.order = order
    self.fixed = fixed
    hasLimit = limited != nil
    range = limited ?? 0..<order.count
    let start: Int = range.lowerBound
    rowsAboveFocus = focus - start
    leading = fixed != nil && order.section(of: SectionTable.rest).value != nil ? 1 : 0
    guard !range.isEmpty || order.count == 0 else { return }
    // A section beyond the limit is left out, since it would only seem to be empty.
    let total: Int = fixed.map { leading + $0.sections.count } ?? order.sections.count
    let first: Int = start == 0 ? 0 : place(of: order.section(holding: start))
    let last: Int =
      range.upperBound == order.count
      ? total - 1 : place(of: order.section(holding: range.upperBound - 1))
    sections = first..<max(first, last + 1)
  }

  var count: Int { range.count }
  var sectionCount: Int { sections.count }

  func entry(at position: Int) -> (row: Int64, id: RowID) {
    order.entry(at: range.lowerBound + position)
  }

  func position(ofRow row: Int64) -> Int? { order.position(ofRow: row).flatMap(shownPosition) }
  func position(of id: RowID) -> Int? { order.position(of: id).flatMap(shownPosition) }

  func rows(inSection section: Int) -> Range<Int> {
    guard fixed != nil, let group = group(ofSection: section) else {
      return rows(in: order.sections[sections.lowerBound + section])
    }
    return rows(in: order.section(of: group))
  }

  func group(ofSection section: Int) -> Group? {
    guard (0..<sectionCount).contains(section) else { return nil }
    let place: Int = sections.lowerBound + section
    guard let fixed else { return order.sections[place].value }
    return place < leading ? SectionTable.rest : fixed.sections[place - leading].group
  }

  func section(of group: Group) -> Int? {
    let location: Tree<Group>.Location = order.section(of: group)
    let place: Int? =
      fixed?.place(of: group).map { leading + $0 } ?? location.value.map { _ in location.index }
    return place.flatMap { sections.contains($0) ? $0 - sections.lowerBound : nil }
  }

  func indexPath(at position: Int) -> IndexPath {
    let location: Tree<Group>.Location = order.section(holding: range.lowerBound + position)
    return [place(of: location) - sections.lowerBound, position - rows(in: location).lowerBound]
  }

  /// The place of a section that has rows.
  private func place(of location: Tree<Group>.Location) -> Int {
    location.value.flatMap { fixed?.place(of: $0) }.map { leading + $0 } ?? location.index
  }

  private func shownPosition(_ position: Int) -> Int? {
    range.contains(position) ? position - range.lowerBound : nil
  }

  private func rows(in location: Tree<Group>.Location) -> Range<Int> {
    let start: Int = location.weightBefore - range.lowerBound
    return (start..<start + location.weight).clamped(to: 0..<count)
  }
}
