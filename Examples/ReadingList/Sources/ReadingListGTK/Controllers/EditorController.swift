import ReadingListCore
import RosterGTK

final class EditorController: GTKScreen {
  private var tracker: Tracker?

  init(_ model: EditorModel, _ actions: SheetActions) {
    let view = FormView(model, onSubmit: actions.confirm)
    let save = Widget.button("Save", actions.confirm).styled("suggested-action")
    super.init(title: model.heading, content: view.widget)
    makeSheet(cancel: actions.cancel, confirm: save)
    tracker = Tracker {
      save.setEnabled(model.canSave)
      view.show(model)
    }
  }
}
