#if canImport(UIKit) && !os(watchOS)
  import RosterList
  import UIKit

  /// Keeps a table view showing a data source. Keep a strong reference to the adapter, because the
  /// view does not.
  ///
  /// The adapter becomes the view's data source. If you set `onMove`, it also sets the drag
  /// delegate. You still provide the view's delegate.
  @MainActor
  public final class TableAdapter<Element: Identifiable & Sendable>: NSObject, UITableViewDataSource
  {
    /// The text of a section's header, asked for again when its rows change. Default: its title.
    public var headerTitle: @MainActor (ListSection<Element>) -> String = { $0.title } {
      didSet { view.reloadData() }
    }
    /// The text of a section's footer, asked for again when its rows change. Default: none.
    public var footerTitle: @MainActor (ListSection<Element>) -> String = { _ in "" } {
      didSet { view.reloadData() }
    }

    /// Refreshes a footer view that your delegate made, when the section's rows change.
    public var refreshFooter:
      (@MainActor (UITableViewHeaderFooterView, ListSection<Element>) -> Void)?

    /// Refreshes a header view that your delegate made, when the section's rows change.
    public var refreshHeader:
      (@MainActor (UITableViewHeaderFooterView, ListSection<Element>) -> Void)?
    /// Whether the index bar shows.
    public var showsIndexBar: Bool = false {
      didSet { view.reloadSectionIndexTitles() }
    }
    /// Turns on swipe to delete. Delete the element from its source, and the row follows.
    public var onDelete: (@MainActor (Element) -> Void)?
    /// Decides which rows can be swiped, for `onDelete` and for your delegate's own actions. By
    /// default every row can if `onDelete` is set, and otherwise none. If you set this, it also
    /// decides which rows get a handle in editing mode.
    public var canEdit: (@MainActor (Element) -> Bool)?

    /// Set this to let the user drag rows, as in `adapter.onMove = list.move`. The row stays where
    /// it was dropped, and goes back if the closure throws.
    ///
    /// In editing mode the rows show handles. UIKit then shows a delete button too, unless your
    /// delegate returns `.none` from `tableView(_:editingStyleForRowAt:)`.
    public var onMove: RowMover<Element>? {
      get { presenter.onMove }
      set {
        presenter.onMove = newValue
        view.dragDelegate = dragging
        view.dragInteractionEnabled = newValue != nil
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

    private let view: UITableView
    private let presenter: ListPresenter<Element>
    private let provider: @MainActor (UITableView, IndexPath, Element) -> UITableViewCell
    /// Whether an updated row can keep its cell. With several kinds of cell, it may need another.
    private var hasOneKindOfCell: Bool = false
    private lazy var dragging: UIKitRowDragging = .init(presenter)

    /// Shows `source` in the view, and calls `configure` to fill in each cell.
    ///
    /// Store the adapter in a property, as `rows` is here. Pass `reuseIdentifier` if the cell comes
    /// from a storyboard or a registered nib.
    ///
    /// ```swift
    /// rows = TableAdapter(tableView, showing: recipes) { cell, recipe in
    ///   var content = cell.defaultContentConfiguration()
    ///   content.text = recipe.name
    ///   cell.contentConfiguration = content
    /// }
    /// ```
    public convenience init<Cell: UITableViewCell>(
      _ view: UITableView, showing source: some DataSource<Element>, reuseIdentifier: String? = nil,
      configure: @escaping @MainActor (Cell, Element) -> Void
    ) {
      let identifier: String = reuseIdentifier ?? String(reflecting: Cell.self)
      if reuseIdentifier == nil { view.register(Cell.self, forCellReuseIdentifier: identifier) }
      self.init(view, showing: source) { view, indexPath, element in
        configured(
          view.dequeueReusableCell(withIdentifier: identifier, for: indexPath), element,
          with: configure)
      }
      hasOneKindOfCell = true
    }

    /// Shows `source` in the view, with several kinds of cell. `cellProvider` dequeues a cell and
    /// fills it in.
    public init(
      _ view: UITableView, showing source: some DataSource<Element>,
      cellProvider: @escaping @MainActor (UITableView, IndexPath, Element) -> UITableViewCell
    ) {
      self.view = view
      self.presenter = ListPresenter(source)
      self.provider = cellProvider
      super.init()
      presenter.display = self
      view.dataSource = self
      view.reloadData()
    }

    /// The list that shows. Setting another reloads the view.
    public var source: any DataSource<Element> {
      get { presenter.source }
      set { presenter.source = newValue }
    }

    /// What the view shows now, which your delegate's index paths refer to.
    public var snapshot: ListSnapshot<Element> { presenter.snapshot }

    /// The element that a row shows; nil for a blank row or one out of range.
    public func element(at indexPath: IndexPath) -> Element? { snapshot.element(at: indexPath) }

    // The data source methods must stay in the class's body. A generic class cannot expose methods
    // in an extension to Objective-C.

    /// For the table view to call.
    public func numberOfSections(in tableView: UITableView) -> Int { snapshot.sections.count }

    /// For the table view to call.
    public func tableView(_ tableView: UITableView, numberOfRowsInSection section: Int) -> Int {
      snapshot.sections[section].count
    }

    /// For the table view to call.
    public func tableView(_ tableView: UITableView, cellForRowAt indexPath: IndexPath)
      -> UITableViewCell
    {
      provider(tableView, indexPath, snapshot[indexPath])
    }

    /// For the table view to call.
    public func tableView(_ tableView: UITableView, titleForHeaderInSection section: Int) -> String?
    {
      text(headerTitle, forSection: section)
    }

    /// For the table view to call.
    public func tableView(_ tableView: UITableView, titleForFooterInSection section: Int) -> String?
    {
      text(footerTitle, forSection: section)
    }

    /// For the table view to call.
    public func tableView(_ tableView: UITableView, canMoveRowAt indexPath: IndexPath) -> Bool {
      presenter.canMove(indexPath)
    }

    /// For the table view to call.
    public func tableView(
      _ tableView: UITableView, moveRowAt sourceIndexPath: IndexPath,
      to destinationIndexPath: IndexPath
    ) {
      presenter.viewDidMove(from: sourceIndexPath, to: destinationIndexPath)
    }

    /// For the table view to call.
    public func sectionIndexTitles(for tableView: UITableView) -> [String]? {
      showsIndexBar ? snapshot.indexTitles.map { $0.title } : nil
    }

    /// For the table view to call.
    public func tableView(
      _ tableView: UITableView, sectionForSectionIndexTitle title: String, at index: Int
    ) -> Int {
      presenter.section(forIndexTitle: title)
    }

    /// For the table view to call.
    public func tableView(_ tableView: UITableView, canEditRowAt indexPath: IndexPath) -> Bool {
      guard let element = element(at: indexPath) else { return false }
      // Only an editable row gets a handle. Outside editing mode, it would get a swipe instead.
      let needsHandle: Bool = tableView.isEditing && presenter.canMove(indexPath)
      return canEdit?(element) ?? (onDelete != nil || needsHandle)
    }

    /// For the table view to call.
    public func tableView(
      _ tableView: UITableView, commit editingStyle: UITableViewCell.EditingStyle,
      forRowAt indexPath: IndexPath
    ) {
      if editingStyle == .delete, let element = element(at: indexPath) { onDelete?(element) }
    }

    private func text(_ title: @MainActor (ListSection<Element>) -> String, forSection section: Int)
      -> String?
    {
      guard snapshot.sections.indices.contains(section) else { return nil }
      let text: String = title(snapshot.sections[section])
      return text.isEmpty ? nil : text
    }
  }

  extension TableAdapter: ListDisplay {
    package func canAnimate(_ changes: ListChanges) -> Bool {
      view.window != nil
        && presenter.matches(sections: view.numberOfSections) { view.numberOfRows(inSection: $0) }
    }

    package func animate(_ changes: ListChanges, swap: @escaping @MainActor () -> Void) {
      view.performBatchUpdates(
        {
          swap()
          self.view.deleteSections(changes.deletedSections, with: .fade)
          self.view.insertSections(changes.insertedSections, with: .fade)
          self.view.deleteRows(at: changes.deletedRows, with: .automatic)
          self.view.insertRows(at: changes.insertedRows, with: .automatic)
          for move in changes.movedRows { self.view.moveRow(at: move.from, to: move.to) }
        }, completion: nil)
      if !changes.updatedRows.isEmpty { refresh(changes.updatedRows) }
      if showsIndexBar, changes.mayChangeIndexTitles { view.reloadSectionIndexTitles() }
      for section in changes.editedSections {
        refresh(view.headerView(forSection: section), section, by: refreshHeader, or: headerTitle)
        refresh(view.footerView(forSection: section), section, by: refreshFooter, or: footerTitle)
      }
    }

    private func refresh(_ rows: [IndexPath]) {
      guard !hasOneKindOfCell else { return view.reconfigureRows(at: rows) }
      // UIKit raises an exception if a reconfigured row gets another kind of cell, so reload the
      // rows. Reloading deselects them, so select them again.
      let selected: [IndexPath] = view.indexPathsForSelectedRows ?? []
      view.reloadRows(at: rows, with: .none)
      for row in selected where rows.contains(row) {
        view.selectRow(at: row, animated: false, scrollPosition: .none)
      }
    }

    private func refresh(
      _ edge: UITableViewHeaderFooterView?, _ section: Int,
      by own: (@MainActor (UITableViewHeaderFooterView, ListSection<Element>) -> Void)?,
      or title: @MainActor (ListSection<Element>) -> String
    ) {
      guard let edge else { return }
      if let own { return own(edge, snapshot.sections[section]) }
      edge.textLabel?.text = text(title, forSection: section)
      edge.setNeedsLayout()
    }

    package var isAtEnd: Bool { view.showsEnd }

    package var visibleRows: [IndexPath] { view.indexPathsForVisibleRows ?? [] }

    package func hold(_ old: IndexPath, at new: IndexPath, during update: () -> Void) {
      view.compensate(
        from: view.rectForRow(at: old).minY, to: { view.rectForRow(at: new).minY }, during: update)
    }

    package func scrollToEnd() {
      guard let last: IndexPath = snapshot.lastRow else { return }
      view.layoutIfNeeded()
      view.scrollToRow(at: last, at: .bottom, animated: false)
      view.scrollPastLastRow()
    }

    package func reload(swap: () -> Void) {
      swap()
      view.reloadData()
    }
  }
#endif
