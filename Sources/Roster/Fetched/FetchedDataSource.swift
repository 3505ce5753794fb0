import Foundation
import Observation
import RosterList
import RosterStore

/// A live list of stored models: sorted, grouped, searched and filtered.
///
/// It follows every write to the store, whoever makes it. The cost of that depends on the size of
/// the edit. Settings that you change in one turn of the main actor are applied together, in one
/// query.
@MainActor public final class FetchedDataSource<M: Model>: DataSource, Observable {
  /// The list as it stands. It does not change between two deliveries.
  public var snapshot: ListSnapshot<M> {
    // Reading the counter registers this access with Observation. See `ListStatus`.
    _ = status.deliveries
    return shown
  }

  /// True until the list shows its first load, or the latest change of settings.
  public var isLoading: Bool { status.isLoading }

  /// Why the list cannot load or follow the store. If it can, this is the error of the first row
  /// that cannot be read, if there is one.
  public var error: (any Error)? {
    _ = status.rowErrorChanges
    return status.failure ?? list?.rowError
  }

  /// Which rows are listed. It combines with the search and the related object by AND.
  public var filter: Filter<M>? {
    get { observedSettings.filter }
    set { if settings.filter != nil || newValue != nil { change { $0.filter = newValue } } }
  }

  /// The order of the rows in each section.
  public var sort: [Sort<M>] {
    get { observedSettings.sort }
    set { if newValue != settings.sort { change { $0.sort = newValue } } }
  }

  /// The sections, and their order.
  public var grouping: Grouping<M>? {
    get {
      _ = observedSettings
      return ownGrouping
    }
    set {
      status.settingChanges += 1
      ownGrouping = newValue
      regroup()
    }
  }

  /// Whether `grouping` applies. Default: true.
  public var allowsGrouping: Bool {
    get { status.allowsGrouping }
    set {
      guard newValue != allowsGrouping else { return }
      status.allowsGrouping = newValue
      regroup()
    }
  }

  /// The most rows to show, or nil for all of them. Default: nil.
  ///
  /// The list shows the first rows of its order, and stays full as rows come and go. This shows the
  /// last 50 instead, as a chat does:
  ///
  /// ```swift
  /// messages.limit = 50
  /// messages.limitsFromEnd = true
  /// ```
  ///
  /// A negative limit sets `error` to a `RosterError` with the code `invalidQuery`.
  public var limit: Int? {
    get { observedSettings.limit.map { settings.keptAboveFocus == nil ? $0 : max($0, count) } }
    set {
      guard newValue != settings.limit || settings.keptAboveFocus != nil else { return }
      change { $0.limit = newValue }
    }
  }

  /// Whether `limit` keeps the last rows, as in a chat, and not the first. Default: false.
  public var limitsFromEnd: Bool {
    get { observedSettings.limitsFromEnd }
    set { if newValue != settings.limitsFromEnd { change { $0.limitsFromEnd = newValue } } }
  }

  /// With a `limit`, shows the rows around this one, as for a search hit in a chat. Default: nil.
  public var limitsAround: M.ID? {
    get { observedSettings.limitsAround }
    set { if newValue != settings.limitsAround { change { $0.limitsAround = newValue } } }
  }

  let status: ListStatus = .init()
  /// Nil for a list that has no store to read.
  package let controller: ModelController?
  /// Animates each change after the first load.
  package var animator: ChangeAnimator?
  /// Kept while `allowsGrouping` is off.
  private var ownGrouping: Grouping<M>?
  private var shown: ListSnapshot<M> = .init()
  private var settings: ListSettings<M>
  private var list: LiveList<M>?
  private(set) var version: ListVersion<M>?
  /// Whether `settings` have changed and are yet to be passed to `list`.
  private var isOpenDue: Bool = false
  private var waiters: Waiters = .init()
  private let observers: ListObservers<ListChanges> = .init()

  /// Makes a live list of a model's rows.
  ///
  /// It returns at once with an empty list, and loads in the background. If `sort` or `grouping` is
  /// nil, the model's default applies.
  ///
  /// ```swift
  /// let todos = FetchedDataSource(
  ///   Todo.self, in: models, sort: [.ascending(\.rank)], grouping: .by(\.isDone))
  /// ```
  ///
  /// If the list cannot load, `error` says why, and `settled()` throws.
  public init(
    _ type: M.Type, in controller: ModelController, where filter: Filter<M>? = nil,
    sort: [Sort<M>]? = nil, grouping: Grouping<M>? = nil
  ) {
    self.controller = controller
    settings = ListSettings<M>(filter: filter, sort: sort, grouping: grouping)
    ownGrouping = settings.grouping
    list = controller.liveList { [weak self] in
      // Deferred, since a row may be read in the middle of a view's update.
      DispatchQueue.main.async { self?.rowErrorDidChange() }
    } receive: { [weak self] in
      self?.receive($0)
    }
    openSoon()
  }

  /// Makes a live list of the rows that meet a predicate. It loads in the background.
  ///
  /// ```swift
  /// let messages = FetchedDataSource(Message.self, in: models, where: #Predicate { !$0.isRead })
  /// ```
  public convenience init(
    _ type: M.Type, in controller: ModelController, where predicate: Predicate<M>,
    sort: [Sort<M>]? = nil, grouping: Grouping<M>? = nil
  ) {
    self.init(type, in: controller, where: Filter(predicate), sort: sort, grouping: grouping)
  }

  /// A list that stays empty, and says why.
  package init(failing error: any Error) {
    controller = nil
    settings = ListSettings<M>(filter: nil, sort: nil, grouping: nil)
    status.isLoading = false
    status.failure = error
  }

  deinit { list?.close() }

