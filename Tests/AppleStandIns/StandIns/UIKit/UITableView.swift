// Swift on Linux has no optional requirements, so these protocols require all that the adapters
// implement. A misspelt method then fails to compile, where UIKit would silently not call it.
@MainActor public protocol UITableViewDataSource: NSObjectProtocol {
  func numberOfSections(in tableView: UITableView) -> Int
  func tableView(_ tableView: UITableView, numberOfRowsInSection section: Int) -> Int
  func tableView(_ tableView: UITableView, cellForRowAt indexPath: IndexPath) -> UITableViewCell
  func tableView(_ tableView: UITableView, titleForHeaderInSection section: Int) -> String?
  func tableView(_ tableView: UITableView, titleForFooterInSection section: Int) -> String?
  func tableView(_ tableView: UITableView, canMoveRowAt indexPath: IndexPath) -> Bool
  func tableView(
    _ tableView: UITableView, moveRowAt sourceIndexPath: IndexPath,
    to destinationIndexPath: IndexPath)
  func sectionIndexTitles(for tableView: UITableView) -> [String]?
  func tableView(_ tableView: UITableView, sectionForSectionIndexTitle title: String, at index: Int)
    -> Int
  func tableView(_ tableView: UITableView, canEditRowAt indexPath: IndexPath) -> Bool
  func tableView(
    _ tableView: UITableView, commit editingStyle: UITableViewCell.EditingStyle,
    forRowAt indexPath: IndexPath)
}

@MainActor public protocol UITableViewDelegate: NSObjectProtocol {
  func tableView(_ tableView: UITableView, didSelectRowAt indexPath: IndexPath)
}

open class UITableViewCell: UIView {
  public enum EditingStyle: Sendable { case none, delete, insert }

  public var contentConfiguration: (any UIContentConfiguration)?

  public required override init(frame: CGRect) { super.init(frame: frame) }
  public required init?(coder: NSCoder) { super.init(coder: coder) }

  public func defaultContentConfiguration() -> UIListContentConfiguration {
    UIListContentConfiguration()
  }
}

open class UITableViewHeaderFooterView: UIView {
  public let textLabel: UILabel? = UILabel()
}

open class UITableView: UIScrollView {
  public enum RowAnimation: Sendable { case fade, automatic, none }
  public enum ScrollPosition: Sendable { case none, bottom }

  public weak var dataSource: (any UITableViewDataSource)?
  public weak var delegate: (any UITableViewDelegate)?
  public weak var dragDelegate: (any UITableViewDragDelegate)?
  public var dragInteractionEnabled: Bool = true
  public var isEditing: Bool = false
  /// Not in UIKit: the index bar as it was last read.
  public private(set) var indexBar: [String]?

  public private(set) lazy var grid: CellGrid<UITableViewCell, UITableViewHeaderFooterView> = {
    let grid: CellGrid<UITableViewCell, UITableViewHeaderFooterView> = CellGrid()
    grid.readCounts = { [unowned self] in
      guard let dataSource else { return [] }
      return (0..<dataSource.numberOfSections(in: self)).map {
        dataSource.tableView(self, numberOfRowsInSection: $0)
      }
    }
    grid.readCell = { [unowned self] in dataSource?.tableView(self, cellForRowAt: $0) }
    @MainActor func view(_ title: String?) -> UITableViewHeaderFooterView? {
      guard let title else { return nil }
      let view: UITableViewHeaderFooterView = UITableViewHeaderFooterView()
      view.textLabel?.text = title
      return view
    }
    grid.readHeader = { [unowned self] in
      view(dataSource?.tableView(self, titleForHeaderInSection: $0))
    }
    grid.readFooter = { [unowned self] in
      view(dataSource?.tableView(self, titleForFooterInSection: $0))
    }
    return grid
  }()

  /// Not in UIKit: whether a row shows a handle. It has to be both editable and movable.
  public func showsHandle(at indexPath: IndexPath) -> Bool {
    guard isEditing, let dataSource else { return false }
    return dataSource.tableView(self, canEditRowAt: indexPath)
      && dataSource.tableView(self, canMoveRowAt: indexPath)
  }

  public var numberOfSections: Int { grid.sections.count }
  public func numberOfRows(inSection section: Int) -> Int { grid.sections[section].cells.count }
  open override func layoutIfNeeded() { _ = grid.layOut() }

  public func cellForRow(at indexPath: IndexPath) -> UITableViewCell? {
    grid.sections[indexPath[0]].cells[indexPath[1]]
  }

  public func headerView(forSection section: Int) -> UITableViewHeaderFooterView? {
    grid.sections[section].header
  }

  public func footerView(forSection section: Int) -> UITableViewHeaderFooterView? {
    grid.sections[section].footer
  }

  public override var contentSize: CGSize { grid.size }
  public var indexPathsForVisibleRows: [IndexPath]? { grid.paths(in: bounds) }
  public var indexPathsForSelectedRows: [IndexPath]? {
    grid.selection.isEmpty ? nil : grid.selection
  }
  public func rectForRow(at indexPath: IndexPath) -> CGRect { grid.rect(of: indexPath) }

  public func scrollToRow(
    at indexPath: IndexPath, at scrollPosition: ScrollPosition, animated: Bool
  ) {
    scrollToBottom(of: grid.rect(of: indexPath))
  }

  public func selectRow(at indexPath: IndexPath?, animated: Bool, scrollPosition: ScrollPosition) {
    grid.selection = indexPath.map { [$0] } ?? []
  }

  public func reloadRows(at indexPaths: [IndexPath], with animation: RowAnimation) {
    grid.reload(indexPaths)
  }

  public func register(_ cellClass: AnyClass?, forCellReuseIdentifier identifier: String) {
    grid.classes[identifier] = cellClass
  }

  public func dequeueReusableCell(withIdentifier identifier: String, for indexPath: IndexPath)
    -> UITableViewCell
  {
    grid.dequeue(identifier, at: indexPath) { ($0 as? UITableViewCell.Type)?.init(frame: .zero) }
      ?? UITableViewCell(frame: .zero)
  }

  public func reloadData() {
    grid.reload()
    reloadSectionIndexTitles()
  }

  public func reloadSectionIndexTitles() { indexBar = dataSource?.sectionIndexTitles(for: self) }
  public func reconfigureRows(at indexPaths: [IndexPath]) { grid.reconfigure(indexPaths) }

  public func performBatchUpdates(_ updates: (() -> Void)?, completion: ((Bool) -> Void)? = nil) {
    grid.perform(in: window) { updates?() }
    completion?(true)
  }

  public func deleteSections(_ sections: IndexSet, with animation: RowAnimation) {
    grid.record { $0.deletedSections.formUnion(sections) }
  }
  public func insertSections(_ sections: IndexSet, with animation: RowAnimation) {
    grid.record { $0.insertedSections.formUnion(sections) }
  }
  public func deleteRows(at indexPaths: [IndexPath], with animation: RowAnimation) {
    grid.record { $0.deleted += indexPaths }
  }
  public func insertRows(at indexPaths: [IndexPath], with animation: RowAnimation) {
    grid.record { $0.inserted += indexPaths }
  }
  public func moveRow(at indexPath: IndexPath, to newIndexPath: IndexPath) {
    grid.record { $0.moves.append((indexPath, newIndexPath)) }
  }
}

open class UITableViewController: UIViewController, UITableViewDelegate {
  public var tableView: UITableView! { view as? UITableView }

  open override func loadView() {
    view = UITableView()
    tableView.delegate = self
  }

  open func tableView(_ tableView: UITableView, didSelectRowAt indexPath: IndexPath) {}
}
