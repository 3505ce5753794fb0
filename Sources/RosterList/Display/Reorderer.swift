import Foundation
import Observation

/// Moves the row with an id, so that it stands at an index path. `FetchedDataSource.move` is one.
public typealias RowMover<Element: Identifiable> =
  @MainActor (Element.ID, IndexPath) async throws -> Void

/// Stands between a data source and one view, so that the user can drag rows.
///
/// 1. When a row is dropped, `snapshot` shows it in its new place at once.
/// 2. The move is written. Meanwhile the source's batches are collected in `backlog`, and the view
///    hears nothing of them.
/// 3. When every drop has been written, one batch brings the view up to date with the source. If
///    the write failed, that batch moves the row back.
@MainActor @Observable package final class Reorderer<Element: Identifiable & Sendable>: DataSource {
  /// Where a row was dropped. It names the section and the neighbours by id, since other changes
  /// may shift the index paths before the move is written.
  private struct Drop {
    let id: Element.ID
    let section: String
    let row: Int
    let above: Element.ID?
    let below: Element.ID?
    let mover: RowMover<Element>
  }

  package let source: any DataSource<Element>
  package private(set) var snapshot: ListSnapshot<Element>

  /// While true, the source's changes are held back, so that rows do not shift during a drag.
  @ObservationIgnored package var isHeld: Bool = false { didSet { catchUp() } }

  private let observers: ListObservers<ListChanges> = .init()
  @ObservationIgnored private var observation: ListObservation?
  /// The source's snapshot as of its last batch.
  @ObservationIgnored private var latest: ListSnapshot<Element>
  /// How `latest` differs from `snapshot`. Nil if they are the same.
  @ObservationIgnored private var backlog: TouchedRows<Element>?
  /// Oldest first. The first is being written.
  @ObservationIgnored private var drops: [Drop] = []
  @ObservationIgnored private var writing: Task<Void, Never>?

  package init(_ source: any DataSource<Element>) {
    self.source = source
    snapshot = source.snapshot
    latest = source.snapshot
    observation = source.observe { [weak self] in self?.receive($0) }
  }

  package func observe(_ handler: @escaping @MainActor (ListChanges) -> Void) -> ListObservation {
    observers.add(handler)
  }

  package func settled() async throws {
    await writing?.value
    try await source.settled()
  }

  /// Shows a row in another place, and has `mover` write the move. Returns false if there is
  /// nothing to move.
  @discardableResult
  package func move(from: IndexPath, to: IndexPath, with mover: @escaping RowMover<Element>) -> Bool
  {
    guard from != to, let storage = MovedStorage(snapshot, from: from, to: to) else { return false }
    let moved = ListSnapshot(storage)
    let section: ListSection<Element> = moved.sections[to[0]]
    func id(inRow row: Int) -> Element.ID? {
      section.indices.contains(row) ? section.ids[row] : nil
    }
    let drop = Drop(
      id: moved.id(at: to), section: section.id, row: to[1], above: id(inRow: to[1] - 1),
      below: id(inRow: to[1] + 1), mover: mover)
    var touched: TouchedRows<Element> = backlog ?? TouchedRows()
    touched.placed.insert(drop.id)
    if from[0] != to[0] { touched.headers.formUnion([section.id, moved.sections[from[0]].id]) }
    backlog = touched
    drops.append(drop)
    if drops.count == 1 { writing = Task { await writeDrops() } }
    observers.commit {
      self.snapshot = moved
      return ListChanges(movedRows: [ListChanges.Move(from: from, to: to)])
    }
    return true
  }

  /// Moves rows, one after another, to just above the entry at a position of a flat view.
  package func move(
    _ ids: [Element.ID], above position: Int, in shown: FlatList<Element>,
    with mover: @escaping RowMover<Element>
  ) {
    var gap: Int = position
    for id in ids {
      guard let from: IndexPath = snapshot.indexPath(of: id) else { continue }
      move(
        from: from, to: shown.showing(snapshot).destination(of: from, droppedAbove: gap),
        with: mover)
      gap = shown.showing(snapshot).position(ofID: id).map { $0 + 1 } ?? gap
    }
  }

  private func writeDrops() async {
    while let drop: Drop = drops.first {
      // If the write fails, the user sees the row go back. Reporting the error is up to the mover.
      if let destination: IndexPath = destination(of: drop) {
        try? await drop.mover(drop.id, destination)
      }
      try? await source.settled()
      drops.removeFirst()
    }
    catchUp()
  }

  /// Where a drop belongs in the source as it is now: below the row that was above it, or else
  /// above the row that was below it, or else at its old index. Nil if the row or the section has
  /// gone.
  private func destination(of drop: Drop) -> IndexPath? {
    guard let from: IndexPath = latest.indexPath(of: drop.id),
      let section: Int = latest.sections.firstIndex(where: { $0.id == drop.section })
    else { return nil }
    let keepsSection: Bool = from[0] == section
    /// Counted without the dropped row.
    func row(of id: Element.ID?) -> Int? {
      guard let path: IndexPath = id.flatMap(latest.indexPath), path[0] == section else {
        return nil
      }
      return path[1] - (keepsSection && path[1] > from[1] ? 1 : 0)
    }
    let end: Int = latest.sections[section].count - (keepsSection ? 1 : 0)
    return [
      section, row(of: drop.above).map { $0 + 1 } ?? row(of: drop.below) ?? min(drop.row, end),
    ]
  }

  private func receive(_ changes: ListChanges) {
    let old: ListSnapshot<Element> = latest
    let new: ListSnapshot<Element> = source.snapshot
    latest = new
    guard backlog == nil, !isHeld else {
      if backlog == nil { backlog = TouchedRows() }
      backlog?.add(changes, from: old, to: new)
      return
    }
    observers.commit {
      self.snapshot = new
      return changes
    }
  }

  private func catchUp() {
    guard !isHeld, drops.isEmpty, let touched: TouchedRows<Element> = backlog else { return }
    backlog = nil
    observers.commit { [latest] in
      let changes: ListChanges = touched.changes(from: self.snapshot, to: latest)
      self.snapshot = latest
      return changes.isEmpty ? nil : changes
    }
  }
}
