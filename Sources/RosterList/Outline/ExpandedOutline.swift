import Foundation
import Observation

/// A tree as one flat list of its visible rows, for any list adapter.
///
/// ```swift
/// let rows = ExpandedOutline(outline)
/// rows.expanded.insert("Soups")
/// let indent = rows.depth(of: "Broths")
/// ```
///
/// An edit costs about what it does in its own level. It keeps the id of each visible row, and
/// reads a row only when a view asks for it.
@MainActor @Observable
public final class ExpandedOutline<Row: Identifiable & Sendable>: DataSource {
  /// What a row holds.
  public typealias Element = Row

  /// The rows whose children are shown. A row stays in it while an ancestor is collapsed.
  public var expanded: Set<Row.ID> = [] {
    didSet {
      flattener.expanded = expanded
      deliver()
    }
  }

  /// The visible rows, each followed by those below it, in one section.
  public var snapshot: ListSnapshot<Row> { ListSnapshot(shown) }

  package let outline: OutlineDataSource<Row>
  private var shown: FlatOutline<Row>
  private let flattener: OutlineFlattener<Row>
  private let observers: ListObservers<ListChanges> = .init()
  @ObservationIgnored private var settlements: ListObservation?
  /// True from when a row leaves a stored level until the tree has settled. The row may be on its
  /// way to another level, and a view should then see one move.
  @ObservationIgnored private var isWaitingForLevels: Bool = false

  /// Shows this level of a tree, with nothing expanded.
  public init(_ outline: OutlineDataSource<Row>) {
    self.outline = outline
    flattener = OutlineFlattener(outline)
    shown = flattener.flat
    flattener.didChange = { [weak self] in self?.levelDidChange(hasLostRow: $0) }
    settlements = outline.tree.settlements.add { [weak self] in
      self?.isWaitingForLevels = false
      self?.deliver()
    }
  }

  /// How far to indent a row of `snapshot`: 0 for the top level. Nil for a row that is not shown.
  public func depth(of id: Row.ID) -> Int? { shown.depth(of: id) }

  /// Calls `handler` after each change. A row is updated when it is expanded or collapsed too.
  public func observe(_ handler: @escaping @MainActor (ListChanges) -> Void) -> ListObservation {
    observers.add(handler)
  }

  /// Whether the top level, or that of an expanded row, is still being read.
  public var isLoading: Bool {
    // Reading these has Observation call again when other levels are open.
    _ = (expanded, shown)
    return flattener.isLoading
  }

  /// The outline's error.
  public var error: (any Error)? { outline.error }

  /// Returns once the list shows every earlier write, and the children of every expanded row.
  public func settled() async throws { try await outline.settled() }

  /// The parent and the position among its children for a row that is dropped at an index path.
  package func destination(of id: Row.ID, droppedAt path: IndexPath)
    -> (parent: Row.ID?, position: Int)?
  {
    guard let line: Int = snapshot.position(of: path) else { return nil }
    return shown.destination(of: id, droppedOn: line).map { ($0 ?? outline.parentID, $1) }
  }

  private func levelDidChange(hasLostRow: Bool) {
    if hasLostRow, outline.tree.loader.loadsInBackground, !isWaitingForLevels {
      isWaitingForLevels = true
      // If the tree cannot settle, `error` says why, and the rows are shown as they are.
      Task { [outline] in try? await outline.settled() }
    }
    deliver()
  }

  private func deliver() {
    observers.commit { [self] in
      guard !isWaitingForLevels else { return nil }
      var touched: TouchedRows<Row> = flattener.takeTouchedRows()
      guard touched.isReload || !touched.placed.isEmpty || !touched.updated.isEmpty else {
        return nil
      }
      let old: ListSnapshot<Row> = snapshot
      shown = flattener.flat
      touched.changesSections = old.sections.count != shown.sectionCount
      let changes: ListChanges = touched.changes(from: old, to: snapshot)
      return changes.isEmpty ? nil : changes
    }
  }
}
