#if canImport(SwiftUI)
  import Foundation
  import Roster
  import SwiftUI

  /// A live list that belongs to a view. It reads the store that `modelController(_:)` has put in
  /// the environment.
  ///
  /// It keeps one list for as long as the view lives. If SwiftUI makes the view again with another
  /// filter, sort, grouping or limit, the list takes on the new setting.
  ///
  /// ```swift
  /// struct RecipeList: View {
  ///   @Fetched var recipes: FetchedDataSource<Recipe>
  ///
  ///   var body: some View {
  ///     List { ListRows(recipes) { Text($0.name) } }
  ///       .searchable(text: $recipes.searchTerm)
  ///   }
  /// }
  /// ```
  @MainActor @propertyWrapper public struct Fetched<M: Model>: @preconcurrency DynamicProperty {
    @Environment(\.modelController) private var controller: ModelController?
    @State private var keeper: ListKeeper<M> = .init()
    private let inputs: ListKeeper<M>.Inputs
    private let animation: Animation?

    /// Lists the rows that pass a filter, or all rows. If `sort` or `grouping` is nil, the model's
    /// default applies.
    ///
    /// `animation` animates each change after the first load. `withAnimation` around a write does
    /// not, because the list changes later.
    public init(
      _ type: M.Type = M.self, where filter: Filter<M>? = nil, sort: [Sort<M>]? = nil,
      grouping: Grouping<M>? = nil, limit: Int? = nil, animation: Animation? = nil
    ) {
      inputs = .init(filter: filter, sort: sort, grouping: grouping, limit: limit)
      self.animation = animation
    }

    /// Lists the rows that meet a predicate.
    public init(
      _ type: M.Type = M.self, where predicate: Predicate<M>, sort: [Sort<M>]? = nil,
      grouping: Grouping<M>? = nil, limit: Int? = nil, animation: Animation? = nil
    ) {
      self.init(
        type, where: Filter(predicate), sort: sort, grouping: grouping, limit: limit,
        animation: animation)
    }

    /// The list. With no store in the environment it is empty, and its `error` says so.
    public var wrappedValue: FetchedDataSource<M> { keeper.list }

    /// Gives bindings, as in `$recipes.searchTerm`.
    public var projectedValue: Bindable<FetchedDataSource<M>> {
      Bindable(wrappedValue: keeper.list)
    }

    /// For SwiftUI to call.
    public func update() {
      keeper.follow(inputs, in: controller)
      keeper.list.animator = animation?.animator
    }
  }

  extension EnvironmentValues {
    /// The store that `modelController(_:)` has set.
    public var modelController: ModelController? {
      get { self[ControllerKey.self] }
      set { self[ControllerKey.self] = newValue }
    }
  }

  extension View {
    /// Sets the store that `@Fetched` and `@Environment(\.modelController)` use inside this view.
    public func modelController(_ controller: ModelController) -> some View {
      environment(\.modelController, controller)
    }
  }

  private enum ControllerKey: EnvironmentKey {
    static var defaultValue: ModelController? { nil }
  }
#endif
