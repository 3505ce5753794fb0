import Foundation

/// The rows behind a snapshot, which never change. The snapshot checks every index before passing
/// it on, so a storage need not.
///
/// A position is a row's index among the rows of all sections.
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
  /// The row at a position. If it cannot be read, the result is a blank placeholder with the right
  /// id.
  func row(at position: Int) -> (element: Element, isBlank: Bool)
  func indexPath(of id: Element.ID) -> IndexPath?
}