  /// Calls `handler` on the main actor for every change, in order, after `snapshot` is replaced.
  public func observe(_ handler: @escaping @MainActor (ListChanges) -> Void) -> ListObservation {
    observers.add(handler)
  }

  /// Waits until the list shows every setting that was made, and every write that anyone committed,
  /// before the call.
  ///
  /// A view does not need this. Use it when code reads the list right after changing it:
  ///
  /// ```swift
  /// recipes.searchTerm = "leek"
  /// try await recipes.settled()
  /// print(recipes[[0, 0]].name)
  /// ```
  ///
  /// A row that cannot be read does not make it throw, and only sets `error`.
  ///
  /// - Throws: A `RosterError` if the list cannot load or follow the store, such as `invalidQuery`,
  ///   `unregisteredModel`, `closed` or `suspended`, or an error that your own filter throws.
  public func settled() async throws {
    try await withCheckedThrowingContinuation { continuation in
      guard let list else {
        return continuation.resume(with: status.failure.map { .failure($0) } ?? .success(()))
      }
      let ticket: Int = isOpenDue ? list.open(settings) : list.catchUp()
      isOpenDue = false
      waiters.add(continuation, ticket: ticket)
    }
  }

  /// The row that a reference points at, as it was when `snapshot` was made.
  ///
  /// Use it in a cell. It needs no `await`, and reads the parents of nearby rows at the same time.
  ///
  /// ```swift
  /// let sender = messages.resolve(message.sender)
  /// ```
  ///
  /// - Returns: Nil if the reference is nil, or its row is missing or cannot be read.
  public func resolve<T>(_ reference: Reference<T>?) -> T? {
    reference.flatMap { resolve([$0]).first }
  }

  /// The referenced rows as of `snapshot`, in order, without any that are missing.
  public func resolve<T>(_ references: some Collection<Reference<T>>) -> [T] {
    _ = snapshot
    return version?.resolve(Array(references)) ?? []
  }

  /// A filter for all the rows of a section of `snapshot`, including those that the limit hides.
  /// Use it to act on a whole section, as for "Mark all as read".
  public func filter(forSection section: Int) -> Filter<M> {
    _ = snapshot
    return version?.filter(forSection: section) ?? .nothing
  }

  /// The value of `property` that all rows of a section share. Nil unless the list is grouped by
  /// that property's value.
  public func value<V>(_ property: KeyPath<M, V>, inSection section: Int) -> V? {
    _ = snapshot
    return version?.value(property, inSection: section)
  }

  /// Moves a row to another place, and returns once the list shows it there.
  ///
  /// The list must be sorted by the model's `SortRank`. This writes the row's rank and, if the row
  /// changes section, its grouped property. Here a to-do moves to the top of the second section:
  ///
  /// ```swift
  /// let todos = FetchedDataSource(
  ///   Todo.self, in: models, sort: [.ascending(\.rank)], grouping: .by(\.isDone))
  /// try await todos.move(todo.id, to: [1, 0])
  /// ```
  ///
  /// `destination` is where the row stands afterwards. Its section is counted in the current
  /// `snapshot`, even if the move will empty and so remove the section that the row leaves.
  ///
  /// If other sort keys come before the rank, the row stays among those that tie with it on them.
  /// It goes as near to `destination` as that allows.
  ///
  /// - Throws: A `RosterError`: `invalidQuery` if no sort key is a `SortRank` or the
  ///   section does not stand for one value of a stored property, `notFound` if the list does not
  ///   show the row or it has been deleted, and `misuse` if `destination` is out of range. Also any
  ///   error of the list's first load or of the write, such as one from the model's validation.
  public func move(_ id: M.ID, to destination: IndexPath) async throws {
    if version == nil { try await settled() }
    guard let move = try version?.move(id, to: destination) else { return }
    try await controller?.write(move)
    // The move is stored, so it has not failed. If the list cannot show it, `error` says why.
    try? await settled()
  }

  /// Whether `settled()` would have nothing to wait for, given these heads of the logs.
  func isSettled(at heads: [String: Int64]) -> Bool {
    !isLoading && error == nil && version?.isCurrent(at: heads) == true
  }

  func change(_ edit: (inout ListSettings<M>) -> Void) {
    status.settingChanges += 1
    edit(&settings)
    if !isLoading, list != nil { status.isLoading = true }
    openSoon()
  }

  private var observedSettings: ListSettings<M> {
    _ = status.settingChanges
    return settings
  }

  private func rowErrorDidChange() {
    status.rowErrorChanges += 1
    list?.retryMissedRows()
  }

  private func regroup() {
    let next: Grouping<M>? = allowsGrouping ? ownGrouping : nil
    if !settings.isGrouped(by: next) { change { $0.grouping = next } }
  }

  /// Waits for the end of this turn of the main actor, so that several settings make one query.
  private func openSoon() {
    guard !isOpenDue else { return }
    isOpenDue = true
    DispatchQueue.main.async { [weak self] in
      guard let self, isOpenDue else { return }
      isOpenDue = false
      list?.open(settings)
    }
  }

  private func receive(_ report: LiveList<M>.Report) {
    guard let animator, version != nil else { return show(report) }
    animator { show(report) }
  }

  private func show(_ report: LiveList<M>.Report) {
    let isSuspended: Bool = (report.error as? RosterError)?.code == .suspended
    if let served = report.served, !isSuspended {
      if status.failure != nil || report.error != nil { status.failure = report.error }
      if isLoading, settings.isUnchanged(since: served.settings) { status.isLoading = false }
    }
    for step in report.steps {
      status.deliveries += 1
      version = step.version
      shown = ListSnapshot(step.version)
      observers.send(step.changes)
    }
    version = report.current
    waiters.resume(through: report.served?.ticket ?? 0, throwing: report.error)
  }
}
