import Foundation
import RosterList

// The batch between two versions of a live list's order.
extension ListChanges {
  /// With more rows than this affected, a list reloads.
  static let mostAnimated: Int = 500

  /// The batch after a write or a new limit. All rows that are not `affected` must have kept their
  /// order. It is a reload if too many rows are involved.
  /// - Complexity: O(k log n) for k rows that are affected or cross the limit.
  init(
    from old: LimitedOrder, to new: LimitedOrder, affected: Set<Int64> = [],
    updated: Set<Int64> = []
  ) {
    self = .reload
    let positions: [(old: Int?, new: Int?)] = affected.map {
      (old.position(ofRow: $0), new.position(ofRow: $0))
    }
    let before: [Int] = positions.compactMap(\.old)
    let after: [Int] = positions.compactMap(\.new)
    guard max(before.count, after.count) <= ListChanges.mostAnimated else { return }
    let leaving: Set<Int> = old.edges(missingFrom: new, besides: affected)
    let arriving: Set<Int> = new.edges(missingFrom: old, besides: affected)
    guard max(leaving.count, arriving.count) <= ListChanges.mostAnimated else { return }
    self.init(
      from: old, at: (before + leaving).sorted(), to: new, at: (after + arriving).sorted(),
      updated: updated)
  }

  /// The batch after a new filter or search: the rows that stay keep their order.
  /// - Complexity: O(n), or O(1) where the counts alone call for a reload.
  init(from old: LimitedOrder, narrowedOrWidenedTo new: LimitedOrder) {
    self = .reload
    guard abs(old.count - new.count) <= ListChanges.mostAnimated else { return }
    var before: ArraySlice<Int64> = old.order.rowNumbers[old.range]
    var after: ArraySlice<Int64> = new.order.rowNumbers[new.range]
    var deleted: [Int] = []
    var inserted: [Int] = []
    while !before.isEmpty || !after.isEmpty {
      // Step through both lists together. If two rows that stay are out of order, reload.
      if before.first == after.first {
        before = before.dropFirst()
        after = after.dropFirst()
      } else if let row = after.first, old.position(ofRow: row) == nil {
        inserted.append(new.count - after.count)
        after = after.dropFirst()
      } else if let row = before.first, new.position(ofRow: row) == nil {
        deleted.append(old.count - before.count)
        before = before.dropFirst()
      } else {
        return
      }
      if deleted.count + inserted.count > ListChanges.mostAnimated { return }
    }
    self.init(from: old, at: deleted, to: new, at: inserted, updated: [])
  }

  /// The batch in which only the rows at the positions `before` and `after` may have come, gone or
  /// moved. Both arrays are ascending. All other rows are the same in both orders.
  private init(
    from old: LimitedOrder, at before: [Int], to new: LimitedOrder, at after: [Int],
    updated: Set<Int64>
  ) {
    let sources: [IndexPath] = before.map(old.indexPath)
    let targets: [IndexPath] = after.map(new.indexPath)
    // Usually a section comes or goes with one of its rows, so only those rows' sections need
    // checking. If empty sections are shown and may have changed, every section does.
    let hasEmptyChanges: Bool =
      new.fixed != nil && (old.fixed !== new.fixed || old.hasLimit || new.hasLimit)
    let oldSections: [Int] = hasEmptyChanges ? Array(0..<old.sectionCount) : sources.map { $0[0] }
    let newSections: [Int] = hasEmptyChanges ? Array(0..<new.sectionCount) : targets.map { $0[0] }

    // Rows pair up by id, since an outside `REPLACE` gives a row a new integer key.
    var departureOfID: [RowID: Int] = [:]
    for (index, position) in before.enumerated() {
      departureOfID[old.entry(at: position).id] = index
    }
    var arrivals: [Arrival] = []
    var updatedPaths: [IndexPath] = []
    for (position, path) in zip(after, targets) {
      let (row, id): (Int64, RowID) = new.entry(at: position)
      arrivals.append(Arrival(at: path, departure: departureOfID.removeValue(forKey: id)))
      if updated.contains(row) { updatedPaths.append(path) }
    }
    self.init(
      deletedSections: old.sections(oldSections, missingFrom: new),
      insertedSections: new.sections(newSections, missingFrom: old), departures: sources,
      arrivals: arrivals)
    markUpdated(updatedPaths)
  }
}

extension LimitedOrder {
  fileprivate func sections(_ candidates: [Int], missingFrom other: LimitedOrder) -> IndexSet {
    IndexSet(Set(candidates).filter { group(ofSection: $0).flatMap(other.section) == nil })
  }

  /// The positions of the rows that were not written, but that `other`'s limit leaves out. Such
  /// rows can only be at the two ends, so it looks inwards from each. It stops once they are too
  /// many to animate.
  fileprivate func edges(missingFrom other: LimitedOrder, besides affected: Set<Int64>) -> Set<Int>
  {
    guard other.hasLimit else { return [] }
    var missing: Set<Int> = []
    for positions in [stride(from: 0, to: count, by: 1), stride(from: count - 1, to: -1, by: -1)] {
      for position in positions {
        let row: Int64 = entry(at: position).row
        if affected.contains(row) { continue }
        guard other.position(ofRow: row) == nil, missing.count <= ListChanges.mostAnimated,
          missing.insert(position).inserted
        else { break }
      }
    }
    return missing
  }
}
