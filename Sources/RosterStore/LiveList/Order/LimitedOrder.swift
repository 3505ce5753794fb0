import Foundation

/// The part of an order that a list shows: all of it, or the rows within its limit.
/// Its positions and sections count from its own start.
struct LimitedOrder: Sendable {
  let order: ListOrder
  /// Positions in `order`.
  let range: Range<Int>
  let hasLimit: Bool
  private let sections: Range<Int>

  /// Half of the limit stands before `middle`, as far as the order's ends allow.
  init(_ order: ListOrder, limit: Int? = nil, middle: Int = 0) {
    let count: Int = min(limit ?? .max, order.count)
    let start: Int = min(max(middle - count / 2, 0), order.count - count)
    self.order = order
    hasLimit = limit != nil
    range = start..<start + count
    let first: Int = order.section(holding: range.lowerBound).index
    let last: Int = order.section(holding: range.upperBound - 1).index
    sections = range.isEmpty ? 0..<0 : first..<last + 1
  }

  var count: Int { range.count }
  var sectionCount: Int { sections.count }

  func entry(at position: Int) -> (row: Int64, id: RowID) {
    order.entry(at: range.lowerBound + position)
  }

  func position(ofRow row: Int64) -> Int? { order.position(ofRow: row).flatMap(shownPosition) }
  func position(of id: RowID) -> Int? { order.position(of: id).flatMap(shownPosition) }

  func rows(inSection section: Int) -> Range<Int> {
    rows(in: order.sections[sections.lowerBound + section])
  }

  func group(ofSection section: Int) -> Group? {
    (0..<sectionCount).contains(section) ? order.sections[sections.lowerBound + section].value : nil
  }

  func section(of group: Group) -> Int? {
    let location: Tree<Group>.Location = order.section(of: group)
    return location.value != nil && sections.contains(location.index)
      ? location.index - sections.lowerBound : nil
  }

  func indexPath(at position: Int) -> IndexPath {
    let location: Tree<Group>.Location = order.section(holding: range.lowerBound + position)
    return [location.index - sections.lowerBound, position - rows(in: location).lowerBound]
  }

  private func shownPosition(_ position: Int) -> Int? {
    range.contains(position) ? position - range.lowerBound : nil
  }

  private func rows(in location: Tree<Group>.Location) -> Range<Int> {
    let start: Int = location.weightBefore - range.lowerBound
    return (start..<start + location.weight).clamped(to: 0..<count)
  }
}
