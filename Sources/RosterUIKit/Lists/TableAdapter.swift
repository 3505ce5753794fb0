#if canImport(UIKit) && !os(watchOS)
  import RosterList
  import UIKit

  /// Keeps a table view showing a data source. Hold on to it, as the view does not.
  ///
  /// It is the view's data source only: the delegate stays yours.
  @MainActor
  public final class TableAdapter<Element: Identifiable & Sendable>: NSObject, UITableViewDataSource
  {
    /// The text of a section's header, asked for again when its rows change. Default: its title.
    public var headerTitle: @MainActor (ListSection<Element>) -> String = { $0.title } {
      didSet { view.reloadData() }
    }
    /// Refreshes a header view that your delegate made, when the section's rows change.
    public var refreshHeader:
      (@MainActor (UITableViewHeaderFooterView, ListSection<Element>) -> Void)?
    /// Whether the index bar shows.
    public var showsIndexBar: Bool = false {
      didSet { view.reloadSectionIndexTitles() }
    }
    /// Turns on swipe to delete. Delete the element from its source, and the row follows.
    public var onDelete: (@MainActor (Element) -> Void)?
    /// Which rows can be swiped, also for your delegate's actions. Default: all, if `onDelete` is set.
    public var canEdit: (@MainActor (Element) -> Bool)?

    private let view: UITableView
    private let presenter: ListPresenter<Element>
    private let identifier: String
    private let configure: @MainActor (UITableViewCell, Element) -> Void

    /// Binds the view. Give `reuseIdentifier` for a cell from a storyboard or a registered nib.
    public init<Cell: UITableViewCell>(
      _ view: UITableView, showing source: some DataSource<Element>, reuseIdentifier: String? = nil,
      configure: @escaping @MainActor (Cell, Element) -> Void
    ) {
      self.view = view
      self.presenter = ListPresenter(source)
      self.identifier = reuseIdentifier ?? String(reflecting: Cell.self)
      self.configure = configuring(configure)
      super.init()
      if reuseIdentifier == nil { view.register(Cell.self, forCellReuseIdentifier: identifier) }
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

    // A generic class exposes to Objective-C only what stands in its own body, not in an extension.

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
      let cell: UITableViewCell = tableView.dequeueReusableCell(
        withIdentifier: identifier, for: indexPath)
      configure(cell, snapshot[indexPath])
      return cell
    }

    /// For the table view to call.
    public func tableView(_ tableView: UITableView, titleForHeaderInSection section: Int) -> String?
    {
      guard snapshot.sections.indices.contains(section) else { return nil }
      let title: String = headerTitle(snapshot.sections[section])
      return title.isEmpty ? nil : title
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
      return canEdit?(element) ?? (onDelete != nil)
    }

    /// For the table view to call.
    public func tableView(
      _ tableView: UITableView, commit editingStyle: UITableViewCell.EditingStyle,
      forRowAt indexPath: IndexPath
    ) {
      if editingStyle == .delete, let element = element(at: indexPath) { onDelete?(element) }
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
      if !changes.updatedRows.isEmpty { view.reconfigureRows(at: changes.updatedRows) }
      if showsIndexBar, changes.changesSections { view.reloadSectionIndexTitles() }
      for section in changes.editedSections {
        guard let header = view.headerView(forSection: section) else { continue }
        if let refreshHeader {
          refreshHeader(header, snapshot.sections[section])
        } else {
          header.textLabel?.text = tableView(view, titleForHeaderInSection: section)
          header.setNeedsLayout()
        }
      }
    }

    package func reload(swap: () -> Void) {
      swap()
      view.reloadData()
    }
  }
#endif
