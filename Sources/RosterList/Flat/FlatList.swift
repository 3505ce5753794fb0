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

  private enum Headers { case all, allButFirst, none }

  /// What the entries refer to.
  public let snapshot: ListSnapshot<Row>
  private let headers: Headers

  /// Flattens a snapshot without reading its rows.
  public init(_ snapshot: ListSnapshot<Row>) { self.init(snapshot, hasHeaders: true) }

  package init(_ snapshot: ListSnapshot<Row>, hasHeaders: Bool) {
    self.snapshot = snapshot
    let isUntitled = snapshot.sections.first?.title.isEmpty ?? false
    self.headers = hasHeaders ? (isUntitled ? .allButFirst : .all) : .none
  }

  /// Always zero.
  public var startIndex: Int { 0 }

  /// The number of rows and headers.
  public var endIndex: Int {
    snapshot.sections.indices.last.map { rows(inSection: $0).upperBound } ?? 0
  }

  /// The entry at a position, which must be in range. Found by a binary search of the sections.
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

  func header(ofSection section: Int) -> Int? {
    headers == .none || (section == 0 && lacksFirstHeader)
      ? nil : rows(inSection: section).lowerBound - 1
  }

  func rows(inSection section: Int) -> Range<Int> {
    let rows: Range<Int> = snapshot.storage.rows(inSection: section)
    let above: Int = headers == .none ? 0 : section + (lacksFirstHeader ? 0 : 1)
    return (rows.lowerBound + above)..<(rows.upperBound + above)
  }
}
