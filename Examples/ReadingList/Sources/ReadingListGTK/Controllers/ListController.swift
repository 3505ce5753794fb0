import ReadingListCore
import RosterGTK

final class ListController: GTKScreen {
  private let list: GTKList<Entry>
  private var tracker: Tracker?

  init(_ model: ListModel, _ actions: ListActions) {
    list = GTKList(model.entries, makeRow: EntryRow.init)
    list.onActivate = actions.open
    let filter = Widget.switcher("All", "Unread") { model.showsUnreadOnly = $0 }
    let view = ListView(list, filter: filter) { model.searchTerm = $0 }
    super.init(title: "Reading List", content: view.widget)
    addToHeader(start: [.iconButton("list-add", "Add", actions.add)])
    widget.onKey("<Control>n", actions.add)
    widget.onKey("<Control>f", view.search.focus)
    tracker = Tracker { view.show(model.status, footer: model.footer) }
  }
}
