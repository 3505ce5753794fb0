import ReadingListCore
import RosterGTK

final class OpeningController: GTKScreen {
  private var tracker: Tracker?

  init(_ model: OpeningModel) {
    let view = StatusView()
    super.init(title: "Reading List", content: view.widget)
    tracker = Tracker { view.show(model.status) }
  }
}
