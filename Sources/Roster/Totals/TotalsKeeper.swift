/// Keeps one `FetchedTotals` alive for a view that is created again on every update, as in SwiftUI.
@MainActor package final class TotalsKeeper<M: Model> {
  /// The settings that one instance of the view asks for. It is a class, so that identity shows
  /// whether the view has been created again.
  package final class Inputs {
    let filter: Filter<M>?
    let groupings: [Grouping<M>]
    let measured: [PartialKeyPath<M>]

    package init(filter: Filter<M>?, groupings: [Grouping<M>], measured: [PartialKeyPath<M>]) {
      self.filter = filter
      self.groupings = groupings
      self.measured = measured
    }
  }

  package private(set) lazy var totals: FetchedTotals<M> = .init(
    failing: RosterError(withoutStore: M.self))
  private var inputs: Inputs?

  package nonisolated init() {}

  /// Applies a view's inputs, or makes new totals if the controller has changed. A filter that the
  /// app has set on the totals themselves stays until the view asks for another.
  package func follow(_ next: Inputs, in controller: ModelController?) {
    defer { inputs = next }
    guard let old = inputs, totals.controller === controller else {
      totals =
        controller.map {
          FetchedTotals(
            M.self, in: $0, where: next.filter, by: next.groupings, measuring: next.measured)
        } ?? FetchedTotals(failing: RosterError(withoutStore: M.self))
      return
    }
    guard next !== old, let controller else { return }
    if !controller.isSame(old.filter, next.filter) { totals.filter = next.filter }
    if !totals.settings.counts(by: next.groupings, measuring: next.measured) {
      totals.settings.regroup(by: next.groupings, measuring: next.measured)
    }
  }
}
