@_exported import StandInBase

extension IndexPath {
  public init(item: Int, section: Int) { self = [section, item] }
  // Present so that a clash with any of Roster's own would show.
  public var section: Int { self[0] }
  public var row: Int { self[1] }
  public var item: Int { self[1] }
}

@MainActor open class UIResponder: NSObject {
  public let undoManager: UndoManager? = UndoManager()

  nonisolated open func awakeFromNib() {}
}

public final class UILayoutGuide: Anchored {}

open class UIView: UIResponder, Anchored {
  public enum ContentMode: Sendable { case scaleToFill, scaleAspectFit }

  public var contentMode: ContentMode = .scaleToFill
  public private(set) var subviews: [UIView] = []
  public private(set) weak var superview: UIView?
  public let layoutMarginsGuide: UILayoutGuide = UILayoutGuide()
  public var isHidden: Bool = false
  public var backgroundColor: UIColor?
  public var translatesAutoresizingMaskIntoConstraints: Bool = true

  public init(frame: CGRect) {}
  public required init?(coder: NSCoder) {}
  public override convenience init() { self.init(frame: .zero) }

  public var window: UIWindow? { self as? UIWindow ?? superview?.window }

  public func addSubview(_ view: UIView) { view.move(to: self) }
  public func removeFromSuperview() { move(to: nil) }
  public func setNeedsLayout() {}
  open func layoutIfNeeded() {}
  public static func performWithoutAnimation(_ actionsWithoutAnimation: () -> Void) {
    actionsWithoutAnimation()
  }
  open func didMoveToWindow() {}

  /// Not in UIKit: this view and all inside it.
  public var descendants: [UIView] { [self] + subviews.flatMap(\.descendants) }

  private func move(to parent: UIView?) {
    let before: UIWindow? = window
    superview?.subviews.removeAll { $0 === self }
    superview = parent
    parent?.subviews.append(self)
    guard window !== before else { return }
    for view in descendants { view.didMoveToWindow() }
  }
}

public final class UIVisualEffectView: UIView {
  public let contentView: UIView = UIView()
}

public final class UIWindow: UIView {
  public let faults: Faults = Faults()
  public var rootViewController: UIViewController? {
    didSet { rootViewController.map { addSubview($0.view) } }
  }

  /// Not in UIKit: the transitions under way, which a test ends.
  public internal(set) var transitions: [Transition] = []

  public convenience init(windowScene: UIWindowScene) { self.init(frame: .zero) }
  public func makeKeyAndVisible() {}
}

extension UIWindow {
  /// Not in UIKit: runs what waits on the main actor, and ends all transitions but the user's.
  public func settle() async {
    while true {
      // A task that is queued now runs after all those before it.
      await Task {}.value
      guard let next: Transition = transitions.first(where: { !$0.initiallyInteractive }) else {
        break
      }
      next.end()
    }
    await Task {}.value
  }
}
