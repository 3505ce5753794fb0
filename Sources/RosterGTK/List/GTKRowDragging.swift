#if GTK
  import RosterList

  /// Lets the user move a list's rows, with the pointer or with keys.
  @MainActor final class GTKRowDragging<Element: Identifiable & Sendable> {
    /// A drag scrolls the list when it comes within this many pixels of the top or the bottom.
    private static var margin: Double { 24 }

    private unowned let list: GTKList<Element>
    /// The row that is being dragged. It is kept by id, since the list may change during a drag.
    private var dragged: Element.ID?
    /// The cell that has the line showing where the row would land, and the line's CSS class.
    private var marked: (cell: Widget, style: String)?

    init(in list: GTKList<Element>) {
      self.list = list
      let source: OpaquePointer = gtk_drag_source_new()
      gtk_drag_source_set_actions(source, GDK_ACTION_MOVE)
      gtk_event_controller_set_propagation_phase(source, GTK_PHASE_CAPTURE)
      connect(source, "prepare") { [weak self] in
        guard self?.lift(at: $0.double(2), with: source) == true else { return }
        g_value_take_object($0.answer, Self.content())
      }
      // Give the drag icon a background, since a row has none of its own.
      connect(source, "drag-begin") {
        gtk_widget_add_css_class(gtk_drag_icon_get_for_drag($0.pointer(1)), "background")
      }
      connect(source, "drag-end") { [weak self] _ in self?.dragged = nil }
      let target: OpaquePointer = gtk_drop_target_new(g_object_get_type(), GDK_ACTION_MOVE)
      connect(target, "motion") { [weak self] in
        g_value_set_flags(
          $0.answer, self?.hover(at: $0.double(2)) == true ? GDK_ACTION_MOVE.rawValue : 0)
      }
      connect(target, "leave") { [weak self] _ in self?.unmark() }
      connect(target, "drop") { [weak self] in
        if self?.drop(at: $0.double(3)) == true { $0.markHandled() }
      }
      gtk_widget_add_controller(list.listView.pointer, source)
      gtk_widget_add_controller(list.listView.pointer, target)
      // A row lands above the entry at the given distance, so one step down is a distance of 2.
      list.listView.handleKey("<Alt>Up") { [weak self] in self?.moveSelection(by: -1) ?? false }
      list.listView.handleKey("<Alt>Down") { [weak self] in self?.moveSelection(by: 2) ?? false }
    }

    /// The data that a drag carries: an empty object, so that no other program can accept the drop.
    private static func content() -> UnsafeMutablePointer<GdkContentProvider> {
      var value = GValue()
      g_value_init(&value, g_object_get_type())
      g_value_take_object(&value, g_object_new_with_properties(g_object_get_type(), 0, nil, nil))
      defer { g_value_unset(&value) }
      return gdk_content_provider_new_for_value(&value)
    }

    /// Starts to drag the row at `y`, with its picture as the icon. Returns false if there is no
    /// row to drag.
    private func lift(at y: Double, with source: OpaquePointer) -> Bool {
      guard list.onMove != nil, let (cell, extent) = cell(nearest: y), y < extent.upperBound + 8,
        let element: Element = list.shown.element(at: cell.position)
      else { return false }
      dragged = element.id
      let live: OpaquePointer = gtk_widget_paintable_new(cell.frame)
      let picture: OpaquePointer = gdk_paintable_get_current_image(live)
      gtk_drag_source_set_icon(source, picture, 24, Int32(y - extent.lowerBound))
      for object in [live, picture] { g_object_unref(UnsafeMutableRawPointer(object)) }
      return true
    }

    /// Marks where the row would land, and scrolls near an edge. Returns whether a drop is
    /// possible.
    private func hover(at y: Double) -> Bool {
      unmark()
      guard dragged != nil, let (cell, isBelow) = place(at: y) else { return false }
      let mark: (cell: Widget, style: String) = (
        Widget(cell.frame), isBelow ? "drop-below" : "drop-above"
      )
      gtk_widget_add_css_class(mark.cell.pointer, mark.style)
      marked = mark
      let bottom: Double = gtk_adjustment_get_page_size(list.adjustment) - Self.margin
      let excess: Double = y - min(max(y, Self.margin), bottom)
      if excess != 0 {
        gtk_adjustment_set_value(
          list.adjustment, gtk_adjustment_get_value(list.adjustment) + excess)
      }
      return true
    }

    private func unmark() {
      if let marked { gtk_widget_remove_css_class(marked.cell.pointer, marked.style) }
      marked = nil
    }

    private func drop(at y: Double) -> Bool {
      unmark()
      guard let dragged, let (cell, isBelow) = place(at: y) else { return false }
      list.move(dragged, above: cell.position + (isBelow ? 1 : 0))
      return true
    }

    private func moveSelection(by distance: Int) -> Bool {
      guard list.onMove != nil, let element: Element = list.selection else { return false }
      list.move(element.id, above: list.selectedPosition + distance)
      return true
    }

    /// The cell nearest to `y`, and whether `y` is below its middle.
    private func place(at y: Double) -> (ListCell<Element>, isBelow: Bool)? {
      cell(nearest: y).map { ($0, y > ($1.lowerBound + $1.upperBound) / 2) }
    }

    private func cell(nearest y: Double) -> (ListCell<Element>, extent: Range<Double>)? {
      func distance(to extent: Range<Double>) -> Double {
        max(extent.lowerBound - y, y - extent.upperBound)
      }
      return list.cells.values.compactMap { cell in
        cell.extent(in: list.listView).map { (cell, $0) }
      }
      .min { distance(to: $0.1) < distance(to: $1.1) }
    }
  }
#endif
