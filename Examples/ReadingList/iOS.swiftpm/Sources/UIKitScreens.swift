import ReadingListCore
import Roster
import UIKit

struct UIKitScreens: Screens {
  /// The window's, which a shake or Command-Z asks.
  let undoManager: UndoManager?

  func opening(_ model: OpeningModel) -> UIViewController { OpeningController(model) }

  func list(_ model: ListModel, _ actions: ListActions) -> UIViewController {
    ListController(model, actions)
  }

  func detail(_ model: DetailModel, _ actions: DetailActions) -> UIViewController {
    DetailController(model, actions)
  }

  func reader(_ model: ReaderModel) -> UIViewController { ReaderController(model) }

  func statistics(_ model: StatisticsModel, open: @escaping @MainActor (Bar) -> Void)
    -> UIViewController
  {
    RowsController(
      model.bars, title: "Time to Read", prompt: { model.footer }, open: open, show: { $0.show($1) }
    )
  }

  func entries(
    _ entries: FetchedDataSource<Entry>, titled title: String,
    open: @escaping @MainActor (Entry) -> Void
  ) -> UIViewController {
    RowsController(entries, title: title, prompt: { nil }, open: open, show: { $0.show($1) })
  }

  func editor(_ model: EditorModel, _ actions: SheetActions) -> UIViewController {
    UINavigationController(rootViewController: EditorController(model, actions))
  }

  func offerUndo(of library: Library) {
    library.history.connect(to: undoManager) { [weak library] in library?.report($0) }
  }
}
