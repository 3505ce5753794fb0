import Roster

/// Makes one toolkit's screens. Each gets a model and closures, and knows of no other screen.
@MainActor public protocol Screens<Screen> {
  associatedtype Screen: AnyObject

  func opening(_ model: OpeningModel) -> Screen
  func list(_ model: ListModel, _ actions: ListActions) -> Screen
  func detail(_ model: DetailModel, _ actions: DetailActions) -> Screen
  func reader(_ model: ReaderModel) -> Screen
  func statistics(_ model: StatisticsModel, open: @escaping @MainActor (Bar) -> Void) -> Screen
  func entries(
    _ entries: FetchedDataSource<Entry>, titled title: String,
    open: @escaping @MainActor (Entry) -> Void
  ) -> Screen
  /// A sheet.
  func editor(_ model: EditorModel, _ actions: SheetActions) -> Screen
  /// Gives every screen the toolkit's ways to undo and redo.
  func offerUndo(of library: Library)
}

public typealias Action = @MainActor () -> Void

public struct ListActions {
  public let open: @MainActor (Entry) -> Void
  public let add: Action
  public let showStatistics: Action
}

public struct DetailActions {
  public let read: Action
  public let edit: Action
  public let delete: Action
}

public struct SheetActions {
  public let confirm: Action
  public let cancel: Action
}
