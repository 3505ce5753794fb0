#if GTK
  /// The modal window that holds a sheet. It closes when it is released.
  @MainActor final class SheetWindow {
    let screen: GTKScreen
    private let window: Widget = .init(adw_window_new())
    /// Keeps the window below alive, because GTK still uses its pointer to that window after
    /// destroying it.
    private let parent: Widget?

    /// `onClose` runs when the user asks to close it.
    init(_ screen: GTKScreen, over presenter: Widget, onClose: @escaping @MainActor () -> Void) {
      self.screen = screen
      parent = gtk_widget_get_root(presenter.pointer).map { Widget(UnsafeMutablePointer($0)) }
      gtk_window_set_transient_for(window.cast(), parent?.cast())
      gtk_window_set_destroy_with_parent(window.cast(), 1)
      gtk_window_set_modal(window.cast(), 1)
      adw_window_set_content(window.cast(), screen.widget.pointer)
      window.onKey("Escape", onClose)
      connect(window.opaque, "close-request") { signal in
        signal.markHandled()
        onClose()
      }
      gtk_window_present(window.cast())
    }

    deinit {
      gtk_window_set_transient_for(window.cast(), nil)
      adw_window_set_content(window.cast(), nil)
      gtk_window_destroy(window.cast())
    }
  }
#endif
