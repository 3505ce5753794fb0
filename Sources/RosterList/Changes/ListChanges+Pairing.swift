import Foundation

extension ListChanges {
  /// A row of the new snapshot that may have arrived or moved.
  package struct Arrival {
    let path: IndexPath
    /// Which of the `departures` is the same row. Nil if it is new.
    let departure: Int?

    package init(at path: IndexPath, departure: Int?) {
      self.path = path
      self.departure = departure
    }
  }

  /// Works out a batch with as few moves as possible. Every data source makes its batches here.
  ///
  /// The caller names the rows that may have come, gone or moved: `departures` by their places in the
  /// old snapshot, and `arrivals` in the new, both in ascending order. All other rows must have kept
  /// their sections and their order.
  ///
  /// - Complexity: O(k log k) for k such rows, however long the list is.
  package init(
    deletedSections: IndexSet, insertedSections: IndexSet, departures: [IndexPath],
    arrivals: [Arrival]
  ) {
    self.init(deletedSections: deletedSections, insertedSections: insertedSections)
    let oldGaps: [RowGap?] = RowGap.of(departures, without: deletedSections)
    let newGaps: [RowGap?] = RowGap.of(arrivals.map(\.path), without: insertedSections)

    // A row comes and goes with its section, so it pairs up only if both of its sections stay.
    var pairs: [(old: Int, new: Int)] = []
    var isPaired = [Bool](repeating: false, count: departures.count)
    for (new, arrival) in arrivals.enumerated() where newGaps[new] != nil {
      if let old = arrival.departure, oldGaps[old] != nil {
        pairs.append((old, new))
        isPaired[old] = true
      } else {
        insertedRows.append(arrival.path)
      }
    }
    for (old, path) in departures.enumerated() where oldGaps[old] != nil && !isPaired[old] {
      deletedRows.append(path)
    }

    // A row whose gap has changed must move. Of the others, the longest sequence that is still in
    // order stays, and the rest move.
    let inSameGap: [Int] = pairs.filter { oldGaps[$0.old] == newGaps[$0.new] }.map(\.old)
    var stays = [Bool](repeating: false, count: departures.count)
    for index in longestIncreasingSubsequence(inSameGap) { stays[inSameGap[index]] = true }
    for (old, new) in pairs where !stays[old] {
      movedRows.append(Move(from: departures[old], to: arrivals[new].path))
    }
  }

  /// Adds rows to `updatedRows`, except those that this batch inserts or already updates.
  package mutating func markUpdated(_ paths: [IndexPath]) {
    guard !isReload, !paths.isEmpty else { return }
    let listed = Set<IndexPath>(insertedRows + updatedRows)
    updatedRows += paths.filter { !insertedSections.contains($0[0]) && !listed.contains($0) }
    updatedRows.sort()
  }
}

/// A row's place relative to the rows that are known not to move. Those rows are the same in the
/// old and the new snapshot, so gaps can be compared between the two.
private struct RowGap: Equatable {
  /// Counted among the sections that stay.
  let section: Int
  /// How many of the unmoved rows are above it in that section.
  let rowsAbove: Int

  /// The gap of each of `paths`, which must be ascending. Nil for a path in one of `sections`.
  static func of(_ paths: [IndexPath], without sections: IndexSet) -> [RowGap?] {
    let gone = PositionRanges(sections.rangeView)
    var firstOfSection = 0
    return paths.indices.map { index in
      let section: Int = paths[index][0]
      if section != paths[firstOfSection][0] { firstOfSection = index }
      guard !sections.contains(section) else { return nil }
      return RowGap(
        section: gone.afterRemoval(section), rowsAbove: paths[index][1] - (index - firstOfSection))
    }
  }
}
