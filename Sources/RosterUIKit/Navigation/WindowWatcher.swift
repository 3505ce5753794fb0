#if canImport(UIKit) && !os(watchOS)
  import UIKit

  /// A hidden view that tells a navigator when a screen enters or leaves its window.
  ///
  /// Every way of leaving ends so, which lets the navigator do without the app's delegates.
  final class WindowWatcher: UIView {
    private weak var navigator: StackNavigator?

    static func watch(_ screen: UIViewController, for navigator: StackNavigator) {
      // An effect view refuses subviews of its own.
      let host: UIView = (screen.view as? UIVisualEffectView)?.contentView ?? screen.view
      guard !host.subviews.contains(where: { ($0 as? WindowWatcher)?.navigator === navigator })
      else { return }
      let watcher = WindowWatcher(frame: .zero)
      watcher.isHidden = true
      watcher.navigator = navigator
      host.addSubview(watcher)
    }

    override func didMoveToWindow() {
      super.didMoveToWindow()
      navigator?.settleSoon()
    }
  }
#endif
