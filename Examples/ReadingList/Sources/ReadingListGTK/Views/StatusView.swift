import ReadingListCore
import RosterGTK

/// Shows some content, or a status in its place.
@MainActor struct StatusView {
  let widget: Widget = Widget(gtk_stack_new())
  private let content: Widget
  private let page: Widget = Widget(adw_status_page_new())
  private let spinner: Widget = Widget(gtk_spinner_new())
  private let progress: Widget = Widget(gtk_progress_bar_new()).wide(280)

  init(over content: Widget = .column([])) {
    self.content = content
    let activity = Widget.column([spinner, progress])
    gtk_widget_set_halign(activity.pointer, GTK_ALIGN_CENTER)
    gtk_widget_set_size_request(spinner.pointer, 32, 32)
    adw_status_page_set_child(page.opaque, activity.pointer)
    gtk_stack_add_child(widget.opaque, content.pointer)
    gtk_stack_add_child(widget.opaque, page.pointer)
    gtk_widget_set_vexpand(widget.pointer, 1)
  }

  func show(_ status: Status?) {
    gtk_stack_set_visible_child(widget.opaque, (status == nil ? content : page).pointer)
    let isWaiting = status?.kind == .loading(nil)
    spinner.setVisible(isWaiting)
    gtk_spinner_set_spinning(spinner.opaque, isWaiting ? 1 : 0)
    progress.setVisible(false)
    if case .loading(let fraction?) = status?.kind {
      progress.setVisible(true)
      gtk_progress_bar_set_fraction(progress.opaque, fraction)
    }
    adw_status_page_set_icon_name(page.opaque, status.flatMap { Self.icon(for: $0.kind) })
    adw_status_page_set_title(page.opaque, status?.title ?? "")
    adw_status_page_set_description(page.opaque, status?.detail.escapedForMarkup)
  }

  private static func icon(for kind: Status.Kind) -> String? {
    switch kind {
    case .loading: nil
    case .empty: "user-bookmarks-symbolic"
    case .noResults: "system-search-symbolic"
    case .refused: "changes-prevent-symbolic"
    case .failed: "dialog-warning-symbolic"
    }
  }
}
