/// Decides which screen comes next, so that screens need not know of one another.
///
/// A coordinator makes each screen, and gives it closures to call when the user acts. Capture
/// `self` weakly in those closures. This one asks for an address, and returns it to its parent:
///
/// ```swift
/// final class Checkout: Coordinator {
///   let flow: Flow<Screen, String>
///
///   init(navigator: any Navigator<Screen>) { flow = Flow(navigator) }
///
///   func start() {
///     push(AddressScreen(onDone: { [weak self] in self?.finish(with: $0) }))
///   }
/// }
/// ```
///
/// Here `Screen` stands for your toolkit's type of screen, such as `UIViewController`.
@MainActor public protocol Coordinator: AnyObject {
  /// What it shows, such as a view controller.
  associatedtype Screen: AnyObject
  /// The result that it passes to its parent when it finishes. Use `Void` if there is none.
  associatedtype Output

  /// The state that Roster keeps for this coordinator: its navigator and its children.
  var flow: Flow<Screen, Output> { get }
  /// Shows the first screen. Call it yourself only on the root; a parent calls `start(child)`.
  func start()
}

/// The state that Roster keeps for one coordinator.
@MainActor public final class Flow<Screen: AnyObject, Output> {
  let navigator: any Navigator<Screen>
  let node: FlowNode
  var output: Output?

  /// Makes the state of a coordinator that shows its screens through `navigator`.
  public init(_ navigator: any Navigator<Screen>) {
    self.navigator = navigator
    node = FlowNode(navigator)
  }
}

extension Coordinator {
  /// The navigator that shows this coordinator's screens. Pass it to a child that continues on the
  /// same stack.
  public var navigator: any Navigator<Screen> { flow.navigator }

  /// The children that are running, oldest first.
  public var children: [any Coordinator] { flow.node.children.map(\.coordinator) }

  /// Starts a child and keeps it until it finishes or its last screen leaves.
  ///
  /// `onFinish` runs once. It receives the child's result, or nil if the child ended without one,
  /// as it does when the user goes back.
  ///
  /// ```swift
  /// start(Checkout(navigator: navigator)) { [weak self] address in
  ///   if let address { self?.present(ReceiptScreen(address: address)) }
  /// }
  /// ```
  public func start<Child: Coordinator>(
    _ child: Child, onFinish: @escaping @MainActor (Child.Output?) -> Void = { _ in }
  ) {
    if adopt(child, onFinish: onFinish) { child.start() }
  }

  /// Presents `container` as a sheet, and starts a child in it. The container is the screen that
  /// holds the child's own navigator, such as its navigation controller.
  public func start<Child: Coordinator>(
    _ child: Child, presenting container: Screen, animated: Bool = true,
    onFinish: @escaping @MainActor (Child.Output?) -> Void = { _ in }
  ) {
    guard !navigator.shows(container), adopt(child, onFinish: onFinish) else { return }
    child.flow.node.isInContainer = child.navigator !== navigator
    navigator.ledger.claim(container, for: child.flow.node)
    navigator.present(container, animated: animated)
    child.start()
  }

  /// Ends this coordinator and its children, and takes their screens away. The parent's `onFinish`
  /// receives `output`. A second call does nothing.
  public func finish(with output: Output? = nil, animated: Bool = true) {
    guard !flow.node.isFinished else { return }
    flow.output = output
    flow.node.finish(hasResult: output != nil, animated: animated)
  }

  private func adopt<Child: Coordinator>(
    _ child: Child, onFinish: @escaping @MainActor (Child.Output?) -> Void
  ) -> Bool {
    flow.node.adopt(
      FlowNode.RunningChild(coordinator: child, node: child.flow.node) {
        onFinish(child.flow.output)
      })
  }
}
