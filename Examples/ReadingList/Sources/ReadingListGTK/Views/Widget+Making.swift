import Foundation
import ReadingListCore
import RosterGTK

extension Widget {
  static func column(spacing: Int32 = 0, _ children: [Widget]) -> Widget {
    box(GTK_ORIENTATION_VERTICAL, spacing, children)
  }

  static func row(spacing: Int32 = 0, _ children: [Widget]) -> Widget {
    box(GTK_ORIENTATION_HORIZONTAL, spacing, children)
  }

  /// A label that is cut short where it does not fit.
  static func line() -> Widget {
    let label = Widget(gtk_label_new(""))
    gtk_label_set_xalign(label.opaque, 0)
    gtk_label_set_ellipsize(label.opaque, PANGO_ELLIPSIZE_END)
    gtk_label_set_single_line_mode(label.opaque, 1)
    return label
  }

  /// A label that wraps.
  static func paragraph(_ text: String = "") -> Widget {
    let label = Widget(gtk_label_new(text))
    gtk_label_set_xalign(label.opaque, 0)
    gtk_label_set_wrap(label.opaque, 1)
    gtk_label_set_wrap_mode(label.opaque, PANGO_WRAP_WORD_CHAR)
    gtk_label_set_max_width_chars(label.opaque, 40)
    return label
  }

  /// A text of several lines to edit.
  static func textArea(named name: String) -> Widget {
    let area = Widget(gtk_text_view_new()).styled("card")
    area.setName(name)
    gtk_text_view_set_wrap_mode(area.cast(), GTK_WRAP_WORD_CHAR)
    gtk_text_view_set_accepts_tab(area.cast(), 0)
    gtk_text_view_set_left_margin(area.cast(), 12)
    gtk_text_view_set_right_margin(area.cast(), 12)
    gtk_text_view_set_top_margin(area.cast(), 10)
    gtk_widget_set_size_request(area.pointer, -1, 110)
    return area
  }

  static func button(_ title: String, _ action: @escaping Action) -> Widget {
    let button = Widget(gtk_button_new_with_label(title))
    button.on("clicked", action)
    return button
  }

  static func iconButton(_ icon: String, _ name: String, _ action: @escaping Action) -> Widget {
    let button = Widget(gtk_button_new_from_icon_name("\(icon)-symbolic"))
    button.setName(name)
    button.on("clicked", action)
    return button
  }

  /// A linked button for each choice. The first starts out chosen.
  static func switcher<Choice: RawRepresentable<String>>(
    _ choices: [Choice], onSwitch: @escaping @MainActor (Choice) -> Void
  ) -> Widget {
    let buttons: [Widget] = choices.map { Widget(gtk_toggle_button_new_with_label($0.rawValue)) }
    gtk_toggle_button_set_active(buttons[0].cast(), 1)
    for (button, choice) in zip(buttons, choices) {
      let toggle: UnsafeMutablePointer<GtkToggleButton> = button.cast()
      if button !== buttons[0] { gtk_toggle_button_set_group(toggle, buttons[0].cast()) }
      button.on("toggled") { if gtk_toggle_button_get_active(toggle) != 0 { onSwitch(choice) } }
    }
    return row(buttons).styled("linked")
  }

  private static func box(_ axis: GtkOrientation, _ spacing: Int32, _ children: [Widget]) -> Widget
  {
    let box = Widget(gtk_box_new(axis, spacing))
    for child in children { gtk_box_append(box.cast(), child.pointer) }
    return box
  }
}
