import ReadingListCore
import RosterGTK

@MainActor struct DetailView {
  let widget: Widget = Widget(gtk_scrolled_window_new())
  private let folder: Widget = .line().styled("heading", "accent")
  private let title: Widget = .paragraph().styled("title-1")
  private let address: Widget = .paragraph().styled("dim-label")
  private let notes: Widget = .paragraph().styled("body")
  private let problem: Widget = .paragraph().styled("error")
  private let read: Widget
  private let toggle: Widget
  private let queue: Widget

  init(
    below banner: Widget, picture: Widget, onRead: @escaping Action, onToggleRead: @escaping Action,
    onToggleQueued: @escaping Action
  ) {
    read = .button("Read", onRead).styled("pill", "suggested-action")
    toggle = .button("", onToggleRead).styled("pill")
    queue = .button("", onToggleQueued).styled("pill")
    let heading = Widget.column(spacing: 6, [folder, title, address])
    let page = Widget.column(
      spacing: 24,
      [banner, heading, notes, .row(spacing: 12, [read, toggle, queue]), picture, problem])
    let clamp = Widget(adw_clamp_new())
    adw_clamp_set_child(clamp.opaque, page.padded(24, vertically: 36).pointer)
    gtk_scrolled_window_set_child(widget.opaque, clamp.pointer)
    gtk_scrolled_window_set_policy(widget.opaque, GTK_POLICY_NEVER, GTK_POLICY_AUTOMATIC)
  }

  func show(_ entry: Entry, problem cause: String?) {
    folder.setText(entry.folder.id)
    title.setText(entry.title)
    address.setText(entry.address)
    notes.setText(entry.notes)
    problem.setText(cause)
    read.setEnabled(!entry.address.isEmpty)
    gtk_button_set_label(toggle.cast(), entry.isRead ? "Mark as Unread" : "Mark as Read")
    gtk_button_set_label(queue.cast(), entry.place == nil ? "Add to Queue" : "Remove from Queue")
  }
}
