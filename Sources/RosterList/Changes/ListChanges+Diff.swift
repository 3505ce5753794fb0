import Foundation

extension ListChanges {
  /// The batch that turns one array into another. Any row may have moved.
  ///
  /// - Complexity: O(n log n) in the number of rows, however many sections hold them.
  init<Element: Equatable>(from old: ArrayStorage<Element>, to new: ArrayStorage<Element>) {
    var arrivals: [Arrival] = []
    var updated: [IndexPath] = []
    for (path, element) in zip(new.allPaths, new.elements) {
      let position: Int? = old.locations[element.id].map {
        old.rows(inSection: $0.section).lowerBound + $0.row
      }
      arrivals.append(Arrival(at: path, departure: position))
      if let position, old.elements[position] != element { updated.append(path) }
    }
    let kept = KeptSections(old: old.titles, new: new.titles)
    self.init(
      deletedSections: kept.deleted, insertedSections: kept.inserted, departures: old.allPaths,
      arrivals: arrivals)
    markUpdated(updated)
  }
}

extension ArrayStorage {
  fileprivate var allPaths: [IndexPath] {
    titles.indices.flatMap { section in
      (0..<rows(inSection: section).count).map { row -> IndexPath in [section, row] }
    }
  }
}
