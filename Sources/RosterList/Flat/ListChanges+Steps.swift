import Foundation

extension ListChanges {
  /// Converts the batch to steps that can be applied one after another, as AppKit and GTK need.
  ///
  /// Removals come first, from the end; then moves; then insertions, from the start; then
  /// refreshes. A reload removes everything and inserts everything.
  ///
  /// - Complexity: O(k log k) for a batch of k changes, and one look-up of a section for each.
  public func steps<Row>(from old: FlatList<Row>, to new: FlatList<Row>) -> [ListStep] {
    if isReload {
      return (old.isEmpty ? [] : [.remove(old.indices)])
        + (new.isEmpty ? [] : [.insert(new.indices)])
    }
    let deleted = PositionRanges(deletedSections.rangeView)
    let inserted = PositionRanges(insertedSections.rangeView)

    var leaving: [Range<Int>] = old.spans(of: deletedSections, deletedRows)
    var arriving: [Range<Int>] = new.spans(of: insertedSections, insertedRows)
    // An untitled section has no header while it is first. So it gains a header when it stops being
    // first, and loses its header when it becomes first.
    if old.lacksFirstHeader, !deletedSections.contains(0),
      let header: Int = new.header(ofSection: inserted.afterInsertion(0))
    {
      arriving.append(header..<header + 1)
    }
    if new.lacksFirstHeader, !insertedSections.contains(0),
      let header: Int = old.header(ofSection: deleted.afterInsertion(0))
    {
      leaving.append(header..<header + 1)
    }
    let removals = PositionRanges(leaving)
    let insertions = PositionRanges(arriving)
    // Moves happen after the removals and before the insertions. So their positions count neither
    // the removed entries nor the inserted ones.
    let sources: [Int] = movedRows.map { removals.afterRemoval(old.position(of: $0.from)) }
    let targets: [Int] = movedRows.map { insertions.afterRemoval(new.position(of: $0.to)) }
    let moves: [ListStep] = ListStep.serialMoves(Array(zip(sources, targets)))
    let refreshed: [Int] =
      updatedRows.map(new.position)
      + editedSections.flatMap { [new.header(ofSection: $0), new.footer(ofSection: $0)] }.compactMap
    { $0 }
    return removals.ranges.reversed().map(ListStep.remove) + moves
      + insertions.ranges.map(ListStep.insert) + refreshed.sorted().map(ListStep.refresh)
  }

  /// The sections that stay and whose rows or titles changed, counted in the new snapshot.
  package var editedSections: Set<Int> {
    let deleted = PositionRanges(deletedSections.rangeView)
    let inserted = PositionRanges(insertedSections.rangeView)
    let old: [IndexPath] = deletedRows + movedRows.map(\.from)
    let new: [IndexPath] = insertedRows + updatedRows + movedRows.map(\.to)
    // The sections that lost a row are numbered in the old snapshot, so renumber them for the new.
    let sectionsLeft: [Int] = old.map { inserted.afterInsertion(deleted.afterRemoval($0[0])) }
    return Set(sectionsLeft + new.map { $0[0] } + updatedSections)
  }
}

extension FlatList {
  /// The positions that these whole sections, with headers and footers, and these single rows take
  /// up.
  fileprivate func spans(of sections: IndexSet, _ paths: [IndexPath]) -> [Range<Int>] {
    let whole: [Range<Int>] = sections.rangeView.map { run in
      span(ofSection: run.lowerBound).lowerBound..<span(ofSection: run.upperBound - 1).upperBound
    }
    return whole + paths.map(position).map { $0..<$0 + 1 }
  }
}
