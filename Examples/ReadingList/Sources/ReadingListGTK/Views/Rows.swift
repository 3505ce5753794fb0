import ReadingListCore
import RosterGTK

/// An entry's title and some of its notes, with what the search has matched in bold.
struct EntryRow: GTKRow {
  let widget: Widget
  private let title: Widget = .line()
  private let notes: Widget = .line().styled("dim-label", "caption")
  private let searchTerm: @MainActor () -> String

  init(searchTerm: @escaping @MainActor () -> String) {
    self.searchTerm = searchTerm
    widget = .column(spacing: 2, [title, notes]).padded(0, vertically: 7)
  }

  func show(_ entry: Entry) {
    title.setText(entry.attributedTitle(matching: searchTerm()))
    // Rows of one height keep the scroll bar steady, so this label stays even when it is empty.
    gtk_label_set_markup(notes.opaque, entry.excerpt(matching: searchTerm()).markup)
  }
}

/// A folder's name, indented, after a button that opens and closes it.
final class FolderRow: GTKRow {
  let widget: Widget
  private let arrow: Widget = Widget(gtk_button_new()).styled("flat", "circular")
  private let name: Widget = .line()
  private let unread: Widget = .line().styled("dim-label", "numeric")
  private let tree: FolderTree
  private var shown: Folder.ID = Folder.all.id

  init(in tree: FolderTree) {
    self.tree = tree
    widget = .row(spacing: 4, [arrow, name, unread])
    gtk_widget_set_size_request(widget.pointer, -1, 36)
    gtk_widget_set_hexpand(name.pointer, 1)
    gtk_label_set_ellipsize(unread.opaque, PANGO_ELLIPSIZE_NONE)
    arrow.on("clicked") { [weak self] in if let self { tree.toggle(shown) } }
  }

  func show(_ folder: Folder) {
    shown = folder.id
    let depth: Int? = tree.depth(of: folder)
    let isOpen: Bool = tree.isOpen(folder)
    arrow.setVisible(depth != nil)
    arrow.setName("\(isOpen ? "Close" : "Open") \(folder.name)")
    gtk_button_set_icon_name(arrow.cast(), isOpen ? "pan-down-symbolic" : "pan-end-symbolic")
    gtk_widget_set_margin_start(widget.pointer, 16 * Int32(min(depth ?? 0, 6)))
    name.setText(folder.name)
    unread.setText(folder.unread > 0 ? folder.unread.formatted() : nil)
    unread.setName("\(folder.unread.formatted()) unread in \(folder.name)")
  }
}
