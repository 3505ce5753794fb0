#if canImport(SwiftUI)
  import Foundation
  import Roster
  import SwiftUI

  /// Live totals that belong to a view. They read the store that `modelController(_:)` has put in
  /// the environment, and take on new settings as `Fetched` does.
  ///
  /// ```swift
  /// struct Spending: View {
  ///   @Totals(Expense.self, by: [.by(.month, of: \.date)], measuring: [\.amount]) var months
  ///
  ///   var body: some View {
  ///     List { ListRows(months) { Text("\($0.title): \($0.count)") } }
  ///   }
  /// }
  /// ```
  @MainActor @propertyWrapper public struct Totals<M: Model>: @preconcurrency DynamicProperty {
    @Environment(\.modelController) private var controller: ModelController?
    @State private var keeper: TotalsKeeper<M> = .init()
    private let inputs: TotalsKeeper<M>.Inputs
    private let animation: Animation?

    /// Counts the rows that pass a filter, or all rows. `animation` animates each change after
    /// the first load.
    public init(
      _ type: M.Type = M.self, where filter: Filter<M>? = nil, by groupings: [Grouping<M>] = [],
      measuring properties: [PartialKeyPath<M>] = [], animation: Animation? = nil
    ) {
      inputs = .init(filter: filter, groupings: groupings, measured: properties)
      self.animation = animation
    }

    /// Counts the rows that meet a predicate.
    public init(
      _ type: M.Type = M.self, where predicate: Predicate<M>, by groupings: [Grouping<M>] = [],
      measuring properties: [PartialKeyPath<M>] = [], animation: Animation? = nil
    ) {
      self.init(
        type, where: Filter(predicate), by: groupings, measuring: properties, animation: animation)
    }

    /// The totals. With no store in the environment they are empty, and their `error` says so.
    public var wrappedValue: FetchedTotals<M> { keeper.totals }

    /// For SwiftUI to call.
    public func update() {
      keeper.follow(inputs, in: controller)
      keeper.totals.animator = animation?.animator
    }
  }
#endif
