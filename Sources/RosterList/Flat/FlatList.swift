import Foundation

/// A snapshot as one run of entries, for views such as `NSTableView` in which headers are rows.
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

  /// Flattens a snapshot without reading its rows.
  public init(_ snapshot: ListSnapshot<Row>) { self.init(snapshot, hasHeaders: true) }

  package init(_ snapshot: ListSnapshot<Row>, hasHeaders: Bool) {
    self.snapshot = snapshot
    let isUntitled = snapshot.sections.first?.title.isEmpty ?? false
    headers = if !hasHeaders { .none } else if isUntitled { .allButFirst } else { .all }
  }

  /// Always zero.
  public var startIndex: Int { 0 }

  /// The number of rows and headers.
  public var endIndex: Int {
    snapshot.sections.indices.last.map { rows(inSection: $0).upperBound } ?? 0
  }

  /// The entry at a position, which must be in range.
  ///
  /// - Complexity: O(log s) look-ups of a section, among s sections.
  public subscript(position: Int) -> Entry {
    precondition(indices.contains(position), "Position \(position) is not among \(count)")
    let section: Int = snapshot.sections.indices.firstWhereSorted {
      rows(inSection: $0).upperBound > position
    }
    let row: Int = position - rows(inSection: section).lowerBound
    return row < 0 ? .header(section: section) : .row([section, row])
  }

  /// Where a row of the snapshot stands.
  public func position(of indexPath: IndexPath) -> Int {
    rows(inSection: indexPath[0]).lowerBound + indexPath[1]
  }

  /// The row at a position; nil for a header, a blank row or a position out of range.
  public func element(at position: Int) -> Row? {
    guard indices.contains(position), case .row(let path) = self[position] else { return nil }
    return snapshot.element(at: path)
  }

  /// The id of the row at a position, read without decoding it.
  package func id(at position: Int) -> Row.ID? {
    guard indices.contains(position), case .row(let path) = self[position] else { return nil }
    return snapshot.sections[path[0]].ids[path[1]]
  }

  package func position(ofID id: Row.ID) -> Int? { snapshot.indexPath(of: id).map(position(of:)) }

  var lacksFirstHeader: Bool { headers == .allButFirst }

  /// The position of a section's header, or nil if it has none.
  func header(ofSection section: Int) -> Int? {
    let hasHeader = headers == .all || (lacksFirstHeader && section > 0)
    return hasHeader ? rows(inSection: section).lowerBound - 1 : nil
  }

  func rows(inSection section: Int) -> Range<Int> {
    let rows: Range<Int> = snapshot.storage.rows(inSection: section)
    let hiddenHeaders: Int = lacksFirstHeader ? 1 : 0
    let headersAbove: Int = headers == .none ? 0 : section + 1 - hiddenHeaders
    return (rows.lowerBound + headersAbove)..<(rows.upperBound + headersAbove)
  }
}
