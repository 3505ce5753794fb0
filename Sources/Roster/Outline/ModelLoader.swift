import Foundation
import Observation

/// Gives each level of an outline a live list of its own, so an edit costs what it does in any list.
@MainActor @Observable final class ModelLoader<M: Model>: OutlineLoader {
  /// A level's list, for as long as the level is in the tree.
  private struct LoadedList {
    let parent: M.ID?
    weak var list: FetchedDataSource<M>?
  }

  let controller: ModelController
  private(set) var query: OutlineQuery<M>
  private let canExpand: (M) -> Bool
  /// Why the last search for cycles could not read the store.
  private var failure: (any Error)?
  @ObservationIgnored private var lists: [LoadedList] = []
  /// Goes up whenever a list is made or given another filter.
  @ObservationIgnored private var listChanges: Int = 0
  @ObservationIgnored private var waiters: Waiters = .init()
  // Only `init` sets it.
  @ObservationIgnored nonisolated(unsafe) private var cycles: LiveCycles<M>?

  init(
    _ query: OutlineQuery<M>, in controller: ModelController, isExpandable: @escaping (M) -> Bool
  ) {
    self.controller = controller
    self.query = query
    canExpand = isExpandable
    cycles = LiveCycles(in: controller, parent: query.parent) { [weak self] in self?.receive($0) }
  }

  deinit { cycles?.close() }

  var loadsInBackground: Bool { true }
  var error: (any Error)? { query.heads.keys.first.map { OutlineCycle(through: $0) } ?? failure }

  func isExpandable(_ element: M) -> Bool { canExpand(element) }
  func children(of element: M) -> any DataSource<M> { list(under: element.id) }
  func update(_ children: any DataSource<M>, of element: M) {}

  func list(under parent: M.ID?) -> FetchedDataSource<M> {
    let list = FetchedDataSource(
      M.self, in: controller, where: query.level(under: parent), sort: query.sort)
    list.allowsGrouping = false
    // Drop the lists that have gone only when the array is full, so that adding one stays O(1).
    if lists.count == lists.capacity { lists.removeAll { $0.list == nil } }
    lists.append(LoadedList(parent: parent, list: list))
    listChanges += 1
    return list
  }

  func setFilter(_ filter: Filter<M>?) {
    guard filter != nil || query.filter != nil else { return }
    query.filter = filter
    refilterLists { _ in true }
  }

  func settle() async throws {
    // Read the logs' heads once, so that whatever is already current needs no pass.
    let heads: [String: Int64] = try await controller.logHeads()
    if let cycles, !cycles.isCurrent(at: heads) {
      try await withCheckedThrowingContinuation { waiters.add($0, ticket: cycles.catchUp()) }
    }
    var isFirstRound = true
    // A handler may load more levels during a wait, so look again until none is new.
    while true {
      let changesBefore: Int = listChanges
      for loaded in lists {
        guard let list = loaded.list, isFirstRound ? !list.isSettled(at: heads) : list.isLoading
        else { continue }
        try await list.settled()
      }
      guard listChanges != changesBefore else { return }
      isFirstRound = false
    }
  }

  private func receive(_ report: LiveCycles<M>.Report) {
    let isSuspended: Bool = (report.error as? RosterError)?.code == .suspended
    if !isSuspended, failure != nil || report.error != nil { failure = report.error }
    if report.heads != query.heads {
      let parents = Set<M.ID>(query.heads.values).union(report.heads.values)
      query.heads = report.heads
      refilterLists { $0.map(parents.contains) ?? true }
    }
    waiters.resume(through: report.ticket, throwing: report.error)
  }

  private func refilterLists(whereParent isConcerned: (M.ID?) -> Bool) {
    for loaded in lists where isConcerned(loaded.parent) {
      loaded.list?.filter = query.level(under: loaded.parent)
    }
    listChanges += 1
  }
}
