/// A toolkit's stack of screens and the sheets above it. Coordinators decide what it shows.
///
/// An app navigates through its coordinator's `push` and `present`, which record who owns each
/// screen, and does not call the methods here.
///
/// To support another toolkit, forward these calls to it, and call `didSettle()` whenever the user
/// has navigated.
@MainActor public protocol Navigator<Screen>: AnyObject {
  /// What the toolkit shows, such as a view controller.
  associatedtype Screen: AnyObject

  /// The stack, root first, including changes that were asked for and are still under way.
  var stack: [Screen] { get }
  /// The sheets, lowest first, including changes that were asked for and are still under way.
  var sheets: [Screen] { get }
  /// Records which coordinator owns each screen. Declare it as `let ledger = ScreenLedger()`.
  var ledger: ScreenLedger { get }

  /// Replaces the stack, which may become empty.
  func setStack(_ screens: [Screen], animated: Bool)
  /// Shows a sheet above all the others.
  func present(_ sheet: Screen, animated: Bool)
  /// Takes away one of `sheets`, and those above it.
  func dismiss(_ sheet: Screen, animated: Bool)
}

extension Navigator {
  /// Finishes the coordinators whose screens have left `stack` and `sheets`.
  ///
  /// Call it when a transition has ended, completed or cancelled, and never during a swipe.
  public func didSettle() {
    let shown = Set((stack + sheets).map(ObjectIdentifier.init))
    ledger.release { !shown.contains(ObjectIdentifier($0)) }
  }

  func shows(_ screen: Screen) -> Bool { (stack + sheets).contains { $0 === screen } }

  /// Runs `edit`, and finishes the coordinators whose last screens it removed.
  ///
  /// This does not call `didSettle()`, which would also treat a screen as gone while the user is
  /// swiping it away and may still cancel the swipe.
  func change(_ edit: () -> Void) {
    let before: [Screen] = stack + sheets
    edit()
    let gone: [Screen] = before.filter { !shows($0) }
    ledger.release { screen in gone.contains { $0 === screen } }
  }

  /// Removes every screen that these coordinators own. Sheets above one of theirs go too.
  func removeScreens(of owners: [FlowNode], animated: Bool) {
    let isTheirs: (Screen) -> Bool = { screen in
      owners.contains { $0 === self.ledger.owner(of: screen) }
    }
    change {
      if let lowest: Screen = sheets.first(where: isTheirs) { dismiss(lowest, animated: animated) }
      let kept: [Screen] = stack.filter { !isTheirs($0) }
      if kept.count < stack.count { setStack(kept, animated: animated && !kept.isEmpty) }
    }
  }
}
