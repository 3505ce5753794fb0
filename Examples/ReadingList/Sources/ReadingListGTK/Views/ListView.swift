import ReadingListCore
import RosterGTK

/// The folders, beside a search field, the list, and a count.
@MainActor struct ListView {
  let widget: Widget
  let search: Widget = Widget(gtk_search_entry_new())
  private let content: StatusView
  private let footer: Widget = .line().styled("dim-label", "caption").padded(14, vertically: 6)

  init(
    _ list: GTKList<Entry>, folders: GTKList<Folder>, tabs: Widget,
    onSearch: @escaping @MainActor (String) -> Void
  ) {
    content = StatusView(over: list.clickable())
    let entries = Widget.column([
      .row(spacing: 8, [search, tabs]).padded(12, vertically: 8), content.widget,
      Widget(gtk_separator_new(GTK_ORIENTATION_HORIZONTAL)), footer,
    ]).styled("view")
    let divider = Widget(gtk_separator_new(GTK_ORIENTATION_VERTICAL))
    widget = .row([folders.widget.wide(210), divider, entries])
    gtk_widget_set_hexpand(folders.widget.pointer, 0)
    gtk_widget_add_css_class(folders.listView.pointer, "navigation-sidebar")
    let field: OpaquePointer = search.opaque
    search.setPlaceholder("Search titles and notes")
    gtk_widget_set_hexpand(search.pointer, 1)
    search.on("search-changed") { onSearch(String(cString: gtk_editable_get_text(field))) }
    search.on("stop-search") { gtk_editable_set_text(field, "") }
    search.on("activate") { [weak list] in list?.select([0, 0]) }
    search.onKey("Down") { [weak list] in list?.select([0, 0]) }
  }

  func show(_ status: Status?, footer text: String) {
    content.show(status)
    footer.setText(text)
  }
}
