/// A coordinator's node in the tree of parents and children. It decides when coordinators finish.
@MainActor final class FlowNode {
  /// A child that has started. Its parent keeps the coordinator alive until it finishes.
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
  /// Whether this coordinator has its own navigator, inside a sheet that its parent presents. Its
  /// screens then go away with that sheet, and are not removed one by one.
  var isInContainer: Bool = false

  init(_ navigator: any Navigator) { self.navigator = navigator }

  /// The number of ancestors, which is 0 for a root.
  var depth: Int { parent.map { $0.depth + 1 } ?? 0 }

  /// Adds a child and returns true. Returns false instead if the child has already started, or if
  /// this node or the child has finished.
  func adopt(_ child: RunningChild) -> Bool {
    let isAncestor = sequence(first: self, next: \.parent).contains { $0 === child.node }
    let hasStarted = child.node.parent != nil || isAncestor
    guard !isFinished, !child.node.isFinished, !hasStarted else { return false }
    child.node.parent = self
    children.append(child)
    return true
  }

  /// Finishes this coordinator if all its screens have gone. A root keeps running, because it has
  /// no parent to return to.
  func finishIfLeft() {
    if parent != nil, !isShowing { finish(hasResult: false, animated: true) }
  }

  /// Finishes this coordinator and its descendants: removes their screens, calls each `onFinish`,
  /// and then finishes the parent too if it has nothing left to show.
  func finish(hasResult: Bool, animated: Bool) {
    guard !isFinished else { return }
    let ending: [FlowNode] = subtree
    // Mark them all first, so that none of them can show a screen from an `onFinish`.
    for node in ending { node.isFinished = true }
    // A container keeps its contents, so that it does not go blank while it slides away.
    let contained: [any Navigator] = ending.filter(\.isInContainer).map(\.navigator)
    for host in ending.map(\.host) where !contained.contains(where: { $0 === host }) {
      host.removeScreens(of: ending, animated: animated)
    }
    // Hold on to the parent, because `drop` clears the property.
    let parent = parent
    for node in ending { node.parent?.drop(node) }
    guard let parent else { return }
    // A parent that has never shown a screen keeps running if it has a result to act on, or other
    // children. Any other parent finishes if none of its screens is left.
    let parentHasWork = hasResult || !parent.children.isEmpty
    if parent.hasShownScreen || !parentHasWork { parent.finishIfLeft() }
  }

  /// The navigator in which this coordinator must have a screen to keep running. For a coordinator
  /// in a container that is the parent's navigator, which shows the container.
  private var host: any Navigator { isInContainer ? parent?.navigator ?? navigator : navigator }

  /// This node and all below it, children before their parents and the newest child first.
  private var subtree: [FlowNode] { children.reversed().flatMap(\.node.subtree) + [self] }

  /// Whether `host` shows a screen of this coordinator, or of a descendant with the same host.
  private var isShowing: Bool {
    host.ledger.hasScreen(of: self)
      || children.contains { $0.node.host === host && $0.node.isShowing }
  }

  /// Removes a finished child, and calls its `onFinish`.
  private func drop(_ node: FlowNode) {
    guard let index: Int = children.firstIndex(where: { $0.node === node }) else { return }
    node.parent = nil
    children.remove(at: index).onFinish()
  }
}
