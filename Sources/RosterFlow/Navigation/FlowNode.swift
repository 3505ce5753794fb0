/// A coordinator's node in the tree of parents and children. It decides when coordinators finish.
@MainActor final class FlowNode {
  struct RunningChild {
    let coordinator: any Coordinator
    let node: FlowNode
    let onFinish: () -> Void
  }

  private let navigator: any Navigator
  private weak var parent: FlowNode?
  private(set) var children: [RunningChild] = []
  private(set) var isFinished: Bool = false
  var hasShownScreen: Bool = false
  /// Whether its navigator is inside a sheet that the parent presents. Its screens leave with that.
  var isInContainer: Bool = false

  init(_ navigator: any Navigator) { self.navigator = navigator }

  var depth: Int { parent.map { $0.depth + 1 } ?? 0 }

  /// Adds a child and returns true, unless the child has already started or either has finished.
  func adopt(_ child: RunningChild) -> Bool {
    let isAncestor = sequence(first: self, next: \.parent).contains { $0 === child.node }
    let hasStarted = child.node.parent != nil || isAncestor
    guard !isFinished, !child.node.isFinished, !hasStarted else { return false }
    child.node.parent = self
    children.append(child)
    return true
  }

  /// Finishes a child whose screens have all gone. A root goes on, as it has no parent to return to.
  func finishIfLeft() {
    if parent != nil, !isShowing { finish(hasResult: false, animated: true) }
  }

  func finish(hasResult: Bool, animated: Bool) {
    guard !isFinished else { return }
    let ending: [FlowNode] = subtree
    for node in ending { node.isFinished = true }
    // A container keeps its contents, so that it does not go blank while it slides away.
    let contained: [any Navigator] = ending.filter(\.isInContainer).map(\.navigator)
    for host in ending.map(\.host) where !contained.contains(where: { $0 === host }) {
      host.removeScreens(of: ending, animated: animated)
    }
    let parent = parent
    for node in ending { node.parent?.drop(node) }
    guard let parent else { return }
    // A parent that never showed a screen goes on if it has a result to act on, or other children.
    let parentHasWork = hasResult || !parent.children.isEmpty
    if parent.hasShownScreen || !parentHasWork { parent.finishIfLeft() }
  }

  /// The navigator whose screens keep this coordinator running.
  private var host: any Navigator { isInContainer ? parent?.navigator ?? navigator : navigator }

  /// This node and all below it, children before their parents and the newest child first.
  private var subtree: [FlowNode] { children.reversed().flatMap(\.node.subtree) + [self] }

  private var isShowing: Bool {
    host.ledger.hasScreen(of: self)
      || children.contains { $0.node.host === host && $0.node.isShowing }
  }

  private func drop(_ node: FlowNode) {
    guard let index: Int = children.firstIndex(where: { $0.node === node }) else { return }
    node.parent = nil
    children.remove(at: index).onFinish()
  }
}
