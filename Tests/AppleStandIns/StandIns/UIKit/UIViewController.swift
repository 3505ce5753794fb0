public struct UITransitionContextViewControllerKey: Sendable {
  public static let from: Self = Self()
}

@MainActor public protocol UIViewControllerTransitionCoordinatorContext {
  var initiallyInteractive: Bool { get }
  func viewController(forKey key: UITransitionContextViewControllerKey) -> UIViewController?
}

public protocol UIViewControllerTransitionCoordinator: UIViewControllerTransitionCoordinatorContext
{
  func animate(
    alongsideTransition animation: ((any UIViewControllerTransitionCoordinatorContext) -> Void)?,
    completion: ((any UIViewControllerTransitionCoordinatorContext) -> Void)?
  ) -> Bool
}

/// Not in UIKit: an animation or a gesture that lasts until a test ends it.
public final class Transition: UIViewControllerTransitionCoordinator {
  public let initiallyInteractive: Bool
  fileprivate let participants: [UIViewController]
  private let from: UIViewController?
  private unowned let window: UIWindow
  private let finish: (_ isCancelled: Bool) -> Void
  private var completions: [(any UIViewControllerTransitionCoordinatorContext) -> Void] = []

  @discardableResult init(
    in window: UIWindow, of participants: [UIViewController], from: UIViewController?,
    isInteractive: Bool = false, finish: @escaping (_ isCancelled: Bool) -> Void
  ) {
    self.window = window
    self.participants = participants
    self.from = from
    self.initiallyInteractive = isInteractive
    self.finish = finish
    for participant in participants { participant.transition = self }
    window.transitions.append(self)
  }

  public func viewController(forKey key: UITransitionContextViewControllerKey) -> UIViewController?
  { from }

  public func animate(
    alongsideTransition animation: ((any UIViewControllerTransitionCoordinatorContext) -> Void)?,
    completion: ((any UIViewControllerTransitionCoordinatorContext) -> Void)?
  ) -> Bool {
    if let completion { completions.append(completion) }
    return true
  }

  /// Callbacks run while the transition is still current, as they do in UIKit.
  public func end(cancelled: Bool = false) {
    finish(cancelled)
    for completion in completions { completion(self) }
    completions = []
    for participant in participants { participant.transition = nil }
    window.transitions.removeAll { $0 === self }
  }
}

open class UIViewController: UIResponder {
  public var title: String?
  public var contentUnavailableConfiguration: (any UIContentConfiguration)?
  public let navigationItem: UINavigationItem = UINavigationItem()
  public private(set) var viewIfLoaded: UIView?
  public internal(set) weak var parent: UIViewController?
  public var navigationController: UINavigationController? {
    parent as? UINavigationController ?? parent?.navigationController
  }
  /// Not in UIKit: makes `present` drop this controller, with no call back.
  public var refusesPresentation: Bool = false
  private var sheet: UIViewController?
  private weak var presenter: UIViewController?
  fileprivate weak var transition: Transition?

  public init(nibName: String?, bundle: Bundle?) {}
  public required init?(coder: NSCoder) {}
  public override convenience init() { self.init(nibName: nil, bundle: nil) }

  public var view: UIView! {
    get {
      if viewIfLoaded == nil {
        loadView()
        viewDidLoad()
      }
      return viewIfLoaded
    }
    set { viewIfLoaded = newValue }
  }

  open func loadView() { view = UIView() }
  open func viewDidLoad() {}

  public var presentedViewController: UIViewController? { sheet ?? parent?.presentedViewController }
  public var presentingViewController: UIViewController? {
    presenter ?? parent?.presentingViewController
  }
  public var transitionCoordinator: (any UIViewControllerTransitionCoordinator)? {
    transition ?? parent?.transitionCoordinator
  }

