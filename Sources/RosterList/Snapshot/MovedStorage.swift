import Foundation

/// A snapshot with one row in another place. It keeps every section, even one that is now empty.
struct MovedStorage<Element: Identifiable & Sendable>: ListStorage {
  private let base: any ListStorage<Element>
  private let from: IndexPath
  private let to: IndexPath
  /// The row's positions among all rows.
  private let oldPosition: Int
  private let newPosition: Int

  /// Returns nil if `from` or `to` is out of range. `to` is the row's index path after the move.
  init?(_ snapshot: ListSnapshot<Element>, from: IndexPath, to: IndexPath) {
    guard let position: Int = snapshot.position(of: from), to.count == 2,
      snapshot.sections.indices.contains(to[0]),
      (0...snapshot.sections[to[0]].count - (from[0] == to[0] ? 1 : 0)).contains(to[1])
    else { return nil }
    base = snapshot.storage
    self.from = from
    self.to = to
    oldPosition = position
    newPosition = base.rows(inSection: to[0]).lowerBound - (from[0] < to[0] ? 1 : 0) + to[1]
  }

  var count: Int { base.count }
  var sectionCount: Int { base.sectionCount }

  func rows(inSection section: Int) -> Range<Int> {
    // A section starts one later if the row has arrived above it, and one earlier if the row has
    // left from above it.
    func shift(before section: Int) -> Int {
      (to[0] < section ? 1 : 0) - (from[0] < section ? 1 : 0)
    }
    let rows: Range<Int> = base.rows(inSection: section)
    return rows.lowerBound + shift(before: section)..<rows.upperBound + shift(before: section + 1)
  }

  func id(ofSection section: Int) -> String { base.id(ofSection: section) }
  func title(ofSection section: Int) -> String { base.title(ofSection: section) }
  func indexTitle(ofSection section: Int) -> String? { base.indexTitle(ofSection: section) }
  func id(at position: Int) -> Element.ID { base.id(at: basePosition(position)) }
  func row(at position: Int) -> (element: Element, isBlank: Bool) {
    base.row(at: basePosition(position))
  }

  func indexPath(of id: Element.ID) -> IndexPath? {
    guard var path: IndexPath = base.indexPath(of: id) else { return nil }
    guard path != from else { return to }
    if path[0] == from[0], path[1] > from[1] { path[1] -= 1 }
    if path[0] == to[0], path[1] >= to[1] { path[1] += 1 }
    return path
  }

  /// The position that a row had before the move.
  private func basePosition(_ position: Int) -> Int {
    guard position != newPosition else { return oldPosition }
    let amongOthers: Int = position > newPosition ? position - 1 : position
    return amongOthers >= oldPosition ? amongOthers + 1 : amongOthers
  }
}
