import ReadingListCore
import UIKit

final class EditorController: UIViewController {
  private var tracker: Tracker?

  convenience init(_ model: EditorModel, _ actions: SheetActions) {
    self.init(nibName: nil, bundle: nil)
    let form = FormView(frame: .zero)
    let save = UIBarButtonItem.button(.save, actions.confirm)
    for field in EditorModel.Field.allCases {
      form.addField(field.rawValue, text: model[field]) { model[field] = $0 }
    }
    view = form
    title = model.heading
    navigationItem.leftBarButtonItem = .button(.cancel, actions.cancel)
    navigationItem.rightBarButtonItem = save
    tracker = Tracker {
      save.isEnabled = model.canSave
      form.problem.text = model.problem
    }
  }
}
