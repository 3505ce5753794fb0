import Observation
import RosterList
import RosterStore

/// One row, kept current, for a detail screen.
@MainActor public final class FetchedRow<M: Model>: Observable {
  private let list: FetchedDataSource<M>

  /// Starts following the row with an id.
  ///
  /// It returns at once, and loads in the background. `value` is nil until the row has been read,
  /// and then follows every write to it.
  ///
  /// ```swift
  /// let detail = FetchedRow(Recipe.self, id: soup.id, in: models)
  /// ```
  public init(_ type: M.Type, id: M.ID, in controller: ModelController) {
    list = FetchedDataSource(type, in: controller, where: .id(id), sort: [])
    list.allowsGrouping = false
  }

  /// Nil while it loads, and when there is no such row.
  public var value: M? { list.snapshot.element(at: [0, 0]) }

  /// Whether the first read is yet to end.
  public var isLoading: Bool { list.isLoading }

  /// Why the row cannot be read, or kept current.
  public var error: (any Error)? { list.error }

  /// Returns once `value` shows every write committed before the call. Throws if it cannot.
  public func settled() async throws {
    try await list.settled()
    if value == nil, let error { throw error }
  }
}
