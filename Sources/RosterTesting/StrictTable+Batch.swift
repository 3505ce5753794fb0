import Foundation
import RosterList

extension StrictTable.ShownRows {
  /// Applies a batch as `UITableView` does: only inserted and updated rows are read from `new`.
  func applying(_ changes: ListChanges, _ new: ListSnapshot<Element>) throws(TableViolation) -> Self
  {
    try require(!changes.isEmpty, "nothing is in it")
    try checkIndexes(of: changes, new)

    // First take out the deleted sections, and the rows that are deleted or moved.
    let leaving = Set(changes.deletedRows + changes.movedRows.map(\.from))
    var result: Self = self
    let kept: [Int] = sections.indices.filter { !changes.deletedSections.contains($0) }
    result.sections = kept.map { section in
      let rows: [Element] = sections[section].rows
      let staying: [Int] = rows.indices.filter { !leaving.contains([section, $0]) }
      return (sections[section].id, staying.map { rows[$0] })
    }
    let count: Int = result.sections.count + changes.insertedSections.count
    try require(
      count == new.sections.count, "it leads to \(count) sections, not \(new.sections.count)")
    for section in changes.insertedSections {
      result.sections.insert((new.sections[section].id, Array(new.sections[section])), at: section)
    }

    // Then put in the inserted and moved rows, from the top. A moved row keeps its old value.
    let arriving: [(path: IndexPath, element: Element)] =
      changes.insertedRows.map { ($0, new[$0]) }
      + changes.movedRows.map { ($0.to, sections[$0.from[0]].rows[$0.from[1]]) }
    for (path, element) in arriving.sorted(by: { $0.path < $1.path }) {
      try require(
        path[1] <= result.sections[path[0]].rows.count, "it leaves a gap before \(path)")
      result.sections[path[0]].rows.insert(element, at: path[1])
    }
    for path in changes.updatedRows {
      let rows: [Element] = result.sections[path[0]].rows
      let isSameRow = path[1] < rows.count && rows[path[1]].id == new[path].id
      try require(isSameRow, "the row updated at \(path) is not the one that stands there")
      result.sections[path[0]].rows[path[1]] = new[path]
    }
    return result
  }

  /// Throws if an index is out of range, is listed twice, or names a row of a section that is
  /// itself deleted or inserted.
  private func checkIndexes(of changes: ListChanges, _ new: ListSnapshot<Element>)
    throws(TableViolation)
  {
    let before = TableShape(
      name: "old", counts: sections.map(\.rows.count), wholeSections: changes.deletedSections)
    let after = TableShape(
      name: "new", counts: new.sections.map(\.count), wholeSections: changes.insertedSections)
    try before.check(changes.deletedRows + changes.movedRows.map(\.from))
    try after.check(changes.insertedRows + changes.movedRows.map(\.to))
    try after.check(changes.insertedRows + changes.updatedRows)
  }
}

/// The row counts of the table before a batch or after it, to check the batch's indexes against.
private struct TableShape {
  let name: String
  let counts: [Int]
  /// The deleted sections for the table before the batch, or the inserted ones for the table after.
  let wholeSections: IndexSet

  func check(_ paths: [IndexPath]) throws(TableViolation) {
    for section in wholeSections {
      try require(section < counts.count, "there is no \(name) section \(section)")
    }
    var seen: Set<IndexPath> = []
    for path in paths {
      let hasSection = path.count == 2 && counts.indices.contains(path[0])
      let hasRow = hasSection && (0..<counts[path[0]]).contains(path[1])
      try require(hasRow, "there is no \(name) row \(path)")
      try require(
        !wholeSections.contains(path[0]),
        "the \(name) row \(path) is in a section that is deleted or inserted")
      try require(seen.insert(path).inserted, "the \(name) row \(path) is listed twice")
    }
  }
}
