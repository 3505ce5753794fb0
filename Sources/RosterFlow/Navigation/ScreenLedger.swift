/// Remembers which coordinator showed each of a navigator's screens.
@MainActor public final class ScreenLedger {
  private struct ScreenClaim {
    let screen: AnyObject
    weak var owner: FlowNode?
  }

  private var claims: [ScreenClaim] = []

  /// Makes an empty ledger, for one navigator.
  public init() {}

  func claim(_ screen: AnyObject, for owner: FlowNode) {
    claims.removeAll { $0.screen === screen }
    claims.append(ScreenClaim(screen: screen, owner: owner))
    owner.hasShownScreen = true
  }

  func owner(of screen: AnyObject) -> FlowNode? { claims.first { $0.screen === screen }?.owner }

  func hasScreen(of owner: FlowNode) -> Bool { claims.contains { $0.owner === owner } }

  /// Forgets the screens that have left, and finishes each coordinator that has none any more.
  func release(where hasLeft: (AnyObject) -> Bool) {
    let owners: [FlowNode] = claims.filter { hasLeft($0.screen) }.compactMap(\.owner)
    claims.removeAll { hasLeft($0.screen) }
    // Finish parents first. Otherwise a parent that is itself leaving could show a new screen from
    // its child's `onFinish`.
    for owner in owners.sorted(by: { $0.depth < $1.depth }) { owner.finishIfLeft() }
  }
}
