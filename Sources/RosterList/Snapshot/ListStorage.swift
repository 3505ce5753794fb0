import Foundation

/// The rows behind a snapshot. They never change. The snapshot checks each index that it passes on.
package protocol ListStorage<Element>: Sendable {
  associatedtype Element: Identifiable & Sendable

  var count: Int { get }
  var sectionCount: Int { get }
  /// The positions of a section's rows among all rows. At most O(log n).
  func rows(inSection section: Int) -> Range<Int>
  func id(ofSection section: Int) -> String
  func title(ofSection section: Int) -> String
  /// The section's entry in the index bar, or nil where it has none.
  func indexTitle(ofSection section: Int) -> String?
  /// The id of the row at a position, read without decoding the row.
  func id(at position: Int) -> Element.ID
  /// The row at a position. One that cannot be read comes as a blank value with the right id.
  func row(at position: Int) -> (element: Element, isBlank: Bool)
  func indexPath(of id: Element.ID) -> IndexPath?
}
