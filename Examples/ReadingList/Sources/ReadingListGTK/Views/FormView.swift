import ReadingListCore
import RosterGTK

/// A line for each of the editor's fields, and a few for the notes.
@MainActor struct FormView {
  let widget: Widget
  let problem: Widget = .paragraph().styled("error")
  private let lines: [EditorModel.Field: Widget]
  /// A buffer is no widget, but is kept and listened to like one.
  private let notes: Widget

  init(_ model: EditorModel, onSubmit: @escaping Action) {
    let list = Widget(gtk_list_box_new()).styled("boxed-list")
    gtk_list_box_set_selection_mode(list.opaque, GTK_SELECTION_NONE)
    var lines: [EditorModel.Field: Widget] = [:]
    for field in EditorModel.Field.allCases where field != .notes {
      let line = Widget(adw_entry_row_new())
      let editable: OpaquePointer = line.opaque
      adw_preferences_row_set_title(line.cast(), field.rawValue)
      line.on("changed") { model[field] = String(cString: gtk_editable_get_text(editable)) }
      line.on("entry-activated", onSubmit)
      if field == .title {
        line.on("map") { gtk_widget_grab_focus(UnsafeMutablePointer(editable)) }
      }
      gtk_list_box_append(list.opaque, line.pointer)
      lines[field] = line
    }
    self.lines = lines

    let area: Widget = .textArea(named: EditorModel.Field.notes.rawValue)
    let buffer: UnsafeMutablePointer<GtkTextBuffer> = gtk_text_view_get_buffer(area.cast())
    notes = Widget(UnsafeMutablePointer(OpaquePointer(buffer)))
    notes.on("end-user-action") { model[.notes] = FormView.text(in: buffer) }
    let heading = Widget.paragraph(EditorModel.Field.notes.rawValue).styled("heading")
    widget = .column(spacing: 12, [list, heading, area, problem]).padded(18).wide(480)
  }

  /// Shows the draft, which takes in what another device writes to a field that is untouched.
  func show(_ model: EditorModel) {
    for (field, line) in lines {
      let shown = String(cString: gtk_editable_get_text(line.opaque))
      if let text = model.text(of: field, unless: shown) {
        gtk_editable_set_text(line.opaque, text)
      }
    }
    if let text = model.text(of: .notes, unless: FormView.text(in: notes.cast())) {
      gtk_text_buffer_set_text(notes.cast(), text, -1)
    }
    problem.setText(model.problem)
  }

  private static func text(in buffer: UnsafeMutablePointer<GtkTextBuffer>) -> String {
    var start = GtkTextIter()
    var end = GtkTextIter()
    gtk_text_buffer_get_bounds(buffer, &start, &end)
    let text: UnsafeMutablePointer<CChar> = gtk_text_buffer_get_text(buffer, &start, &end, 0)
    defer { g_free(text) }
    return String(cString: text)
  }
}
