import ReadingListCore
import UIKit

final class DetailController: UIViewController {
  private var tracker: Tracker?

  convenience init(_ model: DetailModel, _ actions: DetailActions) {
    self.init(nibName: nil, bundle: nil)
    let detail = DetailView(frame: .zero)
    detail.addButton("Read", actions.read)
    detail.addButton("Mark as Read or Unread") { model.toggleRead() }
    detail.addButton("Add to or Remove from Queue") { model.toggleQueued() }
    detail.addButton("Paste Picture") {
      if let data = UIPasteboard.general.image?.pngData() { model.picture.set(data) }
    }
    detail.addButton("Remove Picture", model.picture.remove)
    detail.addButton("Delete", actions.delete)
    detail.offer(keep: model.conflict.keep, useTheOther: model.conflict.useTheOther)
    view = detail
    title = "Entry"
    navigationItem.rightBarButtonItem = .button(.edit, actions.edit)
    tracker = Tracker {
      detail.show(model.entry, problem: model.problem ?? model.picture.problem)
      detail.show(picture: model.picture.data)
      detail.show(conflict: model.conflict.text)
    }
  }
}
