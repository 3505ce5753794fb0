import ReadingListCore
import RosterUIKit
import RosterWebKit
import UIKit
import WebKit

final class ReaderController: UIViewController {
  private var tracker: Tracker?

  convenience init(_ model: ReaderModel) {
    self.init(nibName: nil, bundle: nil)
    let web = WKWebView(frame: .zero)
    let lock = UIBarButtonItem(
      primaryAction: .calling(model) { $0.isLocked.toggle() })
    view = web
    title = model.title
    navigationItem.rightBarButtonItem = lock
    let guardian = GatedNavigationDelegate(web, gate: model.gate)
    // The model holds the web view, which holds this closure.
    guardian.onFailure = { [weak model] in model?.fail($0.localizedDescription) }
    model.start { try web.load($0) }
    tracker = Tracker { [weak self] in
      lock.title = model.isLocked ? "Unlock" : "Lock"
      self?.navigationItem.prompt = model.notice
      self?.show(model.status)
    }
  }
}
