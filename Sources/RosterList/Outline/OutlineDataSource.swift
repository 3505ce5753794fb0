import Foundation
import Observation

/// A tree, one level at a time: a list whose rows may each have such a list of children.
///
/// Each level is an ordinary data source, loaded when it is first asked for. A row that changes
/// parent is deleted from one level and inserted into another, in either order.
@MainActor @Observable
public final class OutlineDataSource<Element: Identifiable & Sendable>: DataSource {
  package let tree: OutlineTree<Element>
  /// Why a setting could not be applied.
  package var refusal: (any Error)?
  private let observers: ListObservers<ListChanges> = .init()
  /// The ids of the rows above this level, outermost first.
  private let ancestors: [Element.ID]
  @ObservationIgnored private var observation: ListObservation?
  /// The loaded levels just below this one, by the id of their parent row.
  @ObservationIgnored private var branches: [Element.ID: OutlineDataSource] = [:]
  /// The rows of this level that turned out to be their own ancestors when their children were
  /// asked for.
  private var cycles: [Element.ID] = []
  /// The list behind this level; nil once the level has left the tree.
  @ObservationIgnored package private(set) var source: (any DataSource<Element>)?

  /// The rows of this level.
  public private(set) var snapshot: ListSnapshot<Element>

  package init(
    _ source: any DataSource<Element>, in tree: OutlineTree<Element>, under ancestors: [Element.ID]
  ) {
    self.tree = tree
    self.ancestors = ancestors
    self.source = source
    self.snapshot = source.snapshot
    self.observation = source.observe { [weak self] in self?.receive($0) }
  }

  /// The row whose children these are; nil for the top level.
  public var parentID: Element.ID? { ancestors.last }

  /// Whether this level is still being read.
  public var isLoading: Bool { source?.isLoading ?? false }

  /// Returns once all loaded levels, and `error`, show every earlier write.
  public func settled() async throws {
    defer { tree.settlements.send(()) }
    try await tree.loader.settle()
  }

  /// The error that keeps this level, or a loaded one below it, from being read. If there is none,
  /// an `OutlineCycle` for any cycle that has been found.
  public var error: (any Error)? {
    if let refusal { return refusal }
    let levels: [OutlineDataSource] = loadedLevels
    if let error = levels.lazy.compactMap({ $0.source?.error }).first ?? tree.loader.error {
      return error
    }
    return levels.lazy.compactMap(\.cycles.first).first.map { OutlineCycle(through: $0) }
  }

  /// Whether one of this level's rows can have children. Loads nothing.
  public func isExpandable(_ element: Element) -> Bool { tree.loader.isExpandable(element) }

  /// The level below one of this level's rows; nil for a leaf, or a row that is not here.
  ///
  /// It is the same object for as long as the row is in this level. When the row leaves, that
  /// object becomes empty and stays so.
  public func children(of id: Element.ID) -> OutlineDataSource? {
    if let branch: OutlineDataSource = branches[id] { return branch }
    guard let element: Element = snapshot.indexPath(of: id).flatMap(snapshot.element(at:)),
      isExpandable(element)
    else { return nil }
    guard !ancestors.contains(id) else {
      if !cycles.contains(id) { cycles.append(id) }
      return nil
    }
    branches[id] = OutlineDataSource(
      tree.loader.children(of: element), in: tree, under: ancestors + [id])
    return branches[id]
  }

  /// Calls `handler` after each change to this level.
  public func observe(_ handler: @escaping @MainActor (ListChanges) -> Void) -> ListObservation {
    observers.add(handler)
  }

  /// Calls `handler` after each change to any loaded level of the whole tree, with that level.
  public func observeTree(
    _ handler: @escaping @MainActor (OutlineDataSource, ListChanges) -> Void
  ) -> ListObservation {
    tree.observers.add { handler($0.level, $0.changes) }
  }

  /// This level and the loaded ones below it, parents first.
  private var loadedLevels: [OutlineDataSource] {
    var levels: [OutlineDataSource] = [self]
    var next = 0
    while next < levels.count {
      levels += levels[next].branches.values
      next += 1
    }
    return levels
  }

  /// Shows a change of the source. All levels share one queue, so that observers see a parent's
  /// batch before the batches that it causes below.
  private func receive(_ changes: ListChanges) {
    guard let next: ListSnapshot<Element> = source?.snapshot else { return }
    tree.observers.commit { [self] in
      // The level may have left the tree while this change waited in the queue.
      guard source != nil else { return nil }
      snapshot = next
      if !cycles.isEmpty { cycles.removeAll { next.indexPath(of: $0) == nil } }
      let departed: [OutlineDataSource] = updateBranches(after: changes).flatMap(\.loadedLevels)
      observers.send(changes)
      for level in departed { level.leaveTree() }
      return (self, changes)
    }
  }

  /// Updates the loaded children, and removes and returns those whose row has gone or become a
  /// leaf.
  private func updateBranches(after changes: ListChanges) -> [OutlineDataSource] {
    let written = Set(changes.updatedRows + changes.insertedRows)
    var departed: [OutlineDataSource] = []
    // If a row may have gone, check every loaded branch. Otherwise only written rows can matter.
    let mayHaveLeft: Bool =
      changes.isReload || changes.changesSections || !changes.deletedRows.isEmpty
    let ids: [Element.ID] =
      mayHaveLeft ? Array(branches.keys) : written.map { snapshot.sections[$0[0]].ids[$0[1]] }
    for id in ids {
      guard let branch: OutlineDataSource = branches[id] else { continue }
      if let path: IndexPath = snapshot.indexPath(of: id) {
        let mayDiffer =
          changes.isReload || written.contains(path) || changes.insertedSections.contains(path[0])
        guard mayDiffer, let element: Element = snapshot.element(at: path) else { continue }
        if isExpandable(element), let children: any DataSource<Element> = branch.source {
          tree.loader.update(children, of: element)
          continue
        }
      }
      branches[id] = nil
      departed.append(branch)
    }
    return departed
  }

  /// Empties this level for good, because its parent row has gone or become a leaf.
  private func leaveTree() {
    let changes = ListChanges(deletedSections: IndexSet(snapshot.sections.indices))
    source = nil
    observation = nil
    branches = [:]
    cycles = []
    snapshot = ListSnapshot()
    if !changes.isEmpty { observers.send(changes) }
  }
}
