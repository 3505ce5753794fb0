import ReadingListCore
import RosterUIKit
import UIKit

/// A column of labels, fields and buttons, with a line for what went wrong.
class FormView: ConfiguredView {
  let column: UIStackView = UIStackView(frame: .zero)
  private(set) lazy var problem: UILabel = addLabel(.body, color: .systemRed)

  override func configureView() {
    backgroundColor = .systemBackground
    column.axis = .vertical
    column.spacing = 12
    column.translatesAutoresizingMaskIntoConstraints = false
    addSubview(column)
    NSLayoutConstraint.activate([
      column.topAnchor.constraint(equalTo: layoutMarginsGuide.topAnchor, constant: 12),
      column.leadingAnchor.constraint(equalTo: layoutMarginsGuide.leadingAnchor),
      column.trailingAnchor.constraint(equalTo: layoutMarginsGuide.trailingAnchor),
    ])
  }

  func addLabel(_ style: UIFont.TextStyle, color: UIColor = .label) -> UILabel {
    let label = UILabel(frame: .zero)
    label.font = .preferredFont(forTextStyle: style)
    label.textColor = color
    label.numberOfLines = 0
    column.addArrangedSubview(label)
    return label
  }

  @discardableResult
  func addButton(_ title: String, _ action: @escaping Action) -> UIButton {
    let button = UIButton(
      configuration: .bordered(), primaryAction: UIAction(title: title) { _ in action() })
    column.addArrangedSubview(button)
    return button
  }

  func addField(_ name: String, onEdit: @escaping @MainActor (String) -> Void) -> UITextField {
    let field = UITextField(frame: .zero)
    field.borderStyle = .roundedRect
    field.placeholder = name
    field.addAction(.calling(field) { onEdit($0.text ?? "") }, for: .editingChanged)
    column.addArrangedSubview(field)
    return field
  }
}
