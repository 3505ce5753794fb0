import Foundation

/// The rows that some batches have touched, by id. All others have kept their sections and their
/// order, so the batch between two snapshots can be found without looking at those.
package struct TouchedRows<Element: Identifiable & Sendable> {
  /// The rows that may have come, gone or moved.
  package var placed: Set<Element.ID> = []
  /// The rows whose content may have changed.
  package var updated: Set<Element.ID> = []
  /// The ids of the sections whose headers may have changed.
  package var headers: Set<String> = []
  package var changesSections: Bool = false
  var isReload: Bool = false

  package init() {}

  /// Records the rows and sections that the batch from `old` to `new` touches.
  mutating func add(
    _ changes: ListChanges, from old: ListSnapshot<Element>, to new: ListSnapshot<Element>
  ) {
    isReload = isReload || changes.isReload
    changesSections = changesSections || changes.changesSections
    guard !isReload else { return }
    let arrived: [Element.ID] =
      changes.insertedRows.map(new.id) + changes.insertedSections.flatMap { new.sections[$0].ids }
    placed.formUnion(
      arrived + changes.deletedRows.map(old.id) + changes.movedRows.map { new.id(at: $0.to) })
    placed.formUnion(changes.deletedSections.flatMap { old.sections[$0].ids })
    // A row or a section that has gone and come back may have changed on the way.
    updated.formUnion(arrived + changes.updatedRows.map(new.id))
    headers.formUnion(
      changes.updatedSections.union(changes.insertedSections).map { new.sections[$0].id })
  }

  /// The batch between two snapshots that differ only in what has been recorded, with as few moves
  /// as possible.
  ///
  /// - Complexity: O(k log k) look-ups for k touched rows. If a section is touched, the id of
  ///   every section is read too.
  package func changes(from old: ListSnapshot<Element>, to new: ListSnapshot<Element>)
    -> ListChanges
  {
    guard !isReload else { return .reload }
    let kept: KeptSections? =
      changesSections ? KeptSections(old: old.sections.map(\.id), new: new.sections.map(\.id)) : nil
    let departures: [(id: Element.ID, path: IndexPath)] = placedRows(in: old)
    let departureOfID: [Element.ID: Int] = Dictionary(
      uniqueKeysWithValues: zip(departures.map(\.id), departures.indices))
    var changes = ListChanges(
      deletedSections: kept?.deleted ?? [], insertedSections: kept?.inserted ?? [],
      departures: departures.map(\.path),
      arrivals: placedRows(in: new).map { .init(at: $0.path, departure: departureOfID[$0.id]) })
    changes.markUpdated(updated.compactMap(new.indexPath))
    if !headers.isEmpty {
      changes.updatedSections = IndexSet(
        new.sections.indices.filter { headers.contains(new.sections[$0].id) }
      )
      .subtracting(changes.insertedSections)
    }
    return changes
  }

  /// Those of `placed` that a snapshot has, in its order.
  private func placedRows(in snapshot: ListSnapshot<Element>) -> [(id: Element.ID, path: IndexPath)]
  {
    placed.compactMap { id in snapshot.indexPath(of: id).map { (id, $0) } }.sorted {
      $0.path < $1.path
    }
  }
}
