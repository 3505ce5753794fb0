import Foundation

extension OutlineDataSource where Element: Model {
  /// A live tree over a model that refers to its parent. Returns at once, and loads in the background.
  ///
  /// The top level holds the rows with no parent, and those whose parent is missing. A nil sort is
  /// the model's own. `isExpandable` says which rows can have children, such as folders.
  public convenience init(
    _ type: Element.Type, in controller: ModelController,
    parent: KeyPath<Element, Reference<Element>?> & Sendable, sort: [Sort<Element>]? = nil,
    isExpandable: @escaping (Element) -> Bool = { _ in true }
  ) {
    let loader = ModelLoader(controller, parent: parent, sort: sort, isExpandable: isExpandable)
    self.init(loader.roots(), in: OutlineTree(loader), under: [])
  }

}

/// Gives each level a live list of its own, so an edit costs what it does in any list.
private struct ModelLoader<M: Model>: OutlineLoader {
  private let cycles: CycleWatcher<M>
  private let controller: ModelController
  private let parent: KeyPath<M, Reference<M>?>
  private let sort: [Sort<M>]?
  private let canExpand: (M) -> Bool

  init(
    _ controller: ModelController, parent: KeyPath<M, Reference<M>?> & Sendable, sort: [Sort<M>]?,
    isExpandable: @escaping (M) -> Bool
  ) {
    self.cycles = CycleWatcher(controller, parent: parent)
    self.controller = controller
    self.parent = parent
    self.sort = sort
    self.canExpand = isExpandable
  }

  func roots() -> any DataSource<M> {
    let hasStoredParent = Filter<M>.related(parent, where: Filter(#Predicate<M> { _ in true }))
    return level(!hasStoredParent)
  }

  func isExpandable(_ element: M) -> Bool { canExpand(element) }

  func children(of element: M) -> any DataSource<M> { level(.related(parent, to: element)) }

  func update(_ children: any DataSource<M>, of element: M) {}

  var error: (any Error)? { cycles.error }

  func settle(_ top: OutlineDataSource<M>) async throws {
    // Read the logs' heads once, so that a level which is already current needs no pass.
    let heads: [String: Int64] = try await controller.logHeads()
    var done: [ObjectIdentifier: OutlineDataSource<M>] = [:]
    // A handler may load more levels during a wait, so look again until none is new.
    while true {
      let levels: [OutlineDataSource<M>] = top.loadedLevels.filter {
        done[ObjectIdentifier($0)] == nil
      }
      if levels.isEmpty { break }
      for level in levels {
        if let list = level.source as? FetchedDataSource<M>, !list.isSettled(at: heads) {
          try await list.settled()
        }
        done[ObjectIdentifier(level)] = level
      }
    }
    try await cycles.settled()
  }

  private func level(_ filter: Filter<M>) -> any DataSource<M> {
    let list = FetchedDataSource(M.self, in: controller, where: filter, sort: sort)
    list.allowsGrouping = false
    return list
  }
}
