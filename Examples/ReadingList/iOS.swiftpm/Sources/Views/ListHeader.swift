import ReadingListCore
import RosterUIKit
import UIKit

/// The search field and the All / Unread switch.
@MainActor final class ListHeader: NSObject, UISearchResultsUpdating {
  private let model: ListModel

  init(in item: UINavigationItem, for model: ListModel) {
    self.model = model
    super.init()
    let tabs = UISegmentedControl(
      frame: .zero,
      actions: [
        .calling(model, title: "All") { $0.showsUnreadOnly = false },
        .calling(model, title: "Unread") { $0.showsUnreadOnly = true },
      ])
    tabs.selectedSegmentIndex = 0
    item.titleView = tabs
    item.searchController = UISearchController(searchResultsController: nil)
    item.searchController?.searchResultsUpdater = self
  }

  func updateSearchResults(for searchController: UISearchController) {
    model.searchTerm = searchController.searchBar.text ?? ""
  }
}
