#if canImport(UIKit) && !os(watchOS)
  import UIKit

  /// A hidden view that tells a navigator when a screen enters or leaves its window.
  ///
  /// However a screen is closed, its view leaves the window, so the navigator needs no delegate.
  final class WindowWatcher: UIView {
    private weak var navigator: StackNavigator?

    static func watch(_ screen: UIViewController, for navigator: StackNavigator) {
      // A `UIVisualEffectView` accepts subviews only in its `contentView`.
      let host: UIView = (screen.view as? UIVisualEffectView)?.contentView ?? screen.view
      let isWatched = host.subviews.contains { ($0 as? WindowWatcher)?.navigator === navigator }
      guard !isWatched else { return }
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
