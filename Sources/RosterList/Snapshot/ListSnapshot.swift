import Foundation

/// A list at one moment: its sections and their rows. Copying one is cheap.
///
/// As a collection it is the rows of all sections, in order. Each is read when it is asked for.
public struct ListSnapshot<Element: Identifiable & Sendable>: RandomAccessCollection, Sendable {
  let storage: any ListStorage<Element>

  package init(_ storage: some ListStorage<Element>) { self.storage = storage }

  package init() { self.init(ArrayStorage<Element>([])) }

  /// The sections, in order. None is empty, unless a grouping asks for empty sections. A list that
  /// is not grouped has one section, titled "", or none if it has no rows.
  public var sections: ListSections<Element> { ListSections(storage: storage) }

  /// The number of rows in all sections.
  public var count: Int { storage.count }

  /// Always zero.
  public var startIndex: Int { 0 }

  /// The same as `count`.
  public var endIndex: Int { storage.count }

  /// The row at a position among the rows of all sections, which must be in range.
  public subscript(position: Int) -> Element {
    precondition(indices.contains(position), "Row \(position) is not among \(count)")
    return storage.row(at: position).element
  }

  /// The row at `[section, row]`, which must be in range.
  public subscript(indexPath: IndexPath) -> Element { sections[indexPath[0]][indexPath[1]] }

  /// The row at `[section, row]`. It is nil if the index path is out of range, or if the row is
  /// blank because it could not be read.
  public func element(at indexPath: IndexPath) -> Element? {
    guard let position: Int = position(of: indexPath) else { return nil }
    let row: (element: Element, isBlank: Bool) = storage.row(at: position)
    return row.isBlank ? nil : row.element
  }

  /// Where the row with this id stands, or nil if the list does not show it.
  public func indexPath(of id: Element.ID) -> IndexPath? { storage.indexPath(of: id) }

  /// The entries of an index bar: each title once, with the first section that has it.
  ///
  /// - Complexity: O(number of sections).
  public var indexTitles: [(title: String, section: Int)] {
    var seen: Set<String> = []
    return sections.indices.compactMap { section in
      guard let title: String = storage.indexTitle(ofSection: section) else { return nil }
      return seen.insert(title).inserted ? (title, section) : nil
    }
  }

  /// The id of the row at `[section, row]`, which must be in range.
  package func id(at indexPath: IndexPath) -> Element.ID {
    sections[indexPath[0]].ids[indexPath[1]]
  }

  /// Where the last row stands, or nil if there is none.
  package var lastRow: IndexPath? {
    sections.lastIndex { !$0.isEmpty }.map { [$0, sections[$0].count - 1] }
  }

  /// A row's position among all rows, or nil if it is out of range.
  package func position(of indexPath: IndexPath) -> Int? {
    guard indexPath.count == 2, sections.indices.contains(indexPath[0]) else { return nil }
    let rows: Range<Int> = storage.rows(inSection: indexPath[0])
    return (0..<rows.count).contains(indexPath[1]) ? rows.lowerBound + indexPath[1] : nil
  }
}
