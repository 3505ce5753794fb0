import ReadingListCore
import RosterUIKit
import UIKit

/// The list's sidebar, as a sheet. A tap opens or closes a folder, and a drag moves it.
final class FoldersController: UITableViewController {
  private var rows: TableAdapter<Folder>?
  private var tree: FolderTree?

  convenience init(_ tree: FolderTree) {
    self.init(nibName: nil, bundle: nil)
    self.tree = tree
    rows = TableAdapter(tableView, showing: tree.rows) { $0.show($1, in: tree) }
    rows?.onMove = tree.move
  }

  override func tableView(_ tableView: UITableView, didSelectRowAt indexPath: IndexPath) {
    if let folder: Folder = rows?.element(at: indexPath) { tree?.toggle(folder.id) }
  }
}
