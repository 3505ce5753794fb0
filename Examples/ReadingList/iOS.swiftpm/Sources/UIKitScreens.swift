import ReadingListCore
import UIKit

struct UIKitScreens: Screens {
  func opening(_ model: OpeningModel) -> UIViewController { OpeningController(model) }

  func list(_ model: ListModel, _ actions: ListActions) -> UIViewController {
    ListController(model, actions)
  }

  func detail(_ model: DetailModel, _ actions: DetailActions) -> UIViewController {
    DetailController(model, actions)
  }

  func reader(_ model: ReaderModel) -> UIViewController { ReaderController(model) }

  func editor(_ model: EditorModel, _ actions: SheetActions) -> UIViewController {
    UINavigationController(rootViewController: EditorController(model, actions))
  }

  func deletion(of entry: Entry, _ actions: SheetActions) -> UIViewController {
    let alert = UIAlertController(
      title: "Delete “\(entry.title)”?", message: nil, preferredStyle: .alert)
    alert.addAction(UIAlertAction(title: "Cancel", style: .cancel) { _ in actions.cancel() })
    alert.addAction(UIAlertAction(title: "Delete", style: .destructive) { _ in actions.confirm() })
    return alert
  }
}
