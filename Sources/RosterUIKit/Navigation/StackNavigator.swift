#if canImport(UIKit) && !os(watchOS)
  import RosterFlow
  import UIKit

  /// Shows a coordinator's screens in a navigation controller, and its sheets above it.
  ///
  /// It does not set the controller's delegate. UIKit ignores requests that are made during a
  /// transition, so the navigator holds them until the transition ends.
  @MainActor public final class StackNavigator: Navigator {
    /// A new stack that has not been passed to UIKit yet.
    private struct StackRequest {
      let screens: [UIViewController]
      /// The stack that the request was worked out from.
      let base: [UIViewController]
      let isAnimated: Bool
    }

    /// What UIKit has been asked to do with a sheet. Only one such request is under way at a time.
    ///
    ///     From         When                                    To
    ///     idle         `sheets` has a sheet that is not shown  presenting
    ///     idle         a shown sheet has left `sheets`         dismissing
    ///     presenting   UIKit calls back, or has refused        idle
    ///     dismissing   UIKit calls back                        idle
    private enum SheetTransition {
      case idle
      case presenting(UIViewController)
      case dismissing
    }

    /// The controller to put in a window, a tab or a sheet.
    public let navigationController: UINavigationController
    /// Records which coordinator owns each screen.
    public let ledger: ScreenLedger = .init()
    /// The sheets, lowest first, including changes that are still under way.
    public private(set) var sheets: [UIViewController] = []

    private var request: StackRequest?
    /// The sheets that UIKit has finished presenting.
    private var presented: [UIViewController] = []
    private var sheetTransition: SheetTransition = .idle
    private var animatesSheets: Bool = true

    /// Makes a navigator for `navigationController`, which may already hold screens. Pass the
    /// navigator to a coordinator's `Flow`.
    ///
    /// ```swift
    /// let navigator = StackNavigator(navigationController)
    /// ```
    public init(_ navigationController: UINavigationController) {
      self.navigationController = navigationController
    }

    /// The stack, root first, including changes that are still under way.
    public var stack: [UIViewController] { request?.screens ?? standingStack }

    /// Replaces the stack.
    public func setStack(_ screens: [UIViewController], animated: Bool) {
      request = StackRequest(
        screens: screens, base: request?.base ?? standingStack, isAnimated: animated)
      advance()
    }

    /// Shows a sheet above all the others, once the navigation controller is in a window.
    public func present(_ sheet: UIViewController, animated: Bool) {
      sheets.append(sheet)
      animatesSheets = animated
      advance()
    }

    /// Takes away one of `sheets`, and those above it.
    public func dismiss(_ sheet: UIViewController, animated: Bool) {
      sheets = Array(sheets.prefix { $0 !== sheet })
      animatesSheets = animated
      advance()
    }

    /// UIKit's stack, plus the screen that the user is swiping away and may yet keep. UIKit takes
    /// that screen off as soon as the swipe begins.
    private var standingStack: [UIViewController] {
      let screens: [UIViewController] = navigationController.viewControllers
      guard let transition = navigationController.transitionCoordinator,
        transition.initiallyInteractive,
        let swiped: UIViewController = transition.viewController(forKey: .from),
        swiped.parent === navigationController, !screens.contains(swiped)
      else { return screens }
      return screens + [swiped]
    }

    /// The navigation controller, and whatever anyone has presented above it.
    private var layers: [UIViewController] {
      var layers: [UIViewController] = [navigationController]
      while let next: UIViewController = layers.last?.presentedViewController {
        layers.append(next)
      }
      return layers
    }

    /// Returns whether UIKit is in a transition. If it is, this also arranges for `settle()` to run
    /// when the transition ends.
    private func awaitsTransition() -> Bool {
      let transitions = layers.compactMap { $0.transitionCoordinator }
      guard let transition = transitions.first else { return false }
      _ = transition.animate(alongsideTransition: nil) { _ in self.settleSoon() }
      return true
    }

    /// Settles in a later task, since UIKit calls back before its own state is final.
    func settleSoon() { Task { self.settle() } }

    /// Once no transition is under way, passes on the waiting changes, and then finishes the
    /// coordinators whose screens have gone.
    private func settle() {
      guard !awaitsTransition() else { return }
      // When UIKit refuses to present a sheet, it only logs a message, and never calls back.
      if case .presenting(let refused) = sheetTransition, refused.presentingViewController == nil {
        sheetTransition = .idle
        sheets.removeAll { $0 === refused }
      }
      advance()
      if !awaitsTransition() { didSettle() }
    }

    /// Passes the waiting changes on to UIKit, the stack first, unless a transition is under way.
    private func advance() {
      guard !awaitsTransition() else { return }
      if let request {
        self.request = nil
        // A screen that the user left while the request waited does not come back.
        let current: [UIViewController] = navigationController.viewControllers
        let screens: [UIViewController] = request.screens.filter {
          current.contains($0) || !request.base.contains($0)
        }
        navigationController.setViewControllers(screens, animated: request.isAnimated)
        for screen in screens { WindowWatcher.watch(screen, for: self) }
        if awaitsTransition() { return }
      }
      if case .idle = sheetTransition { advanceSheets() }
    }

    /// Forgets the sheets that the user dragged away, and then starts one dismissal or
    /// presentation.
    private func advanceSheets() {
      let dragged: [UIViewController] = presented.filter { $0.presentingViewController == nil }
      presented.removeAll { dragged.contains($0) }
      sheets.removeAll { dragged.contains($0) }

      // The number of sheets, from the lowest, that are already as they should be.
      let kept: Int = zip(presented, sheets).prefix { $0 === $1 }.count
      guard kept < max(presented.count, sheets.count), let top: UIViewController = layers.last
      else { return }
      // Outside a window, UIKit may neither act nor call back. So wait for a window.
      guard top.viewIfLoaded?.window != nil else {
        for layer in [navigationController, top] { WindowWatcher.watch(layer, for: self) }
        return
      }
      if kept < presented.count,
        let presenter: UIViewController = presented[kept].presentingViewController
      {
        presented.removeSubrange(kept...)
        sheetTransition = .dismissing
        presenter.dismiss(animated: animatesSheets) {
          self.sheetTransition = .idle
          self.settleSoon()
        }
      } else {
        startPresenting(sheets[kept], above: top)
      }
    }

    private func startPresenting(_ sheet: UIViewController, above top: UIViewController) {
      sheetTransition = .presenting(sheet)
      top.present(sheet, animated: animatesSheets) {
        guard case .presenting(let arriving) = self.sheetTransition, arriving === sheet else {
          return
        }
        self.sheetTransition = .idle
        self.presented.append(sheet)
        WindowWatcher.watch(sheet, for: self)
        self.settleSoon()
      }
      settleSoon()
    }
  }
#endif
