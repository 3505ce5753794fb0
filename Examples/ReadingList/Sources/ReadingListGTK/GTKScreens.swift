import ReadingListCore
import Roster
import RosterGTK

struct GTKScreens: Screens {
  let undo: UndoController

  func opening(_ model: OpeningModel) -> GTKScreen { OpeningController(model) }

  func list(_ model: ListModel, _ actions: ListActions) -> GTKScreen {
    ListController(model, actions)
  }

  func detail(_ model: DetailModel, _ actions: DetailActions) -> GTKScreen {
    DetailController(model, actions)
  }

  func reader(_ model: ReaderModel) -> GTKScreen { ReaderController(model) }

  func statistics(_ model: StatisticsModel, open: @escaping @MainActor (Bar) -> Void) -> GTKScreen {
    StatisticsController(model, open: open)
  }

  func entries(
    _ entries: FetchedDataSource<Entry>, titled title: String,
    open: @escaping @MainActor (Entry) -> Void
  ) -> GTKScreen { EntriesController(entries, title: title, open: open) }

  func editor(_ model: EditorModel, _ actions: SheetActions) -> GTKScreen {
    EditorController(model, actions)
  }

  func offerUndo(of library: Library) { undo.follow(library) }
}
