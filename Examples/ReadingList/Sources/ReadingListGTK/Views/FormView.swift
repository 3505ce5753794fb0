import ReadingListCore
import RosterGTK

/// A line for each of the editor's fields.
@MainActor struct FormView {
  let widget: Widget
  let problem: Widget = .paragraph().styled("error")

  init(_ model: EditorModel, onSubmit: @escaping Action) {
    let lines = Widget(gtk_list_box_new()).styled("boxed-list")
    gtk_list_box_set_selection_mode(lines.opaque, GTK_SELECTION_NONE)
    for field in EditorModel.Field.allCases {
      let line = Widget(adw_entry_row_new())
      let editable: OpaquePointer = line.opaque
      adw_preferences_row_set_title(line.cast(), field.rawValue)
      gtk_editable_set_text(editable, model[field])
      line.on("changed") { model[field] = String(cString: gtk_editable_get_text(editable)) }
      line.on("entry-activated", onSubmit)
      if field == .title {
        line.on("map") { gtk_widget_grab_focus(UnsafeMutablePointer(editable)) }
      }
      gtk_list_box_append(lines.opaque, line.pointer)
    }
    widget = .column(spacing: 12, [lines, problem]).padded(18).wide(480)
  }
}
