import Foundation
import ReadingListCore
import RosterGTK

extension Widget {
  func styled(_ classes: String...) -> Widget {
    for name in classes { gtk_widget_add_css_class(pointer, name) }
    return self
  }

  func padded(_ margin: Int32, vertically: Int32? = nil) -> Widget {
    gtk_widget_set_margin_start(pointer, margin)
    gtk_widget_set_margin_end(pointer, margin)
    gtk_widget_set_margin_top(pointer, vertically ?? margin)
    gtk_widget_set_margin_bottom(pointer, vertically ?? margin)
    return self
  }

  func wide(_ width: Int32) -> Widget {
    gtk_widget_set_size_request(pointer, width, -1)
    return self
  }

  func focus() { gtk_widget_grab_focus(pointer) }
  func setEnabled(_ isEnabled: Bool) { gtk_widget_set_sensitive(pointer, isEnabled ? 1 : 0) }
  func setVisible(_ isVisible: Bool) { gtk_widget_set_visible(pointer, isVisible ? 1 : 0) }

  func setPlaceholder(_ text: String) {
    var value = GValue()
    g_value_init(&value, g_type_from_name("gchararray"))
    g_value_set_string(&value, text)
    g_object_set_property(cast(), "placeholder-text", &value)
    g_value_unset(&value)
  }

  /// Sets a label's text, and hides the label if there is none.
  func setText(_ text: String?) {
    gtk_label_set_text(opaque, text ?? "")
    setVisible(text?.isEmpty == false)
  }

  /// Sets a button's label, and hides the button if there is none.
  func setLabel(_ text: String?) {
    gtk_button_set_label(cast(), text ?? "")
    setVisible(text != nil)
  }

  func setText(_ text: AttributedString) {
    let runs: [String] = text.runs.map { run in
      let plain = String(text[run.range].characters).escapedForMarkup
      return switch run[Emphasis.self] {
      case .strong: "<b>\(plain)</b>"
      case .quiet: "<span size='small' alpha='55%'>\(plain)</span>"
      case nil: plain
      }
    }
    gtk_label_set_markup(opaque, runs.joined())
  }
}

extension String {
  var escapedForMarkup: String {
    let escaped: UnsafeMutablePointer<CChar> = g_markup_escape_text(self, -1)
    defer { g_free(escaped) }
    return String(cString: escaped)
  }
}

extension GTKScreen {
  func addToHeader(start: [Widget] = [], end: [Widget] = []) {
    for widget in start { adw_header_bar_pack_start(header.opaque, widget.pointer) }
    for widget in end.reversed() { adw_header_bar_pack_end(header.opaque, widget.pointer) }
  }

  /// Puts Cancel and `confirm` in place of the window's own buttons.
  func makeSheet(cancel: @escaping Action, confirm: Widget) {
    adw_header_bar_set_show_start_title_buttons(header.opaque, 0)
    adw_header_bar_set_show_end_title_buttons(header.opaque, 0)
    addToHeader(start: [.button("Cancel", cancel)], end: [confirm])
  }
}
