import ReadingListCore
import RosterGTK

final class DetailController: GTKScreen {
  private let picture: PictureView
  private var tracker: Tracker?

  init(_ model: DetailModel, _ actions: DetailActions) {
    let conflict = ConflictView(model.conflict)
    picture = PictureView(model.picture)
    let view = DetailView(
      below: conflict.widget, picture: picture.widget, onRead: actions.read,
      onToggleRead: model.toggleRead,
      onToggleQueued: model.toggleQueued)
    super.init(title: "Entry", content: view.widget)
    addToHeader(end: [
      .iconButton("document-edit", "Edit", actions.edit),
      .iconButton("user-trash", "Delete", actions.delete),
    ])
    widget.onKey("<Control>e", actions.edit)
    widget.onKey("Delete", actions.delete)
    tracker = Tracker {
      view.show(model.entry, problem: model.problem)
      conflict.show(model.conflict.text)
    }
  }
}
