import ReadingListCore
import RosterGTK

final class ReaderController: GTKScreen {
  private var tracker: Tracker?

  init(_ model: ReaderModel) {
    let web = GTKWebView(gate: model.gate)
    let view = ReaderView(web) { model.isLocked.toggle() }
    super.init(title: model.title, content: view.widget)
    addToHeader(end: [view.lock])
    web.onFailure = { [weak model] in model?.fail($0) }
    model.start(loading: web.load)
    tracker = Tracker { view.show(model.status, notice: model.notice, isLocked: model.isLocked) }
  }
}
