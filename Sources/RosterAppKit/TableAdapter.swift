#if canImport(AppKit) && !targetEnvironment(macCatalyst)
  import AppKit
  import RosterList

  /// Keeps a table view showing a data source, with a group row for each section's header.
  ///
  /// Hold on to it, as the view does not. AppKit asks the delegate for cells, so the adapter becomes
  /// the delegate of a view that has none. A delegate of your own forwards those calls to it.
  @MainActor
  public final class TableAdapter<Element: Identifiable & Sendable>: NSObject,
    NSTableViewDataSource, NSTableViewDelegate
  {
    /// Fills a group row, and again when the section's rows change. Default: with its title.
    public var configureHeader: @MainActor (NSTableCellView, ListSection<Element>) -> Void = {
      $0.textField?.stringValue = $1.title
    }
    {
      didSet { reload {} }
    }
    /// Turns on swipe to delete. Delete the element from its source, and the row follows.
    public var onDelete: (@MainActor (Element) -> Void)?
    /// The title of the button that a swipe shows.
    public var deleteTitle: String = "Delete"

    private let view: NSTableView
    private let presenter: ListPresenter<Element>
    private let configure: @MainActor (NSTableCellView, Element, NSTableColumn) -> Void

    /// Binds the view. A column's cell is the one registered under its identifier, or else a label.
    public init(
      _ view: NSTableView, showing source: some DataSource<Element>,
      configure: @escaping @MainActor (NSTableCellView, Element, NSTableColumn) -> Void
    ) {
      self.view = view
      self.presenter = ListPresenter(source)
      self.configure = configure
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
    public var rows: FlatList<Element> { FlatList(presenter.snapshot) }

    /// The elements of the selected rows, blank ones aside.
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
        let identifier = NSUserInterfaceItemIdentifier("Roster.Header")
        let cell: NSTableCellView = tableView.makeCell(identifier)
        configureHeader(cell, rows.snapshot.sections[section])
        return cell
      case .row(let indexPath):
        guard let tableColumn else { return nil }
        let cell: NSTableCellView = tableView.makeCell(tableColumn.identifier)
        configure(cell, rows.snapshot[indexPath], tableColumn)
        return cell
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

    private func positions(of oldRows: IndexSet, in old: FlatList<Element>) -> IndexSet {
      IndexSet(oldRows.compactMap(old.id(at:)).compactMap(rows.position(ofID:)))
    }
  }
#endif
