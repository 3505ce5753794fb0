#if canImport(AppKit) && !targetEnvironment(macCatalyst)
  import AppKit
  import RosterList

  /// Keeps a table view showing a data source, with a group row for each section's header.
  ///
  /// Keep a strong reference to the adapter, because the view does not. AppKit asks the delegate
  /// for cells, so the adapter becomes the delegate if the view has none. If you have your own
  /// delegate, forward the `NSTableViewDelegate` methods below to the adapter.
  @MainActor
  public final class TableAdapter<Element: Identifiable & Sendable>: NSObject,
    NSTableViewDataSource, NSTableViewDelegate
  {
    /// Fills in a section's header, and is called again when the section's rows change. By default
    /// it shows the section's title.
    public var configureHeader: @MainActor (NSTableCellView, ListSection<Element>) -> Void = {
      $0.textField?.stringValue = $1.title
    }
    {
      didSet { reload {} }
    }
    /// Set this to give each section a footer, which is a group row. It fills in the footer, and is
    /// called again when the section's rows change. In `rows`, a footer appears as a second
    /// `.header` of its section.
    public var configureFooter: (@MainActor (NSTableCellView, ListSection<Element>) -> Void)? {
      get { footer }
      set { reload { footer = newValue } }
    }

    /// Turns on swipe to delete. Delete the element from its source, and the row follows.
    public var onDelete: (@MainActor (Element) -> Void)?
    /// The title of the button that a swipe shows.
    public var deleteTitle: String = "Delete"

    /// Set this to let the user drag rows, as in `adapter.onMove = list.move`. The row stays where
    /// it was dropped, and goes back if the closure throws.
    public var onMove: RowMover<Element>? {
      get { presenter.onMove }
      set {
        presenter.onMove = newValue
        view.registerForDraggedTypes([Self.rowType])
      }
    }

    /// Whether the rows in view stay put when others arrive or leave above them.
    public var holdsScrollPosition: Bool {
      get { presenter.holdsScrollPosition }
      set { presenter.holdsScrollPosition = newValue }
    }

    /// Whether the list stays scrolled to its end when rows arrive, as a chat does. This applies
    /// only while the end is in view. Setting it to true scrolls to the end.
    public var followsEnd: Bool {
      get { presenter.followsEnd }
      set { presenter.followsEnd = newValue }
    }

    private static var rowType: NSPasteboard.PasteboardType { .init("org.roster.row") }

    private let view: NSTableView
    private let presenter: ListPresenter<Element>
    private let provider: @MainActor (Element, NSTableColumn) -> NSView?
    private var footer: (@MainActor (NSTableCellView, ListSection<Element>) -> Void)?
    /// The rows that are being dragged. They are kept by id, since the list may change during a
    /// drag.
    private var dragged: [Element.ID] = []

    /// Shows `source` in the view, and calls `configure` to fill in each cell. A column uses the
    /// cell that is registered under its identifier, or else a plain label.
    public convenience init(
      _ view: NSTableView, showing source: some DataSource<Element>,
      configure: @escaping @MainActor (NSTableCellView, Element, NSTableColumn) -> Void
    ) {
      self.init(view, showing: source) { element, column in
        let cell: NSTableCellView = view.makeCell(column.identifier)
        configure(cell, element, column)
        return cell
      }
    }

    /// Shows `source` in the view, with several kinds of cell. `cellProvider` makes a cell and
    /// fills it in.
    public init(
      _ view: NSTableView, showing source: some DataSource<Element>,
      cellProvider: @escaping @MainActor (Element, NSTableColumn) -> NSView?
    ) {
      self.view = view
      self.presenter = ListPresenter(source)
      self.provider = cellProvider
      super.init()
      presenter.display = self
      view.dataSource = self
      if view.delegate == nil { view.delegate = self }
      view.reloadData()
    }

    /// The list that shows. Setting another reloads the view.
    public var source: any DataSource<Element> {
      get { presenter.source }
      set { presenter.source = newValue }
    }

    /// What the view shows now, by row number.
    public var rows: FlatList<Element> {
      FlatList(presenter.snapshot, hasHeaders: true, hasFooters: footer != nil)
    }

    /// The elements of the selected rows, leaving out rows that could not be read.
    public var selection: [Element] { view.selectedRowIndexes.compactMap(rows.element(at:)) }

    /// For the table view to call.
    public func numberOfRows(in tableView: NSTableView) -> Int { rows.count }

    /// For the table view, or your own delegate, to call.
    public func tableView(_ tableView: NSTableView, viewFor tableColumn: NSTableColumn?, row: Int)
      -> NSView?
    {
      guard rows.indices.contains(row) else { return nil }
      switch rows[row] {
      case .header(let section):
        let isFooter: Bool = rows.footer(ofSection: section) == row
        let identifier = NSUserInterfaceItemIdentifier(isFooter ? "Roster.Footer" : "Roster.Header")
        let cell: NSTableCellView = tableView.makeCell(identifier)
        (isFooter ? footer : configureHeader)?(cell, rows.snapshot.sections[section])
        return cell
      case .row(let indexPath):
        return tableColumn.flatMap { provider(rows.snapshot[indexPath], $0) }
      }
    }

    /// For the table view, or your own delegate, to call.
    public func tableView(_ tableView: NSTableView, isGroupRow row: Int) -> Bool {
      rows.id(at: row) == nil
    }

    /// For the table view, or your own delegate, to call.
    public func tableView(_ tableView: NSTableView, shouldSelectRow row: Int) -> Bool {
      rows.id(at: row) != nil
    }

    /// For the table view, or your own delegate, to call.
    public func tableView(
      _ tableView: NSTableView, rowActionsForRow row: Int, edge: NSTableView.RowActionEdge
    ) -> [NSTableViewRowAction] {
      guard edge == .trailing, let onDelete, let element: Element = rows.element(at: row) else {
        return []
      }
      return [
        NSTableViewRowAction(style: .destructive, title: deleteTitle) { _, _ in onDelete(element) }
      ]
    }

    /// For the table view to call.
    public func tableView(_ tableView: NSTableView, pasteboardWriterForRow row: Int) -> (
      any NSPasteboardWriting
    )? {
      guard rows.indexPath(at: row).map(presenter.canMove) == true else { return nil }
      let item = NSPasteboardItem()
      item.setString("", forType: Self.rowType)
      return item
    }

    /// For the table view to call.
    public func tableView(
      _ tableView: NSTableView, draggingSession session: NSDraggingSession,
      willBeginAt screenPoint: NSPoint,
      forRowIndexes rowIndexes: IndexSet
    ) {
      dragged = rowIndexes.compactMap(rows.element(at:)).map(\.id)
    }

    /// For the table view to call.
    public func tableView(
      _ tableView: NSTableView, validateDrop info: any NSDraggingInfo, proposedRow row: Int,
      proposedDropOperation dropOperation: NSTableView.DropOperation
    ) -> NSDragOperation {
      guard info.draggingSource as? NSTableView === view else { return [] }
      view.setDropRow(row < 0 ? rows.count : row, dropOperation: .above)
      return .move
    }

    /// For the table view to call. Several rows land one after another.
    public func tableView(
      _ tableView: NSTableView, acceptDrop info: any NSDraggingInfo, row: Int,
      dropOperation: NSTableView.DropOperation
    ) -> Bool {
      presenter.move(dragged, above: row, in: rows)
      return !dragged.isEmpty
    }
  }

  extension TableAdapter: ListDisplay {
    package func canAnimate(_ changes: ListChanges) -> Bool {
      view.window != nil && view.numberOfRows == rows.count
    }

    package func animate(_ changes: ListChanges, swap: @escaping @MainActor () -> Void) {
      let old: FlatList<Element> = rows
      let selected: IndexSet = view.selectedRowIndexes
      var removed: IndexSet = []
      var refreshed: IndexSet = []
      view.beginUpdates()
      swap()
      for step in changes.steps(from: old, to: rows) {
        switch step {
        case .remove(let range):
          removed.insert(integersIn: range)
          view.removeRows(at: IndexSet(integersIn: range), withAnimation: .effectFade)
        case .move(let from, let to): view.moveRow(at: from, to: to)
        case .insert(let range):
          view.insertRows(at: IndexSet(integersIn: range), withAnimation: .effectFade)
        case .refresh(let row): refreshed.insert(row)
        }
      }
      view.endUpdates()
      view.reloadData(
        forRowIndexes: refreshed, columnIndexes: IndexSet(integersIn: 0..<view.numberOfColumns))
      // A row that moves into a new section, or out of a deleted one, is removed and inserted. The
      // view drops its selection then, so select it again.
      let returned: IndexSet = positions(of: selected.intersection(removed), in: old)
      if !returned.isEmpty { view.selectRowIndexes(returned, byExtendingSelection: true) }
    }

    package func reload(swap: () -> Void) {
      let old: FlatList<Element> = rows
      let selected: IndexSet = view.selectedRowIndexes
      swap()
      view.reloadData()
      view.selectRowIndexes(positions(of: selected, in: old), byExtendingSelection: false)
    }

    package var isAtEnd: Bool {
      rows.isEmpty || view.visibleRect.maxY >= view.rect(ofRow: rows.count - 1).maxY - 2
    }

    package var visibleRows: [IndexPath] {
      Range(view.rows(in: view.visibleRect))?.compactMap(rows.indexPath(at:)) ?? []
    }

    package func hold(_ old: IndexPath, at new: IndexPath, during update: () -> Void) {
      let onScreen: CGFloat = view.rect(ofRow: rows.position(of: old)).minY - view.visibleRect.minY
      NSAnimationContext.runAnimationGroup { context in
        context.duration = 0
        update()
      }
      view.scroll(
        NSPoint(
          x: view.visibleRect.minX, y: view.rect(ofRow: rows.position(of: new)).minY - onScreen))
    }

    package func scrollToEnd() { if !rows.isEmpty { view.scrollRowToVisible(rows.count - 1) } }

    /// The current row numbers of those rows of `old` that are still in the list.
    private func positions(of oldRows: IndexSet, in old: FlatList<Element>) -> IndexSet {
      IndexSet(oldRows.compactMap(old.id(at:)).compactMap(rows.position(ofID:)))
    }
  }
#endif