  public func present(_ screen: UIViewController, animated: Bool, completion: (() -> Void)? = nil) {
    if let parent { return parent.present(screen, animated: animated, completion: completion) }
    guard !screen.refusesPresentation, let window: UIWindow = viewIfLoaded?.window,
      window.faults.require(sheet == nil, "Presents while it is already presenting"),
      window.faults.require(transition == nil, "Presents during a transition"),
      window.faults.require(screen.presenter == nil, "Presents an active controller")
    else { return }
    (sheet, screen.presenter) = (screen, self)
    window.addSubview(screen.view)
    Transition(in: window, of: [self, screen], from: self) { _ in completion?() }
  }

  /// Takes away what this controller presents or, if there is nothing, the controller itself.
  public func dismiss(animated: Bool, completion: (() -> Void)? = nil) {
    (sheet == nil ? presentingViewController : self)?.beginDismissal(
      isInteractive: false, completion)
  }

  /// Not in UIKit: the user starts to drag this sheet down.
  public func beginDrag() -> Transition? { presenter?.beginDismissal(isInteractive: true, nil) }

  @discardableResult
  private func beginDismissal(isInteractive: Bool, _ completion: (() -> Void)?) -> Transition? {
    guard let sheet, let window: UIWindow = sheet.view.window else { return nil }
    let leaving: [UIViewController] = Array(sequence(first: sheet) { $0.sheet })
    let isIdle: Bool = ([self] + leaving).allSatisfy { $0.transition == nil }
    guard window.faults.require(isIdle, "Dismisses during a transition") else { return nil }
    return Transition(in: window, of: [self] + leaving, from: sheet, isInteractive: isInteractive) {
      isCancelled in
      guard !isCancelled else { return }
      for screen in leaving { screen.view.removeFromSuperview() }
      for screen in leaving { (screen.sheet, screen.presenter) = (nil, nil) }
      self.sheet = nil
      completion?()
    }
  }
}

@MainActor public protocol UINavigationControllerDelegate: NSObjectProtocol {}

open class UINavigationController: UIViewController {
  public weak var delegate: (any UINavigationControllerDelegate)?
  public private(set) var viewControllers: [UIViewController] = []

  public convenience init(rootViewController: UIViewController) {
    self.init(nibName: nil, bundle: nil)
    setViewControllers([rootViewController], animated: false)
  }

  public func pushViewController(_ screen: UIViewController, animated: Bool) {
    setViewControllers(viewControllers + [screen], animated: animated)
  }

  public func setViewControllers(_ screens: [UIViewController], animated: Bool) {
    change(to: screens, animated: animated, isInteractive: false)
  }

  /// Not in UIKit: the user starts to swipe back.
  public func beginSwipe() -> Transition? {
    change(to: viewControllers.dropLast(), animated: true, isInteractive: true)
  }

  @discardableResult
  private func change(to screens: [UIViewController], animated: Bool, isInteractive: Bool)
    -> Transition?
  {
    let old: [UIViewController] = viewControllers
    if let faults: Faults = view.window?.faults {
      guard faults.require(transitionCoordinator == nil, "Changes the stack during a transition"),
        faults.require(Set(screens).count == screens.count, "Pushes a controller twice")
      else { return nil }
    }
    viewControllers = screens
    for screen in screens { screen.parent = self }
    screens.last.map { view.addSubview($0.view) }
    let finish: (Bool) -> Void = { [self] isCancelled in
      if isCancelled { viewControllers = old }
      for screen in old + screens {
        if !viewControllers.contains(screen) { screen.parent = nil }
        if screen !== viewControllers.last { screen.viewIfLoaded?.removeFromSuperview() }
      }
    }
    guard animated, let window: UIWindow = view.window else {
      finish(false)
      return nil
    }
    return Transition(
      in: window, of: [self], from: old.last, isInteractive: isInteractive, finish: finish)
  }
}

@MainActor public final class UIStoryboard {
  /// Not in UIKit: what every storyboard holds, by identifier.
  public static var scenes: [String: () -> UIViewController] = [:]

  public init(name: String, bundle: Bundle?) {}

  public func instantiateViewController(withIdentifier identifier: String) -> UIViewController {
    guard let make: () -> UIViewController = Self.scenes[identifier] else {
      preconditionFailure("UIKit raises an exception for the unknown identifier \(identifier)")
    }
    return make()
  }
}
