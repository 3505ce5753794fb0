#if GTK
  import Foundation
  import RosterList

  /// Shows a data source in a `GtkListView`, reading only the rows near the screen.
  ///
  /// Selection and scroll position follow their rows through edits. Keep the list while it is
  /// shown.
  @MainActor public final class GTKList<Element: Identifiable & Sendable> {
    /// The scrolled window to put on a screen.
    public let widget: Widget = .init(gtk_scrolled_window_new())
    /// The `GtkListView` inside it.
    public let listView: Widget
    /// Called when the user opens a row.
    public var onActivate: @MainActor (Element) -> Void = { _ in }

    /// Called when another row is selected, and with nil when the selected row leaves the list.
    public var onSelect: @MainActor (Element?) -> Void = { _ in }

    /// Set this to let the user drag rows, as in `list.onMove = source.move`. Alt+Up and Alt+Down
    /// move a row too. The row stays where it was dropped, and goes back if the closure throws.
    public var onMove: RowMover<Element>?

    /// The text of a section's header, asked for again when its rows or its total change. Default:
    /// its title.
    public var headerTitle: @MainActor (ListSection<Element>) -> String = { $0.title } {
      didSet { for cell in cells.values { refresh(cell) } }
    }

    /// Whether rows that arrive above stay out of view even when the list is at its top.
    public var holdsScrollPosition: Bool = false

    /// Whether the list stays scrolled to its end when rows arrive, as a chat does. This applies
    /// only while the end is in view. Setting it to true scrolls to the end.
    public var followsEnd: Bool = false {
      didSet { if followsEnd { scrollToEnd() } }
    }

    private let source: Reorderer<Element>
    private var dragging: GTKRowDragging<Element>?
    private let model: PositionModel = .init()
    private let selector: OpaquePointer
    private(set) var shown: FlatList<Element>
    /// The cells that GTK keeps ready, by their `GtkListItem`.
    private(set) var cells: [OpaquePointer: ListCell<Element>] = [:]
    private var observation: ListObservation?
    /// True while a batch is being applied. Positions then match neither the old snapshot nor the
    /// new, so cells are not filled in until the batch ends.
    private var isChanging: Bool = false
    /// The row that was last reported to `onSelect`.
    private var selectedID: Element.ID?
    /// The number of calls to `scrollToEnd()` that are waiting for a layout to scroll again.
    private var pendingScrolls: Int = 0

    /// Binds `source` to a new view, which calls `makeRow` for each row that it keeps ready.
    public init(
      _ source: some DataSource<Element>, makeRow: @escaping @MainActor () -> some GTKRow<Element>
    ) {
      self.source = Reorderer(source)
      shown = FlatList(source.snapshot)
      selector = gtk_single_selection_new(nil)
      gtk_single_selection_set_autoselect(selector, 0)
      // Without this, newer versions of GTK select a neighbour when the selected row is deleted.
      gtk_single_selection_set_can_unselect(selector, 1)
      gtk_single_selection_set_model(selector, model.pointer)
      let factory: OpaquePointer = gtk_signal_list_item_factory_new()
      listView = Widget(gtk_list_view_new(selector, factory))
      gtk_scrolled_window_set_child(widget.opaque, listView.pointer)
      gtk_scrolled_window_set_policy(widget.opaque, GTK_POLICY_NEVER, GTK_POLICY_AUTOMATIC)

      connect(factory, "setup") { [weak self] in
        self?.cells[$0.pointer(1)] = ListCell(in: $0.pointer(1), row: makeRow())
      }
      connect(factory, "bind") { [weak self] in self?.bind($0.pointer(1)) }
      connect(factory, "teardown") { [weak self] in self?.cells[$0.pointer(1)] = nil }
      connect(listView.opaque, "activate") { [weak self] in
        if let element: Element = self?.shown.element(at: $0.unsigned(1)) {
          self?.onActivate(element)
        }
      }
      connect(selector, "selection-changed") { [weak self] _ in self?.reportSelection() }
      model.resize(at: 0, by: shown.count)
      observation = self.source.observe { [weak self] in self?.apply($0) }
      dragging = GTKRowDragging(in: self)
    }

    /// The selected row, if there is one.
    public var selection: Element? { shown.element(at: selectedPosition) }

    /// Selects a row, scrolls to it and gives it the keyboard. Does nothing if there is no such
    /// row.
    public func select(_ indexPath: IndexPath) {
      guard shown.snapshot.element(at: indexPath) != nil else { return }
      let position: Int = shown.position(of: indexPath)
      gtk_single_selection_set_selected(selector, guint(position))
      scroll(to: position)
      cells.values.first { $0.position == position }?.focus()
    }

    var selectedPosition: Int { Int(gtk_single_selection_get_selected(selector)) }

    var adjustment: UnsafeMutablePointer<GtkAdjustment> {
      gtk_scrolled_window_get_vadjustment(widget.opaque)
    }

    /// Moves a row to just above the entry at a position, and selects it there.
    func move(_ id: Element.ID, above position: Int) {
      guard let onMove else { return }
      source.move([id], above: position, in: shown, with: onMove)
      shown.snapshot.indexPath(of: id).map(select)
    }

    private func reportSelection() {
      guard !isChanging, shown.id(at: selectedPosition) != selectedID else { return }
      selectedID = shown.id(at: selectedPosition)
      onSelect(selection)
    }

    private func bind(_ item: OpaquePointer) {
      if isChanging { cells[item]?.isStale = true } else { cells[item].map(refresh) }
    }

    private func refresh(_ cell: ListCell<Element>) {
      cell.refresh(from: shown, headerTitle: headerTitle)
    }

    private func apply(_ changes: ListChanges) {
      let next = FlatList(source.snapshot)
      let selected: Int? = position(of: selectedPosition, in: next)
      let offset: Double = gtk_adjustment_get_value(adjustment)
      let isAtEnd: Bool =
        offset + gtk_adjustment_get_page_size(adjustment) >= gtk_adjustment_get_upper(adjustment)
        - 2
      var refreshed: Set<Int> = []
      isChanging = true
      if changes.isReload {
        reload(to: next)
      } else {
        for step in changes.steps(from: shown, to: next) {
          if case .refresh(let position) = step {
            refreshed.insert(position)
          } else {
            model.apply(step)
          }
        }
      }
      shown = next
      if followsEnd, isAtEnd || pendingScrolls > 0 {
        scrollToEnd()
      } else if offset == 0, !holdsScrollPosition {
        // Stay at the top. GTK would keep the old first row in place, and hide new rows above it.
        scroll(to: 0)
      }
      isChanging = false
      for cell in cells.values
      where changes.isReload || cell.isStale || refreshed.contains(cell.position) {
        refresh(cell)
      }
      // The largest `guint` is GTK's invalid position, which selects nothing.
      gtk_single_selection_set_selected(selector, selected.map(guint.init) ?? .max)
      reportSelection()
    }

    /// Changes the model's length for a reload, and keeps the cells. Rows are added or removed at
    /// the start, so that the top visible row stays in place, and then at the end.
    private func reload(to next: FlatList<Element>) {
      let visible: [Int] = cells.values.filter { $0.extent(in: widget)?.lowerBound ?? -1 >= 0 }.map(
        \.position)
      let top: Int? = visible.filter { shown.id(at: $0) != nil }.min()
      if let top, let newTop: Int = position(of: top, in: next) {
        model.resize(at: 0, by: newTop - top)
      } else {
        scroll(to: 0)
      }
      model.resize(at: min(model.count, next.count), by: next.count - model.count)
    }

    /// Where the row that is now shown at `old` stands in `next`.
    private func position(of old: Int, in next: FlatList<Element>) -> Int? {
      shown.id(at: old).flatMap(next.position(ofID:))
    }

    /// Scrolls to the last row, and again after the next layout. A new row has no height until it
    /// is laid out, so at first GTK believes that a row just below the view is already visible.
    private func scrollToEnd() {
      scroll(to: model.count - 1)
      pendingScrolls += 1
      listView.afterLayout { [weak self] in
        guard let self else { return }
        pendingScrolls -= 1
        scroll(to: model.count - 1)
      }
    }

    private func scroll(to position: Int) {
      guard (0..<model.count).contains(position) else { return }
      // GTK divides by the page size, which is 0 until it has laid out some rows.
      if gtk_adjustment_get_page_size(adjustment) == 0 {
        gtk_adjustment_set_page_size(adjustment, 1)
      }
      gtk_widget_activate_action_variant(
        listView.pointer, "list.scroll-to-item", g_variant_new_uint32(guint(position)))
    }
  }
#endif
