import RosterFlow

/// A navigator for tests. It shows nothing, records what coordinators ask of it, and lets a test
/// act as the user.
@MainActor public final class RecordingNavigator<Screen: AnyObject>: Navigator {
  /// A change that a coordinator made. It names a screen by its description, and so retains none.
  public enum Event: Equatable, Sendable {
    /// A screen went on top of the stack.
    case push(String)
    /// This number of screens left the top of the stack.
    case pop(Int)
    /// The stack changed in some other way, to these screens.
    case replace([String])
    /// A sheet appeared.
    case present(String)
    /// A sheet left, with those above it.
    case dismiss(String)
  }

  /// The stack, root first.
  public private(set) var stack: [Screen] = []
  /// The sheets, lowest first.
  public private(set) var sheets: [Screen] = []
  /// What coordinators have done, in order. The user's moves are not listed.
  public private(set) var events: [Event] = []
  /// Records which coordinator owns each screen.
  public let ledger: ScreenLedger = .init()

  /// Makes an empty navigator.
  public init() {}

  /// The screen that the user would see.
  public var top: Screen? { sheets.last ?? stack.last }

  /// Replaces the stack.
  public func setStack(_ screens: [Screen], animated: Bool) {
    if let last: Screen = screens.last, screens.dropLast().elementsEqual(stack, by: ===) {
      events.append(.push(name(last)))
    } else if stack.starts(with: screens, by: ===) {
      events.append(.pop(stack.count - screens.count))
    } else {
      events.append(.replace(screens.map(name)))
    }
    stack = screens
  }

  /// Adds a sheet.
  public func present(_ sheet: Screen, animated: Bool) {
    events.append(.present(name(sheet)))
    sheets.append(sheet)
  }

  /// Removes a sheet and those above it.
  public func dismiss(_ sheet: Screen, animated: Bool) {
    events.append(.dismiss(name(sheet)))
    sheets = Array(sheets.prefix { $0 !== sheet })
  }

  /// Simulates the user going back by `count` screens, with the back button, its menu or a swipe.
  /// The root is never removed.
  public func goBack(_ count: Int = 1) {
    stack.removeLast(max(0, min(count, stack.count - 1)))
    didSettle()
  }

  /// Simulates a swipe back that the user cancels. `meanwhile` runs in the middle of the swipe,
  /// while the top screen is off the stack.
  public func cancelSwipe(meanwhile: () -> Void = {}) {
    guard stack.count > 1, let top: Screen = stack.popLast() else { return }
    meanwhile()
    stack.append(top)
    didSettle()
  }

  /// Simulates the user dragging the top sheet away.
  public func dragSheetAway() {
    sheets = sheets.dropLast()
    didSettle()
  }

  private func name(_ screen: Screen) -> String {
    (screen as? any CustomStringConvertible)?.description ?? String(describing: type(of: screen))
  }
}
