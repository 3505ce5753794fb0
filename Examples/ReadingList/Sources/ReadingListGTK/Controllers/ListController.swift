import ReadingListCore
import RosterGTK

final class ListController: GTKScreen {
  private let list: GTKList<Entry>
  private let folders: GTKList<Folder>
  private var tracker: Tracker?

  init(_ model: ListModel, _ actions: ListActions) {
    list = GTKList(model.entries) { EntryRow { model.searchTerm } }
    list.onActivate = actions.open
    list.headerTitle = model.header
    folders = GTKList(model.folders.rows) { FolderRow(in: model.folders) }
    folders.onMove = model.folders.move
    folders.onSelect = { model.folder = ($0 ?? .all).id }
    folders.select([0, 0])
    let tabs = Widget.switcher(ListModel.Tab.allCases) { model.tab = $0 }
    let view = ListView(list, folders: folders, tabs: tabs) { model.searchTerm = $0 }
    super.init(title: "Reading List", content: view.widget)
    let sync = Widget.button("", model.library.syncNow).styled("flat")
    let statistics = Widget.button("Statistics", actions.showStatistics).styled("flat")
    addToHeader(start: [.iconButton("list-add", "Add", actions.add)], end: [sync, statistics])
    widget.onKey("<Control>n", actions.add)
    widget.onKey("<Control>f", view.search.focus)
    tracker = Tracker { [list] in
      list.onMove = model.mover
      view.show(model.status, footer: model.footer)
      sync.setLabel(model.library.syncState)
    }
  }
}
