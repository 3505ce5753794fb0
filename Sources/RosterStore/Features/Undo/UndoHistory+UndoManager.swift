#if canImport(Darwin) || HAS_UNDO_MANAGER
  import Foundation

  extension UndoHistory {
    /// Puts the steps, by name, on a manager's stack, so that the Edit menu and shaking undo them.
    ///
    /// `onFailure` is called when an undo or redo that the manager began fails. Pass nil for
    /// `manager` to take the steps off its stack again.
    public func connect(
      to manager: UndoManager?, onFailure: @escaping @MainActor (any Error) -> Void
    ) {
      let old = mirror as? UndoManagerMirror
      old?.onFailure = onFailure
      guard old == nil || old?.manager !== manager else { return }
      old?.removeAll()
      mirror = manager.map { UndoManagerMirror(of: self, in: $0, onFailure: onFailure) }
      for step in undoSteps { mirror?.didAdd(step) }
    }
  }

  /// Keeps one action in an `UndoManager` for each step.
  ///
  /// A manager needs the redo to be registered before its undo handler returns, but the write is
  /// asynchronous. So an action moves to the manager's other stack at once, and its step is
  /// reversed afterwards.
  @MainActor private final class UndoManagerMirror: UndoMirror {
    /// The target of one step's action.
    @MainActor private final class Action {
      let step: UndoStep
      /// Whether it is on the manager's redo stack.
      var isUndone: Bool = false
      /// How many times it has moved between the stacks without its step having been reversed yet.
      var lead: Int = 0

      init(_ step: UndoStep) { self.step = step }
    }

    private(set) weak var manager: UndoManager?
    var onFailure: @MainActor (any Error) -> Void
    private weak var history: UndoHistory?
    private var actions: [ObjectIdentifier: Action] = [:]

    init(
      of history: UndoHistory, in manager: UndoManager,
      onFailure: @escaping @MainActor (any Error) -> Void
    ) {
      self.history = history
      self.manager = manager
      self.onFailure = onFailure
    }

    func didAdd(_ step: UndoStep) {
      let action = Action(step)
      actions[ObjectIdentifier(step)] = action
      guard let manager else { return }
      // By default a manager makes one undo of all that is registered in a pass of the run loop.
      // Turn that off for a moment, so that each step gets a group of its own.
      let groupsByEvent: Bool = manager.groupsByEvent
      let isInEventGroup: Bool = groupsByEvent && manager.groupingLevel == 1
      manager.groupsByEvent = false
      if isInEventGroup { manager.endUndoGrouping() }
      manager.beginUndoGrouping()
      register(action)
      // If the run loop has opened a group, it expects to find one to close.
      if !isInEventGroup { manager.endUndoGrouping() }
      manager.groupsByEvent = groupsByEvent
    }

    /// Moves a step's action to the stack that matches the step. They differ if the app has called
    /// the history's `undo()` or `redo()` itself, or if a reversal has failed. An action that is
    /// not on top of its stack cannot be moved, and is removed.
    func didReverse(_ step: UndoStep) {
      guard let manager, let action = actions[ObjectIdentifier(step)], action.lead == 0,
        action.isUndone != step.isUndone
      else { return }
      // `undo()` closes the group that the manager has opened for the current event, but raises an
      // exception if any other group is open.
      let hasNoOtherGroup: Bool = manager.groupingLevel <= (manager.groupsByEvent ? 1 : 0)
      if hasNoOtherGroup {
        if step.isUndone, manager.undoActionName == step.name { manager.undo() }
        if !step.isUndone, manager.redoActionName == step.name { manager.redo() }
      }
      if action.isUndone != step.isUndone { didForget(step) }
    }

    func didForget(_ step: UndoStep) {
      guard let action = actions.removeValue(forKey: ObjectIdentifier(step)) else { return }
      manager?.removeAllActions(withTarget: action)
    }

    func removeAll() { for action in actions.values { didForget(action.step) } }

    private func register(_ action: Action) {
      // A manager does not retain its targets, so the handler retains the action. It retains the
      // history too, which the manager might otherwise outlive.
      manager?.registerUndo(withTarget: action) { [history] _ in
        history.map { self.perform(action, in: $0) }
      }
      manager?.setActionName(action.step.name)
    }

    private func perform(_ action: Action, in history: UndoHistory) {
      action.isUndone.toggle()
      register(action)
      let step: UndoStep = action.step
      let isUndone: Bool = action.isUndone
      // If the app has reversed the step itself, the action has now merely caught up with it.
      guard action.lead > 0 || step.isUndone != isUndone else { return }
      action.lead += 1
      Task {
        do {
          try await history.reverse { step.isUndone == isUndone ? nil : step }
        } catch {
          onFailure(error)
        }
        action.lead -= 1
        didReverse(step)
      }
    }
  }
#endif
