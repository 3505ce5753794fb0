import ReadingListCore
import RosterGTK

/// One bar of the chart, between its title and its figures.
struct BarRow: GTKRow {
  let widget: Widget
  private let title: Widget = .line().wide(150)
  private let bar: Widget = .init(gtk_level_bar_new())
  private let detail: Widget = .line().styled("dim-label", "numeric").wide(190)

  init() {
    widget = .row(spacing: 12, [title, bar, detail]).padded(0, vertically: 10)
    gtk_widget_set_hexpand(bar.pointer, 1)
    gtk_label_set_xalign(detail.opaque, 1)
    // These would colour a short bar as a warning.
    for level in ["low", "high", "full"] { gtk_level_bar_remove_offset_value(bar.opaque, level) }
  }

  func show(_ value: Bar) {
    title.setText(value.title)
    detail.setText(value.detail)
    gtk_level_bar_set_value(bar.opaque, value.fraction)
  }
}

extension GTKList {
  /// The list's widget, once a single click opens a row.
  func clickable() -> Widget {
    gtk_list_view_set_single_click_activate(listView.styled("navigation-sidebar").opaque, 1)
    gtk_widget_set_vexpand(widget.pointer, 1)
    return widget
  }
}
