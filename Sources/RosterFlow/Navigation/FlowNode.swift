/// A coordinator's place in the tree, whatever its screens and result. It decides who finishes.
@MainActor final class FlowNode {
  struct Child {
    let coordinator: any Coordinator
    let node: FlowNode
    let onFinish: () -> Void
  }

  private let navigator: any Navigator
  private weak var parent: FlowNode?
  private(set) var children: [Child] = []
  private(set) var isFinished: Bool = false
  var hasShownScreen: Bool = false
  /// Whether the navigator stands in a sheet of the parent's, which takes all its screens along.
  var isInContainer: Bool = false

  init(_ navigator: any Navigator) { self.navigator = navigator }

  var depth: Int { parent.map { $0.depth + 1 } ?? 0 }

  /// Whether the child may start: it does so once, and only under a parent that is running.
  func adopt(_ child: Child) -> Bool {
    let isAncestor = sequence(first: self, next: \.parent).contains { $0 === child.node }
    guard !isFinished, !child.node.isFinished, child.node.parent == nil, !isAncestor else {
      return false
    }
    child.node.parent = self
    children.append(child)
    return true
  }

  /// A root has nobody to return to, so it outlasts its screens.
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
    let parent: FlowNode? = parent
    for node in ending { node.parent?.drop(node) }
    // A parent with no screens of its own that was handed a result decides what comes next.
    guard let parent else { return }
    if parent.hasShownScreen || (!hasResult && parent.children.isEmpty) { parent.finishIfLeft() }
  }

  /// The navigator whose screens keep this coordinator running.
  private var host: any Navigator { isInContainer ? parent?.navigator ?? navigator : navigator }

  /// Innermost first.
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
