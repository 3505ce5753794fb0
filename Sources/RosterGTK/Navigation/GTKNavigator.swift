#if GTK
  import RosterFlow

  /// A stack of screens in an `AdwLeaflet`, with sheets as modal windows.
  ///
  /// It is a screen itself, so it can be a window's content, a pane or a sheet.
  public final class GTKNavigator: GTKScreen, Navigator {
    /// Records which coordinator owns each screen.
    public let ledger: ScreenLedger = .init()
    /// The stack, followed by any screens that the user is leaving and that are still in
    /// transition.
    private var pages: [GTKScreen] = []
    /// The widgets that are in the leaflet, including one that is still sliding away.
    private var children: [Widget] = []
    private var windows: [SheetWindow] = []

    /// Makes an empty navigator. Put its `widget` in a window.
    public init() {
      super.init(bare: Widget(adw_leaflet_new()))
      adw_leaflet_set_can_unfold(widget.opaque, 0)
      adw_leaflet_set_can_navigate_back(widget.opaque, 1)
      for property in ["visible-child", "child-transition-running"] {
        // Settle in a later task, because a swipe changes the visible child before the leaflet
        // reports that a transition is running.
        widget.on("notify::\(property)") { [weak self] in Task { self?.settle() } }
      }
    }

    /// The stack, root first.
    public var stack: [GTKScreen] {
      let visible: UnsafeMutablePointer<GtkWidget>? = adw_leaflet_get_visible_child(widget.opaque)
      guard let top = pages.firstIndex(where: { $0.widget.pointer == visible }) else { return [] }
      return Array(pages[...top])
    }

    /// The sheets, lowest first.
    public var sheets: [GTKScreen] { windows.map(\.screen) }

    /// Replaces the stack.
    public func setStack(_ screens: [GTKScreen], animated: Bool) {
      let leaving: GTKScreen? = animated ? stack.last : nil
      pages = screens
      var previous: UnsafeMutablePointer<GtkWidget>?
      for screen in screens {
        let page: UnsafeMutablePointer<GtkWidget> = screen.widget.pointer
        if gtk_widget_get_parent(page) == widget.pointer {
          adw_leaflet_reorder_child_after(widget.opaque, page, previous)
        } else {
          adw_leaflet_insert_child_after(widget.opaque, page, previous)
        }
        screen.navigator = self
        gtk_widget_set_visible(screen.backButton.pointer, previous == nil ? 0 : 1)
        previous = page
      }
      if let previous { adw_leaflet_set_visible_child(widget.opaque, previous) }
      if !animated { skipTransition() }
      removeUnusedPages(sparing: isMoving ? leaving : nil)
    }

    /// Shows a sheet in a modal window, which Escape closes.
    public func present(_ sheet: GTKScreen, animated: Bool) {
      let window = SheetWindow(sheet, over: sheets.last?.widget ?? widget) {
        [weak self, weak sheet] in
        guard let self, let sheet else { return }
        dismiss(sheet, animated: false)
        settle()
      }
      windows.append(window)
    }

    /// Closes a sheet and those above it.
    public func dismiss(_ sheet: GTKScreen, animated: Bool) {
      // Releasing a `SheetWindow` closes it.
      while windows.contains(where: { $0.screen === sheet }) { _ = windows.popLast() }
    }

    func goBack() { adw_leaflet_navigate(widget.opaque, ADW_NAVIGATION_DIRECTION_BACK) }

    private var isMoving: Bool { adw_leaflet_get_child_transition_running(widget.opaque) != 0 }

    /// Ends the animation by hiding the leaflet for a moment, since it has no call to do so.
    private func skipTransition() {
      guard isMoving else { return }
      gtk_widget_unmap(widget.pointer)
      gtk_widget_map(widget.pointer)
    }

    /// Once a transition has ended, forgets the screens that have left, and tells the coordinators.
    private func settle() {
      guard !isMoving else { return }
      pages = stack
      removeUnusedPages(sparing: nil)
      didSettle()
    }

    /// Removes the widgets of screens that have left the stack, except one that is still sliding
    /// away.
    private func removeUnusedPages(sparing leaving: GTKScreen?) {
      var kept: [Widget] = pages.map(\.widget)
      if let leaving, !pages.contains(where: { $0 === leaving }) { kept.append(leaving.widget) }
      for page in children where !kept.contains(where: { $0 === page }) {
        adw_leaflet_remove(widget.opaque, page.pointer)
      }
      children = kept
    }
  }
#endif
