import ReadingListCore
import RosterUIKit
import UIKit

/// The menu of folders and statistics, the tabs and the search field.
@MainActor final class ListHeader: NSObject, UISearchResultsUpdating {
  private let model: ListModel
  private let folders: UIBarButtonItem = .init(title: "Folders", menu: nil)

  private let statistics: UIAction

  init(in item: UINavigationItem, for model: ListModel, showStatistics: @escaping Action) {
    statistics = UIAction(title: "Statistics") { _ in showStatistics() }
    self.model = model
    super.init()
    let tabs = UISegmentedControl(
      frame: .zero,
      actions: ListModel.Tab.allCases.map { tab in
        .calling(model, title: tab.rawValue) { $0.tab = tab }
      })
    tabs.selectedSegmentIndex = 0
    item.titleView = tabs
    item.leftBarButtonItem = folders
    item.searchController = UISearchController(searchResultsController: nil)
    item.searchController?.searchResultsUpdater = self
  }

  func showFolders() {
    let choices: [UIAction] = model.folders.rows.snapshot.map { folder in
      let indent = String(repeating: "\u{2003}", count: model.folders.depth(of: folder) ?? 0)
      let choice: UIAction = .calling(model, title: indent + folder.name) { model in
        model.folder = folder.id
        // The menu then lists the folders inside it too.
        if !model.folders.isOpen(folder) { model.folders.toggle(folder.id) }
      }
      choice.subtitle = folder.unread > 0 ? "\(folder.unread.formatted()) unread" : nil
      choice.state = folder.id == model.folder ? .on : .off
      return choice
    }
    folders.menu = UIMenu(children: choices + [statistics])
  }

  func updateSearchResults(for searchController: UISearchController) {
    model.searchTerm = searchController.searchBar.text ?? ""
  }
}
