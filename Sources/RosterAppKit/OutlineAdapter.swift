#if canImport(AppKit) && !targetEnvironment(macCatalyst)
  import AppKit
  import RosterList

  /// Keeps an outline view showing a tree. Rows stay selected and expanded as they move.
  ///
  /// Keep a strong reference to the adapter, because the view does not. AppKit asks the delegate
  /// for cells, so the adapter becomes the delegate if the view has none. If you have your own
  /// delegate, forward `outlineView(_:viewFor:item:)` to the adapter.
  @MainActor
  public final class OutlineAdapter<Element: Identifiable & Sendable>: NSObject,
    NSOutlineViewDataSource, NSOutlineViewDelegate
  {
    private let view: NSOutlineView
    private let configure: @MainActor (NSTableCellView, Element, NSTableColumn) -> Void
    private var updater: OutlineUpdater<Element>

    /// The tree that shows. Setting another reloads the view.
    public var source: OutlineDataSource<Element> {
      didSet {
        updater = OutlineUpdater(view, showing: source)
        view.reloadData()
      }
    }

    /// Shows `source` in the view, and calls `configure` to fill in each cell. A column uses the
    /// cell that is registered under its identifier, or else a plain label.
    public init(
      _ view: NSOutlineView, showing source: OutlineDataSource<Element>,
      configure: @escaping @MainActor (NSTableCellView, Element, NSTableColumn) -> Void
    ) {
      self.view = view
      self.source = source
      self.configure = configure
      self.updater = OutlineUpdater(view, showing: source)
      super.init()
      view.dataSource = self
      if view.delegate == nil { view.delegate = self }
      view.reloadData()
    }

    /// The element behind one of the view's items; nil for a blank row.
    public func element(for item: Any?) -> Element? {
      guard let row: (element: Element, isBlank: Bool) = (item as? OutlineItem<Element>)?.row else {
        return nil
      }
      return row.isBlank ? nil : row.element
    }

    /// The elements of the selected rows, leaving out rows that could not be read.
    public var selection: [Element] {
      view.selectedRowIndexes.compactMap { element(for: view.item(atRow: $0)) }
    }

    /// For the outline view to call.
    public func outlineView(_ outlineView: NSOutlineView, numberOfChildrenOfItem item: Any?) -> Int
    {
      (item as? OutlineItem<Element> ?? updater.root).countChildren()
    }

    /// For the outline view to call.
    public func outlineView(_ outlineView: NSOutlineView, child index: Int, ofItem item: Any?)
      -> Any
    {
      let parent = item as? OutlineItem<Element> ?? updater.root
      guard let id: Element.ID = parent.rows.id(at: index),
        let child: OutlineItem<Element> = parent.child(withID: id)
      else { return NSObject() }
      return child
    }

    /// For the outline view to call.
    public func outlineView(_ outlineView: NSOutlineView, isItemExpandable item: Any) -> Bool {
      (item as? OutlineItem<Element>)?.isExpandable ?? false
    }

    /// For the outline view, or your own delegate, to call.
    public func outlineView(
      _ outlineView: NSOutlineView, viewFor tableColumn: NSTableColumn?, item: Any
    ) -> NSView? {
      guard let tableColumn, let element = (item as? OutlineItem<Element>)?.row?.element else {
        return nil
      }
      let cell: NSTableCellView = outlineView.makeCell(tableColumn.identifier)
      configure(cell, element, tableColumn)
      return cell
    }
  }
#endif
