import ReadingListCore
import RosterUIKit
import UIKit

/// The menu of folders and statistics, the tabs and the search field.
@MainActor final class ListHeader: NSObject, UISearchResultsUpdating {
  private let model: ListModel
  private let folders: UIBarButtonItem = .init(title: "Folders", menu: nil)
  /// What the menu offers below the folders.
  private let commands: [UIAction]

  init(of screen: UIViewController, for model: ListModel, showStatistics: @escaping Action) {
    commands = [
      UIAction(title: "Statistics") { _ in showStatistics() },
      UIAction(title: "Arrange Folders") { [weak screen, tree = model.folders] _ in
        let sidebar = RowsController<Folder>(
          tree.rows, title: "Folders", prompt: { nil }, open: { tree.toggle($0.id) },
          move: tree.move, show: { $0.show($1, in: tree) })
        screen?.present(sidebar, animated: true)
      },
    ]
    self.model = model
    super.init()
    let tabs = UISegmentedControl(
      frame: .zero,
      actions: ListModel.Tab.allCases.map { tab in
        .calling(model, title: tab.rawValue) { $0.tab = tab }
      })
    tabs.selectedSegmentIndex = 0
    let item: UINavigationItem = screen.navigationItem
    item.titleView = tabs
    item.leftBarButtonItem = folders
    item.searchController = UISearchController(searchResultsController: nil)
    item.searchController?.searchResultsUpdater = self
  }

  func showFolders() {
    let choices: [UIAction] = model.folders.rows.snapshot.map { folder in
      let title: String = model.folders.indent(of: folder) + folder.name
      let choice: UIAction = .calling(model, title: title) { model in
        model.folder = folder.id
        // The menu then lists the folders inside it too.
        if !model.folders.isOpen(folder) { model.folders.toggle(folder.id) }
      }
      choice.subtitle = folder.unread > 0 ? "\(folder.unread.formatted()) unread" : nil
      choice.state = folder.id == model.folder ? .on : .off
      return choice
    }
    folders.menu = UIMenu(children: choices + commands)
  }

  func updateSearchResults(for searchController: UISearchController) {
    model.searchTerm = searchController.searchBar.text ?? ""
  }
}
