// These methods belong to the coordinator, not the navigator, so that Roster knows which
// coordinator owns each screen. They do nothing once the coordinator has finished, so that a late
// callback cannot disturb the next flow.
extension Coordinator {
  /// Puts a screen on top of the stack, unless it is already shown.
  ///
  /// The screen belongs to this coordinator. A child finishes when its last screen leaves.
  ///
  /// ```swift
  /// func start() {
  ///   push(AddressScreen(onDone: { [weak self] in self?.finish(with: $0) }))
  /// }
  /// ```
  public func push(_ screen: Screen, animated: Bool = true) {
    guard !navigator.shows(screen) else { return }
    navigate(claiming: screen) { $0.setStack($0.stack + [screen], animated: animated) }
  }

  /// Takes the top screen away, unless it is the root.
  public func pop(animated: Bool = true) {
    guard navigator.stack.count > 1 else { return }
    navigate { $0.setStack($0.stack.dropLast(), animated: animated) }
  }

  /// Takes every screen but the root away.
  public func popToRoot(animated: Bool = true) {
    guard navigator.stack.count > 1 else { return }
    navigate { $0.setStack([$0.stack[0]], animated: animated) }
  }

  /// Makes a screen the only one on the stack.
  public func replaceRoot(with screen: Screen, animated: Bool = false) {
    navigate(claiming: screen) { $0.setStack([screen], animated: animated) }
  }

  /// Shows a screen as a sheet, unless it is already shown.
  ///
  /// This shows a receipt once a child has returned an address:
  ///
  /// ```swift
  /// start(Checkout(navigator: navigator)) { [weak self] address in
  ///   if let address { self?.present(ReceiptScreen(address: address)) }
  /// }
  /// ```
  public func present(_ screen: Screen, animated: Bool = true) {
    guard !navigator.shows(screen) else { return }
    navigate(claiming: screen) { $0.present(screen, animated: animated) }
  }

  /// Takes the top sheet away.
  public func dismiss(animated: Bool = true) {
    guard let sheet: Screen = navigator.sheets.last else { return }
    navigate { $0.dismiss(sheet, animated: animated) }
  }

  /// Makes a change through the navigator, and records this coordinator as the owner of `screen`.
  private func navigate(claiming screen: Screen? = nil, _ edit: (any Navigator<Screen>) -> Void) {
    guard !flow.node.isFinished else { return }
    if let screen { navigator.ledger.claim(screen, for: flow.node) }
    navigator.change { edit(navigator) }
  }
}
