import ReadingListCore
import UIKit

final class DetailView: FormView {
  private var labels: [UILabel] = []
  private let picture: UIImageView = .init(frame: .zero)
  private lazy var conflict: UILabel = addLabel(.body, color: .secondaryLabel)
  private var conflictButtons: [UIButton] = []

  override func configureView() {
    super.configureView()
    labels = [
      addLabel(.title1), addLabel(.body, color: .secondaryLabel), addLabel(.body), addLabel(.body),
    ]
    picture.contentMode = .scaleAspectFit
    picture.heightAnchor.constraint(lessThanOrEqualToConstant: 200).isActive = true
    column.addArrangedSubview(picture)
  }

  /// Adds the two answers to a conflict, below its text.
  func offer(keep: @escaping Action, useTheOther: @escaping Action) {
    conflict.isHidden = true
    conflictButtons = [addButton("Keep", keep), addButton("Use the Other", useTheOther)]
  }

  func show(conflict text: String?) {
    conflict.text = text
    for view in [conflict] + conflictButtons { view.isHidden = text == nil }
  }

  func show(picture data: Data?) {
    picture.image = data.flatMap { UIImage(data: $0) }
    picture.isHidden = picture.image == nil
  }

  func show(_ entry: Entry, problem: String?) {
    let queued: String = entry.place == nil ? "" : " · Queued"
    let state = "\(entry.folder.id) · \(entry.isRead ? "Read" : "Unread")\(queued)"
    for (label, text) in zip(labels, [entry.title, state, entry.address, entry.notes]) {
      label.text = text
    }
    self.problem.text = problem
  }
}
