import Foundation
import Observation
import RosterList
import RosterStore

/// A live list of totals, as for a chart.
///
/// With one grouping, its groups are the rows of one section. With two, the first gives the sections
/// and the second their rows. With none it has no rows, and `overall` is a live count and sum.
///
/// ```swift
/// let months = FetchedTotals(
///   Expense.self, in: models, by: [.by(.month, of: \.date)], measuring: [\.amount])
/// ```
///
/// It follows every write to the store, whoever makes it. The cost of that depends on the size of
/// the edit.
@MainActor public final class FetchedTotals<M: Model>: DataSource, Observable {
  /// The groups as they stand. It does not change between two deliveries.
  public var snapshot: ListSnapshot<GroupTotal<M>> {
    _ = status.deliveries
    return shown
  }

  /// The total of all rows that the filter takes. It is observable, like `snapshot`. A change to it
  /// alone changes no row, so it calls no handler of `observe(_:)`.
  public var overall: GroupTotal<M> {
    _ = status.deliveries
    return version?.overall ?? .empty
  }

  /// True until the first totals are shown, or those of the latest filter.
  public var isLoading: Bool { status.isLoading }

  /// Why the totals cannot load or follow the store, or why a sum is missing from them.
  public var error: (any Error)? { status.failure }

  /// Which rows are counted.
  public var filter: Filter<M>? {
    get {
      _ = status.settingChanges
      return settings.filter
    }
    set { if settings.filter != nil || newValue != nil { settings.filter = newValue } }
  }

  /// Nil for totals that have no store to read.
  let controller: ModelController?
  var settings: TotalsSettings<M> {
    didSet {
      status.settingChanges += 1
      if !isLoading, totals != nil { status.isLoading = true }
      totals?.serve(settings)
    }
  }

  /// Animates each change after the first load.
  package var animator: ChangeAnimator?

  private let status: ListStatus = .init()
  private var totals: LiveTotals<M>?
  private var version: TotalsVersion<M>?
  private var shown: ListSnapshot<GroupTotal<M>> = .init()
  private var waiters: Waiters = .init()
  private let observers: ListObservers<ListChanges> = .init()

  /// Makes live totals of a model's rows. It returns at once, and counts in the background.
  ///
  /// If the totals cannot load, `error` says why, and `settled()` throws. The code is `invalidQuery`
  /// for more than two groupings, or a property that cannot be added up.
  public init(
    _ type: M.Type, in controller: ModelController, where filter: Filter<M>? = nil,
    by groupings: [Grouping<M>] = [], measuring properties: [PartialKeyPath<M>] = []
  ) {
    self.controller = controller
    settings = TotalsSettings(filter: filter, groupings: groupings, measured: properties)
    totals = LiveTotals(in: controller) { [weak self] in self?.receive($0) }
    totals?.serve(settings)
  }

  /// Makes live totals of the rows that meet a predicate.
  public convenience init(
    _ type: M.Type, in controller: ModelController, where predicate: Predicate<M>,
    by groupings: [Grouping<M>] = [], measuring properties: [PartialKeyPath<M>] = []
  ) {
    self.init(type, in: controller, where: Filter(predicate), by: groupings, measuring: properties)
  }

  /// Totals that stay empty, and say why.
  init(failing error: any Error) {
    controller = nil
    settings = TotalsSettings(filter: nil, groupings: [], measured: [])
    status.isLoading = false
    status.failure = error
  }

  deinit { totals?.close() }

  /// Calls `handler` on the main actor for every change, in order, after `snapshot` is replaced.
  public func observe(_ handler: @escaping @MainActor (ListChanges) -> Void) -> ListObservation {
    observers.add(handler)
  }

  /// Waits until the totals show the filter, and every write that anyone committed, before the call.
  ///
  /// - Throws: What `error` then says.
  public func settled() async throws {
    guard let totals else { return try error.map { throw $0 } ?? () }
    try await withCheckedThrowingContinuation { waiters.add($0, ticket: totals.serve(settings)) }
  }

  private func receive(_ report: LiveTotals<M>.Report) {
    guard let animator, version != nil else { return show(report) }
    animator { show(report) }
  }

  private func show(_ report: LiveTotals<M>.Report) {
    if (report.error as? RosterError)?.code != .suspended {
      if status.failure != nil || report.error != nil { status.failure = report.error }
      if isLoading, report.served.settings == settings.version { status.isLoading = false }
    }
    if let (changes, version) = report.step {
      status.deliveries += 1
      self.version = version
      shown = ListSnapshot(version)
      if !changes.isEmpty { observers.send(changes) }
    }
    waiters.resume(through: report.served.ticket, throwing: report.error)
  }
}
