import Foundation
import RosterList

/// A rule of table views that a batch or a snapshot has broken.
struct TableViolation: Error {
  let message: String
}

func require(_ holds: Bool, _ message: @autoclosure () -> String) throws(TableViolation) {
  if !holds { throw TableViolation(message: message()) }
}

extension StrictTable {
  /// What the table shows.
  struct ShownRows {
    var sections: [(id: String, rows: [Element])]

    init(_ snapshot: ListSnapshot<Element>) {
      sections = snapshot.sections.map { ($0.id, Array($0)) }
    }

    /// Throws unless the snapshot is consistent with itself, and has the same rows as the table.
    func check(against snapshot: ListSnapshot<Element>) throws(TableViolation) {
      let ids: [String] = snapshot.sections.map(\.id)
      try require(Set(ids).count == ids.count, "two sections share an id in \(ids)")
      try require(ids == sections.map(\.id), "shows sections \(sections.map(\.id)), not \(ids)")
      let total: Int = snapshot.sections.reduce(0) { $0 + $1.count }
      try require(snapshot.count == total, "the count is \(snapshot.count) for \(total) rows")
      for (index, section) in snapshot.sections.enumerated() {
        let rows: [Element] = sections[index].rows
        try require(
          rows.count == section.count,
          "shows \(rows.count) rows in section \(index), not \(section.count)")
        for (row, shown) in rows.enumerated() {
          let path: IndexPath = [index, row]
          let actual: Element = section[row]
          try require(shown.id == actual.id, "shows \(shown.id) at \(path), not \(actual.id)")
          try require(section.ids[row] == actual.id, "`ids` has another id at \(path)")
          try require(
            snapshot.indexPath(of: actual.id) == path,
            "`indexPath(of:)` does not find \(actual.id) at \(path)")
          let isCurrent = (shown as? any Equatable)?.equals(actual) ?? true
          try require(isCurrent, "shows the stale value \(shown) at \(path), not \(actual)")
        }
      }
    }
  }
}

extension Equatable {
  fileprivate func equals(_ other: Any) -> Bool { self == other as? Self }
}
