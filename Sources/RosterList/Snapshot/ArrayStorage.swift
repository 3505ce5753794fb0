import Foundation

/// A row's section and its index there, as two plain numbers.
struct RowLocation {
  let section: Int
  let row: Int

  var indexPath: IndexPath { [section, row] }
}

/// Rows held in memory.
///
/// It is `@unchecked Sendable` only because `Identifiable` does not promise a sendable id. These
/// ids are parts of sendable elements, and nothing here changes after `init`.
///
/// - Complexity: O(n) to make, and O(1) for each look-up.
struct ArrayStorage<Element: Identifiable & Sendable>: ListStorage, @unchecked Sendable {
  /// All rows, section after section.
  let elements: [Element]
  let titles: [String]
  let locations: [Element.ID: RowLocation]
  /// The position of each section's first row, followed by the number of all rows.
  private let starts: [Int]

  init(_ given: [Element], sectionTitle: ((Element) -> String)? = nil) {
    var titles: [String] = []
    var groups: [[Element]] = []
    var sectionOfTitle: [String: Int] = [:]
    var locations: [Element.ID: RowLocation] = Dictionary(minimumCapacity: given.count)
    // If several elements have the same id, keep only the first.
    for element in given where locations[element.id] == nil {
      let title: String = sectionTitle?(element) ?? ""
      let section: Int = sectionOfTitle[title] ?? titles.count
      if section == titles.count {
        sectionOfTitle[title] = section
        titles.append(title)
        groups.append([])
      }
      locations[element.id] = RowLocation(section: section, row: groups[section].count)
      groups[section].append(element)
    }
    self.elements = Array(groups.joined())
    self.titles = titles
    self.locations = locations
    self.starts = groups.reduce(into: [0]) { starts, rows in
      starts.append(starts[starts.count - 1] + rows.count)
    }
  }

  var count: Int { elements.count }
  var sectionCount: Int { titles.count }

  func rows(inSection section: Int) -> Range<Int> { starts[section]..<starts[section + 1] }
  func id(ofSection section: Int) -> String { titles[section] }
  func title(ofSection section: Int) -> String { titles[section] }
  func indexTitle(ofSection section: Int) -> String? { titles[section].first?.uppercased() }
  func id(at position: Int) -> Element.ID { elements[position].id }
  func row(at position: Int) -> (element: Element, isBlank: Bool) { (elements[position], false) }
  func indexPath(of id: Element.ID) -> IndexPath? { locations[id]?.indexPath }
}
