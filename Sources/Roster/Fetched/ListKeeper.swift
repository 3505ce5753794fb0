/// Keeps one list alive for a view that is created again on every update, as in SwiftUI.
@MainActor package final class ListKeeper<M: Model> {
  /// The settings that one instance of the view asks for. It is a class, so that identity shows
  /// whether the view has been created again.
  package final class Inputs: Sendable {
    let settings: ListSettings<M>

    package init(filter: Filter<M>?, sort: [Sort<M>]?, grouping: Grouping<M>?, limit: Int?) {
      var settings = ListSettings<M>(filter: filter, sort: sort, grouping: grouping)
      settings.limit = limit
      self.settings = settings
    }
  }

  package private(set) lazy var list: FetchedDataSource<M> = Self.listWithoutStore()
  private var inputs: Inputs?

  package nonisolated init() {}

  /// Applies a view's inputs to the list, or makes a new list if the controller has changed.
  ///
  /// Only what differs from the previous inputs is set. So a setting that the app has changed on
  /// the list itself is left alone.
  package func follow(_ next: Inputs, in controller: ModelController?) {
    let new: ListSettings<M> = next.settings
    defer { inputs = next }
    guard let old: ListSettings<M> = inputs?.settings, list.controller === controller else {
      list =
        controller.map {
          FetchedDataSource(
            M.self, in: $0, where: new.filter, sort: new.sort, grouping: new.grouping)
        }
        ?? Self.listWithoutStore()
      list.limit = new.limit
      return
    }
    guard next !== inputs, let controller else { return }
    if !controller.isSame(old.filter, new.filter) { list.filter = new.filter }
    if old.sort != new.sort { list.sort = new.sort }
    if !old.isGrouped(by: new.grouping) { list.grouping = new.grouping }
    if old.limit != new.limit { list.limit = new.limit }
  }

  private static func listWithoutStore() -> FetchedDataSource<M> {
    FetchedDataSource(failing: RosterError(withoutStore: M.self))
  }
}

extension RosterError {
  init(withoutStore model: any Model.Type) {
    self.init(
      .misuse,
      "The list of \(model.modelName) has no store. Put `.modelController(_:)` above its view.")
  }
}
