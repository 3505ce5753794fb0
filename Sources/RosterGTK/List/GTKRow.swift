#if GTK
  /// The widgets of one row of a `GTKList`, which reuses them as the user scrolls.
  @MainActor public protocol GTKRow<Element> {
    /// What the row shows.
    associatedtype Element

    /// The whole row.
    var widget: Widget { get }
    /// Shows an element in the row's widgets.
    func show(_ element: Element)
  }
#endif
