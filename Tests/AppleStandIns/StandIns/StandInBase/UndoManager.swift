/// Two stacks of groups of actions.
@MainActor public final class UndoManager {
  private struct Group {
    var name = ""
    var actions: [(target: ObjectIdentifier, run: @MainActor () -> Void)] = []
  }

  /// Not in Foundation.
  public let faults = Faults()
  public var groupsByEvent = true
  public private(set) var groupingLevel = 0
  public private(set) var isUndoing = false
  public private(set) var isRedoing = false
  private var undoStack: [Group] = []
  private var redoStack: [Group] = []
  private var open = Group()
  /// Whether this pass of the run loop has opened a group, and so will close one.
  private var hasEventGroup = false

  public init() {}

  public var canUndo: Bool { !undoStack.isEmpty || !open.actions.isEmpty }
  public var canRedo: Bool { !redoStack.isEmpty }
  public var undoActionName: String {
    open.actions.isEmpty ? undoStack.last?.name ?? "" : open.name
  }
  public var redoActionName: String { redoStack.last?.name ?? "" }

  public func beginUndoGrouping() {
    openEventGroup()
    groupingLevel += 1
  }

  public func endUndoGrouping() {
    guard faults.require(groupingLevel > 0, "No group is open") else { return }
    groupingLevel -= 1
    guard groupingLevel == 0 else { return }
    if !open.actions.isEmpty {
      if isUndoing { redoStack.append(open) } else { undoStack.append(open) }
    }
    open = Group()
  }

  /// Not in Foundation. Ends a pass of the run loop.
  public func endEvent() {
    if hasEventGroup { endUndoGrouping() }
    hasEventGroup = false
  }

  public func registerUndo<Target: AnyObject>(
    withTarget target: Target, handler: @escaping @MainActor (Target) -> Void
  ) {
    openEventGroup()
    guard faults.require(groupingLevel > 0, "An action needs a group") else { return }
    if !isUndoing, !isRedoing { redoStack = [] }
    let run: @MainActor () -> Void = { [weak target, faults] in
      faults.require(target != nil, "A target was released")
      target.map(handler)
    }
    open.actions.append((ObjectIdentifier(target), run))
  }

  public func setActionName(_ name: String) {
    openEventGroup()
    faults.require(groupingLevel > 0, "A name needs a group")
    open.name = name
  }

  public func removeAllActions(withTarget target: Any) {
    let gone = ObjectIdentifier(target as AnyObject)
    func purged(_ stack: [Group]) -> [Group] {
      stack.map { Group(name: $0.name, actions: $0.actions.filter { $0.target != gone }) }
        .filter { !$0.actions.isEmpty }
    }
    open.actions.removeAll { $0.target == gone }
    (undoStack, redoStack) = (purged(undoStack), purged(redoStack))
  }

  public func undo() {
    endEvent()
    guard faults.require(groupingLevel == 0, "Undo with a group open"),
      let group = undoStack.popLast()
    else { return }
    isUndoing = true
    perform(group)
    isUndoing = false
  }

  public func redo() {
    endEvent()
    guard faults.require(groupingLevel == 0, "Redo with a group open"),
      let group = redoStack.popLast()
    else { return }
    isRedoing = true
    perform(group)
    isRedoing = false
  }

  private func perform(_ group: Group) {
    groupingLevel = 1
    for action in group.actions.reversed() { action.run() }
    endUndoGrouping()
  }

  private func openEventGroup() {
    guard groupsByEvent, groupingLevel == 0 else { return }
    groupingLevel = 1
    hasEventGroup = true
  }
}
