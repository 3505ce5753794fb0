import ReadingListCore
import Roster
import RosterGTK

final class EntriesController: GTKScreen {
  private let list: GTKList<Entry>

  init(
    _ entries: FetchedDataSource<Entry>, title: String, open: @escaping @MainActor (Entry) -> Void
  ) {
    list = GTKList(entries) { EntryRow { "" } }
    list.onActivate = open
    super.init(title: title, content: list.clickable().styled("view"))
  }
}
