import ReadingListCore
import Roster
import RosterUIKit
import UIKit

/// A plain table whose rows can be opened: the bars of the statistics, one bar's entries, or folders.
final class RowsController<Row: Identifiable & Sendable>: UITableViewController {
  private var rows: TableAdapter<Row>?
  private var open: (@MainActor (Row) -> Void)?
  private var tracker: Tracker?

  convenience init(
    _ source: some DataSource<Row>, title: String, prompt: @escaping @MainActor () -> String?,
    open: @escaping @MainActor (Row) -> Void, move: RowMover<Row>? = nil,
    show: @escaping @MainActor (UITableViewCell, Row) -> Void
  ) {
    self.init(nibName: nil, bundle: nil)
    self.title = title
    self.open = open
    rows = TableAdapter(tableView, showing: source) { cell, row in show(cell, row) }
    if let move { rows?.onMove = move }
    tracker = Tracker { [weak self] in self?.navigationItem.prompt = prompt() }
  }

  override func tableView(_ tableView: UITableView, didSelectRowAt indexPath: IndexPath) {
    if let row: Row = rows?.element(at: indexPath) { open?(row) }
  }
}
