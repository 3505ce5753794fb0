import Foundation

/// Several snapshots shown one after another, with some rows of each hidden. It backs a
/// `JoinedDataSource`, which hides a row if an earlier snapshot has the same id.
struct JoinedStorage<Element: Identifiable & Sendable>: ListStorage {
  /// One of the snapshots, and what is hidden of it. `count` and `sectionCount` leave out what is
  /// hidden.
  struct JoinedPart: Sendable {
    let snapshot: ListSnapshot<Element>
    let hiddenRows: PositionRanges
    /// The sections all of whose rows are hidden.
    let hiddenSections: PositionRanges

    /// - Complexity: O(h log h) look-ups for h hidden rows.
    init(_ snapshot: ListSnapshot<Element>, hiding ids: Set<Element.ID>) {
      let paths: [IndexPath] = ids.compactMap(snapshot.indexPath)
      let bySection: [Int: [IndexPath]] = Dictionary(grouping: paths) { $0[0] }
      self.snapshot = snapshot
      hiddenRows = PositionRanges(positions: paths.compactMap(snapshot.position))
      hiddenSections = PositionRanges(
        positions: bySection.filter { $1.count == snapshot.sections[$0].count }.keys)
    }

    var count: Int { snapshot.count - hiddenRows.count }
    var sectionCount: Int { snapshot.sections.count - hiddenSections.count }
  }

  let parts: [JoinedPart]
  /// The number of rows and sections before each part. One more element holds the totals.
  private var starts: [(row: Int, section: Int)] = [(0, 0)]

  init(_ parts: [JoinedPart]) {
    self.parts = parts
    for part in parts { starts.append((count + part.count, sectionCount + part.sectionCount)) }
  }

  var count: Int { starts[starts.count - 1].row }
  var sectionCount: Int { starts[starts.count - 1].section }

  /// The id that a part's section has in the joined list. It includes the part's index, because two
  /// parts may use the same id.
  static func id(ofSection id: String, inPart part: Int) -> String { "\(part):\(id)" }

  func rows(inSection section: Int) -> Range<Int> {
    let (part, storage, section) = source(ofSection: section)
    let rows: Range<Int> = storage.rows(inSection: section)
    return position(rows.lowerBound, inPart: part)..<position(rows.upperBound, inPart: part)
  }

  func id(ofSection section: Int) -> String {
    let (part, storage, section) = source(ofSection: section)
    return Self.id(ofSection: storage.id(ofSection: section), inPart: part)
  }

  func title(ofSection section: Int) -> String {
    let (_, storage, section) = source(ofSection: section)
    return storage.title(ofSection: section)
  }

  func indexTitle(ofSection section: Int) -> String? {
    let (_, storage, section) = source(ofSection: section)
    return storage.indexTitle(ofSection: section)
  }

  func id(at position: Int) -> Element.ID {
    let (storage, position) = source(ofRow: position)
    return storage.id(at: position)
  }

  func row(at position: Int) -> (element: Element, isBlank: Bool) {
    let (storage, position) = source(ofRow: position)
    return storage.row(at: position)
  }

  func indexPath(of id: Element.ID) -> IndexPath? {
    for (index, part) in parts.enumerated() {
      guard let path: IndexPath = part.snapshot.indexPath(of: id),
        let own: Int = part.snapshot.position(of: path), !part.hiddenRows.contains(own)
      else { continue }
      let section: Int = starts[index].section + part.hiddenSections.afterRemoval(path[0])
      return [section, position(own, inPart: index) - rows(inSection: section).lowerBound]
    }
    return nil
  }

  /// Converts a position in a part's own snapshot to a position in the joined list.
  private func position(_ own: Int, inPart part: Int) -> Int {
    starts[part].row + parts[part].hiddenRows.afterRemoval(own)
  }

  /// Finds the part that holds a section of the joined list, and the section's index in that part.
  private func source(ofSection section: Int) -> (part: Int, any ListStorage<Element>, section: Int)
  {
    let part: Int = parts.indices.firstWhereSorted { starts[$0 + 1].section > section }
    let own: Int = parts[part].hiddenSections.afterInsertion(section - starts[part].section)
    return (part, parts[part].snapshot.storage, own)
  }

  /// Finds the storage that holds a row of the joined list, and the row's position in that storage.
  private func source(ofRow position: Int) -> (any ListStorage<Element>, position: Int) {
    let part: Int = parts.indices.firstWhereSorted { starts[$0 + 1].row > position }
    return (
      parts[part].snapshot.storage,
      parts[part].hiddenRows.afterInsertion(position - starts[part].row)
    )
  }
}
