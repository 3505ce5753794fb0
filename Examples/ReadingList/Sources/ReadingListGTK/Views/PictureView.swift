import Foundation
import ReadingListCore
import RosterGTK

/// An entry's picture, and a button that adds or removes it.
@MainActor final class PictureView {
  let widget: Widget
  private let picture: Widget = .init(gtk_picture_new())
  private let problem: Widget = .paragraph().styled("dim-label")
  private let button: Widget = Widget(gtk_button_new()).styled("flat")
  private var tracker: Tracker?

  init(_ model: PictureModel) {
    widget = .column(spacing: 6, [picture, problem, button])
    picture.setName("The entry's picture")
    gtk_widget_set_size_request(picture.pointer, -1, 200)
    gtk_widget_set_halign(button.pointer, GTK_ALIGN_START)
    button.on("clicked") { [weak self] in
      model.hasPicture ? model.remove() : self?.choose(for: model)
    }
    tracker = Tracker { [weak self] in self?.show(model) }
  }

  private func show(_ model: PictureModel) {
    let texture: OpaquePointer? = model.data?.withUnsafeBytes {
      let bytes: OpaquePointer = g_bytes_new($0.baseAddress, gsize($0.count))
      defer { g_bytes_unref(bytes) }
      return gdk_texture_new_from_bytes(bytes, nil)
    }
    defer { if let texture { g_object_unref(UnsafeMutableRawPointer(texture)) } }
    gtk_picture_set_paintable(picture.opaque, texture)
    picture.setVisible(texture != nil)
    let isUnreadable: Bool = model.data != nil && texture == nil
    problem.setText(isUnreadable ? "This file is not a picture." : model.problem)
    gtk_button_set_label(button.cast(), model.hasPicture ? "Remove Picture" : "Add Picture…")
  }

  private func choose(for model: PictureModel) {
    let window = UnsafeMutablePointer<GtkWindow>(gtk_widget_get_root(widget.pointer))
    let chooser: OpaquePointer = gtk_file_chooser_native_new(
      "Add Picture", window, GTK_FILE_CHOOSER_ACTION_OPEN, nil, nil)
    let respond: @convention(c) (OpaquePointer, Int32, UnsafeMutableRawPointer) -> Void = {
      chooser, response, box in
      let model: PictureModel = Unmanaged.fromOpaque(box).takeRetainedValue()
      defer { g_object_unref(UnsafeMutableRawPointer(chooser)) }
      guard response == GTK_RESPONSE_ACCEPT.rawValue, let file = gtk_file_chooser_get_file(chooser)
      else { return }
      let path: String? = g_file_peek_path(file).map { String(cString: $0) }
      g_object_unref(UnsafeMutableRawPointer(file))
      MainActor.assumeIsolated { if let path { model.set(contentsOf: URL(filePath: path)) } }
    }
    g_signal_connect_data(
      UnsafeMutableRawPointer(chooser), "response", unsafeBitCast(respond, to: GCallback.self),
      Unmanaged.passRetained(model).toOpaque(), nil, GConnectFlags(rawValue: 0))
    gtk_native_dialog_set_modal(UnsafeMutablePointer(chooser), 1)
    gtk_native_dialog_show(UnsafeMutablePointer(chooser))
  }
}
