import ReadingListCore
import UIKit

final class EditorController: UIViewController {
  private var tracker: Tracker?

  convenience init(_ model: EditorModel, _ actions: SheetActions) {
    self.init(nibName: nil, bundle: nil)
    let form = FormView(frame: .zero)
    let save = UIBarButtonItem.button(.save, actions.confirm)
    let lines: [(EditorModel.Field, UITextField)] = EditorModel.Field.allCases.map { field in
      (field, form.addField(field.rawValue) { model[field] = $0 })
    }
    view = form
    title = model.heading
    navigationItem.leftBarButtonItem = .button(.cancel, actions.cancel)
    navigationItem.rightBarButtonItem = save
    tracker = Tracker {
      save.isEnabled = model.canSave
      form.problem.text = model.problem
      for (field, line) in lines {
        if let text = model.text(of: field, unless: line.text ?? "") { line.text = text }
      }
    }
  }
}
