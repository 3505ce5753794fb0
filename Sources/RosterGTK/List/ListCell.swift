#if GTK
  import RosterList

  /// The content of a `GtkListItem`. It shows either a row or a section's header, because GTK 4.8
  /// has no sections of its own.
  @MainActor final class ListCell<Element: Identifiable & Sendable> {
    private let item: OpaquePointer
    private let row: any GTKRow<Element>
    private let header: Widget = .init(gtk_label_new(""))
    /// Stands for a header that has no text.
    private let separator: Widget = .init(gtk_separator_new(GTK_ORIENTATION_HORIZONTAL))
    private let box: Widget = .init(gtk_box_new(GTK_ORIENTATION_VERTICAL, 0))
    /// Whether the cell still has to be filled in for its current position.
    var isStale: Bool = true

    init(in item: OpaquePointer, row: any GTKRow<Element>) {
      // Reading this global installs the CSS.
      _ = hasCellStyles
      self.item = item
      self.row = row
      gtk_label_set_xalign(header.opaque, 0)
      gtk_label_set_ellipsize(header.opaque, PANGO_ELLIPSIZE_END)
      gtk_widget_add_css_class(header.pointer, "heading")
      gtk_widget_add_css_class(header.pointer, "accent")
      gtk_widget_set_margin_top(header.pointer, 14)
      gtk_widget_set_margin_bottom(header.pointer, 4)
      gtk_box_append(box.cast(), header.pointer)
      gtk_box_append(box.cast(), separator.pointer)
      gtk_box_append(box.cast(), row.widget.pointer)
      gtk_list_item_set_child(item, box.pointer)
    }

    /// The cell's position in the list, which is out of range while the cell is not in use.
    var position: Int { Int(gtk_list_item_get_position(item)) }

    func refresh(from list: FlatList<Element>, headerTitle: (ListSection<Element>) -> String) {
      guard list.indices.contains(position) else { return }
      isStale = false
      let shown: Widget
      switch list[position] {
      case .header(let section):
        let title: String = headerTitle(list.snapshot.sections[section])
        gtk_label_set_text(header.opaque, title)
        shown = title.isEmpty ? separator : header
      case .row(let path):
        row.show(list.snapshot[path])
        shown = row.widget
      }
      for part in [header, separator, row.widget] {
        gtk_widget_set_visible(part.pointer, part === shown ? 1 : 0)
      }
      if let frame = gtk_widget_get_parent(box.pointer) {
        let setClass = shown === separator ? gtk_widget_add_css_class : gtk_widget_remove_css_class
        setClass(frame, "section-break")
      }
      let isRow: gboolean = shown === header || shown === separator ? 0 : 1
      gtk_list_item_set_selectable(item, isRow)
      gtk_list_item_set_activatable(item, isRow)
    }

    /// GTK's own widget around the content, which draws the selection.
    var frame: UnsafeMutablePointer<GtkWidget> { gtk_widget_get_parent(box.pointer) }

    func focus() { gtk_widget_grab_focus(frame) }

    /// The cell's vertical range, measured from the top of `view`. Nil if the cell is not drawn.
    func extent(in view: Widget) -> Range<Double>? {
      var bounds = graphene_rect_t()
      guard gtk_widget_get_mapped(box.pointer) != 0,
        gtk_widget_compute_bounds(box.pointer, view.pointer, &bounds) != 0, bounds.size.height > 0
      else { return nil }
      return Double(bounds.origin.y)..<Double(bounds.origin.y + bounds.size.height)
    }
  }

  /// Installs the CSS for a separator, which a theme would give a row's height, and for the line
  /// that shows where a dragged row would land. Swift runs a global's initializer once, when it is
  /// first read.
  @MainActor private let hasCellStyles: Bool = {
    let provider: UnsafeMutablePointer<GtkCssProvider> = gtk_css_provider_new()
    gtk_css_provider_load_from_data(
      provider,
      """
      row.section-break { min-height: 0; padding-top: 3px; padding-bottom: 3px; }
      row.drop-above { box-shadow: inset 0 2px @accent_color; }
      row.drop-below { box-shadow: inset 0 -2px @accent_color; }
      """, -1)
    gtk_style_context_add_provider_for_display(
      gdk_display_get_default(), OpaquePointer(provider),
      guint(GTK_STYLE_PROVIDER_PRIORITY_APPLICATION))
    return true
  }()
#endif
