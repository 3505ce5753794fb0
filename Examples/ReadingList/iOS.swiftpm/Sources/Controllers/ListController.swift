import ReadingListCore
import RosterUIKit
import UIKit

final class ListController: UITableViewController {
  private var rows: TableAdapter<Entry>?
  private var header: ListHeader?
  private var open: (@MainActor (Entry) -> Void)?
  private var tracker: Tracker?

  convenience init(_ model: ListModel, _ actions: ListActions) {
    self.init(nibName: nil, bundle: nil)
    title = "Reading List"
    open = actions.open
    rows = TableAdapter(tableView, showing: model.entries) {
      $0.show($1, matching: model.searchTerm)
    }
    rows?.headerTitle = model.header
    header = ListHeader(of: self, for: model, showStatistics: actions.showStatistics)
    navigationItem.rightBarButtonItem = .button(.add, actions.add)
    tracker = Tracker { [weak self] in
      self?.rows?.onMove = model.mover
      self?.header?.showFolders()
      self?.show(model.status)
      self?.navigationItem.prompt = model.library.notice?.text ?? model.footer
    }
  }

  override func tableView(_ tableView: UITableView, didSelectRowAt indexPath: IndexPath) {
    if let entry: Entry = rows?.element(at: indexPath) { open?(entry) }
  }
}
