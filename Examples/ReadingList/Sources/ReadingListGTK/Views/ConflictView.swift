import ReadingListCore
import RosterGTK

/// A card with the version that gave way. It is hidden while there is none.
@MainActor struct ConflictView {
  let widget: Widget
  private let text: Widget = .paragraph()

  init(_ model: ConflictModel) {
    let buttons = Widget.row(
      spacing: 12, [.button("Keep", model.keep), .button("Use the other", model.useTheOther)])
    widget = .column([.column(spacing: 12, [text, buttons]).padded(18)]).styled("card")
  }

  func show(_ conflict: String?) {
    text.setText(conflict)
    widget.setVisible(conflict != nil)
  }
}
