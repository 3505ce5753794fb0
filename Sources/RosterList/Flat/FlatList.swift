import Foundation

/// A snapshot as one flat sequence of headers and rows, for views such as `NSTableView` in which a
/// header is a row.
///
/// A first section with no title has no header, so a list that is not grouped is just its rows.
public struct FlatList<Row: Identifiable & Sendable>: RandomAccessCollection, Sendable {
  /// What stands at one position.
  public enum Entry: Hashable, Sendable {
    /// The header of a section of the snapshot.
    case header(section: Int)
    /// A row of the snapshot.
    case row(IndexPath)
  }

  private enum ShownHeaders { case all, allButFirst, none }

  /// What the entries refer to.
  public let snapshot: ListSnapshot<Row>
  private let headers: ShownHeaders
  /// The number of footers in each section, 0 or 1. `Entry` has no case for a footer, so a footer
  /// appears as a second `.header` of its section.
  private let footerCount: Int

  /// Flattens a snapshot without reading its rows.
  public init(_ snapshot: ListSnapshot<Row>) { self.init(snapshot, hasHeaders: true) }

  package init(_ snapshot: ListSnapshot<Row>, hasHeaders: Bool, hasFooters: Bool = false) {
    footerCount = hasFooters ? 1 : 0
    self.snapshot = snapshot
    let isUntitled = snapshot.sections.first?.title.isEmpty ?? false
    headers = if !hasHeaders { .none } else if isUntitled { .allButFirst } else { .all }
  }

  /// Always zero.
  public var startIndex: Int { 0 }

  /// The number of rows and headers.
  public var endIndex: Int {
    snapshot.sections.indices.last.map { span(ofSection: $0).upperBound } ?? 0
  }

  /// The entry at a position, which must be in range.
  ///
  /// - Complexity: O(log s) look-ups of a section, among s sections.
  public subscript(position: Int) -> Entry {
    precondition(indices.contains(position), "Position \(position) is not among \(count)")
    let section: Int = snapshot.sections.indices.firstWhereSorted {
      span(ofSection: $0).upperBound > position
    }
    let rows: Range<Int> = rows(inSection: section)
    return rows.contains(position)
      ? .row([section, position - rows.lowerBound]) : .header(section: section)
  }

  /// Where a row of the snapshot stands.
  public func position(of indexPath: IndexPath) -> Int {
    rows(inSection: indexPath[0]).lowerBound + indexPath[1]
  }

  /// The row at a position; nil for a header, a blank row or a position out of range.
  public func element(at position: Int) -> Row? {
    indexPath(at: position).flatMap(snapshot.element)
  }

  /// The index path of the row at a position; nil for a header, a footer or a position out of
  /// range.
  package func indexPath(at position: Int) -> IndexPath? {
    guard indices.contains(position), case .row(let path) = self[position] else { return nil }
    return path
  }

  /// The id of the row at a position, read without decoding it.
  package func id(at position: Int) -> Row.ID? { indexPath(at: position).map(snapshot.id) }

  /// The index path that the row at `source` will have if it is dropped just above the entry at
  /// `position`, or at the end. A row dropped between two sections goes to the end of the upper
  /// one.
  func destination(of source: IndexPath, droppedAbove position: Int) -> IndexPath {
    guard position > 0, !isEmpty else { return [0, 0] }
    switch self[Swift.min(position, count) - 1] {
    case .row(let above):
      // If the dragged row comes from higher up in this section, the rows below it move up by one.
      return [above[0], above[1] + (source[0] == above[0] && source[1] <= above[1] ? 0 : 1)]
    case .header(let section) where header(ofSection: section) == position - 1: return [section, 0]
    // The entry above is not the section's header, so it is its footer.
    case .header(let section):
      return [section, snapshot.sections[section].count - (source[0] == section ? 1 : 0)]
    }
  }

  package func position(ofID id: Row.ID) -> Int? { snapshot.indexPath(of: id).map(position(of:)) }

  /// Another snapshot, flattened in the same way.
  func showing(_ snapshot: ListSnapshot<Row>) -> FlatList {
    FlatList(snapshot, hasHeaders: headers != .none, hasFooters: footerCount > 0)
  }

  var lacksFirstHeader: Bool { headers == .allButFirst }

  /// The position of a section's header, or nil if it has none.
  func header(ofSection section: Int) -> Int? {
    let hasHeader = headers == .all || (lacksFirstHeader && section > 0)
    return hasHeader ? rows(inSection: section).lowerBound - 1 : nil
  }

  /// The position of a section's footer, or nil if it has none.
  package func footer(ofSection section: Int) -> Int? {
    footerCount == 0 ? nil : rows(inSection: section).upperBound
  }

  /// The positions of a section's rows, together with its header and its footer.
  func span(ofSection section: Int) -> Range<Int> {
    let rows: Range<Int> = rows(inSection: section)
    return (header(ofSection: section) ?? rows.lowerBound)..<rows.upperBound + footerCount
  }

  /// The positions of a section's rows, without its header and its footer.
  func rows(inSection section: Int) -> Range<Int> {
    let rows: Range<Int> = snapshot.storage.rows(inSection: section)
    let hiddenHeaders: Int = lacksFirstHeader ? 1 : 0
    let headersAbove: Int = headers == .none ? 0 : section + 1 - hiddenHeaders
    let shift: Int = headersAbove + section * footerCount
    return (rows.lowerBound + shift)..<(rows.upperBound + shift)
  }
}
