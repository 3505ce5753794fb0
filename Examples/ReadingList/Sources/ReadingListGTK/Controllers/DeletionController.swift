import ReadingListCore
import RosterGTK

final class DeletionController: GTKScreen {
  init(_ entry: Entry, _ actions: SheetActions) {
    let question = Widget.paragraph("“\(entry.title)” will leave the list for good.")
    super.init(title: "Delete Entry?", content: .column([question]).padded(24).wide(400))
    let delete = Widget.button("Delete", actions.confirm).styled("destructive-action")
    makeSheet(cancel: actions.cancel, confirm: delete)
  }
}
