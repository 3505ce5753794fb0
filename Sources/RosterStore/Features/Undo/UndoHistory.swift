import Observation

/// Steps that can be undone and redone. A step is whatever is written inside `record`.
///
/// An undo is one ordinary write, and leaves standing what anyone else has changed since. The
/// history lasts as long as this object, and drops its oldest steps when it is full.
@MainActor @Observable public final class UndoHistory {
  // A step goes through these stages:
  //
  // 1. `record` opens an `OpenStep`, and puts its `Recording` in a task-local value. Each write
  //    that the task commits adds its row differences to the recording.
  // 2. When `record` ends, `add` puts the differences on `undoSteps` as an `UndoStep`, or merges
  //    them into the previous step if the two have the same coalescing key.
  // 3. `reverse` has a `Reversal` write the old values back, and records that write too. What it
  //    recorded becomes the step's differences, and the step moves to the other stack. So a redo is
  //    just the undo of an undo.
  // 4. `forget` releases the step: when the history is full, when a new step clears `redoSteps`, or
  //    when the step can no longer be reversed.
  //
  // Calls of `record` may overlap, but `turns` makes an undo or redo run alone.

  private let controller: ModelController
  /// In both stacks, the step to reverse next is the last.
  private(set) var undoSteps: [UndoStep] = []
  private var redoSteps: [UndoStep] = []
  /// The sum of the steps' sizes, in both stacks.
  @ObservationIgnored private var size: Int = 0
  @ObservationIgnored private var openSteps: [OpenStep] = []
  @ObservationIgnored private var lastOpened: OpenStep?
  @ObservationIgnored var mirror: (any UndoMirror)?
  private let turns: Turns = .init()
  private let file: UndoFile = .init()
  private var options: StoreOptions { controller.database.catalog.options }

  /// Starts with no steps.
  public init(_ controller: ModelController) { self.controller = controller }

  /// The name of the step that `undo()` would take back. Nil where there is none.
  public var undoName: String? { undoSteps.last?.name }

  /// The name of the step that `redo()` would make again. Nil where there is none.
  public var redoName: String? { redoSteps.last?.name }

  /// Makes one step of whatever `body` writes to the store, even if `body` then throws.
  ///
  /// ```swift
  /// let history = UndoHistory(models)
  /// try await history.record("Delete Cookbook") { try await models.delete(book) }
  /// ```
  ///
  /// To undo a run of keystrokes as one, give each the same `key`. A step joins the last one if
  /// their keys are equal and nothing has been undone since. A `record` inside another is part of
  /// the outer step.
  ///
  /// - Throws: Only what `body` throws. A write in it throws `limitExceeded`, and changes nothing,
  ///   if the step would take too much memory. An `undo()` or `redo()` in it throws `misuse`.
  @discardableResult
  public func record<T>(
    _ name: String, coalescing key: AnyHashable? = nil, _ body: @MainActor () async throws -> T
  ) async rethrows -> T {
    if let outer = enclosingStep {
      outer.depth += 1
      turns.join()
      defer { leave(outer) }
      return try await body()
    }
    await turns.take(sharing: true)
    let step: OpenStep = open(name, key: key)
    defer { leave(step) }
    return try await Writer.followers.withValue(Writer.followers.get() + [step.recording]) {
      try await body()
    }
  }

  /// Takes back the last step, once the calls before this one have ended. With none, it does nothing.
  ///
  /// If the undo would break a unique key or a required reference, this throws, changes nothing and
  /// drops the step. After a failure of storage, such as a full disk, the step stays.
  public func undo() async throws { try await reverse { undoSteps.last } }

  /// Undoes the last undo, by the same rules.
  public func redo() async throws { try await reverse { redoSteps.last } }

  /// Forgets every step.
  public func removeAll() {
    let steps: [UndoStep] = undoSteps + redoSteps
    undoSteps = []
    redoSteps = []
    steps.forEach(forget)
  }

  /// Waits for earlier calls to end, and then undoes or redoes the step that `choose` returns.
  func reverse(_ choose: () -> UndoStep?) async throws {
    guard enclosingStep == nil else {
      throw RosterError(.misuse, "Nothing can be undone or redone from inside `record`.")
    }
    await turns.take()
    defer { turns.end() }
    guard let step = choose(), !step.isForgotten else { return }
    let recording = Recording(of: controller.database, file: file, sizeLimit: .max)
    do {
      try await controller.database.onWriter { [differences = step.differences] writer in
        try writer.write(followers: [recording]) { try Reversal.undo(differences, in: $0) }
      }
    } catch {
      // After these errors the step would only fail again, and block the steps beneath it.
      let forbidding: [RosterError.Code?] = [.duplicate, .missingReference, .invalidValue, .sqlite]
      if forbidding.contains(error.rosterCode) { drop(step) }
      throw error
    }
    let opposite: RowDifferences = recording.end().differences
    // An undo or redo ends a run of coalescing, for this step and for the one beneath it.
    undoSteps.last?.key = nil
    guard !step.isForgotten, !opposite.isEmpty else { return drop(step) }
    takeOut(step)
    undoSteps.last?.key = nil
    size -= step.size
    step.differences = opposite
    size += step.size
    step.isUndone.toggle()
    if step.isUndone { redoSteps.append(step) } else { undoSteps.append(step) }
    mirror?.didReverse(step)
    trim()
  }

  /// The running `record` that the calling task is inside of.
  private var enclosingStep: OpenStep? {
    let followers: [any WriteFollower] = Writer.followers.get()
    return openSteps.first { step in followers.contains { $0 === step.recording } }
  }

  /// Opens a step, or joins the last one if it is still open and has the same key. Keystrokes that
  /// overlap thus share one recording, which keeps their writes in order whichever call ends first.
  private func open(_ name: String, key: AnyHashable?) -> OpenStep {
    if let key, let step = lastOpened, step.key == key, step.depth > 0 {
      step.depth += 1
      return step
    }
    let recording = Recording(of: controller.database, file: file, sizeLimit: options.undoStepSize)
    let step = OpenStep(name: name, key: key, recording: recording)
    openSteps.append(step)
    lastOpened = step
    return step
  }

  /// Ends one `record` call. The last call to leave an open step adds it to the history.
  private func leave(_ open: OpenStep) {
    defer { turns.end() }
    open.depth -= 1
    guard open.depth == 0 else { return }
    openSteps.removeAll { $0 === open }
    add(open.recording.end(), named: open.name, key: open.key)
  }

  private func add(_ result: RecordedWrites, named name: String, key: AnyHashable?) {
    guard !result.differences.isEmpty else { return }
    while let step = redoSteps.last { drop(step) }
    // Two calls that overlap may end in another order than they wrote, so place the step by the
    // time of its last commit.
    let place: Int = (undoSteps.lastIndex { $0.lastCommit <= result.lastCommit } ?? -1) + 1
    if let key, place > 0, undoSteps[place - 1].key == key {
      let step: UndoStep = undoSteps[place - 1]
      size -= step.size
      step.differences.append(contentsOf: result.differences)
      size += step.size
      step.lastCommit = result.lastCommit
      if step.differences.isEmpty { drop(step) }
    } else {
      let step = UndoStep(name: name, key: key, result, historySize: options.undoSize)
      undoSteps.insert(step, at: place)
      size += step.size
      mirror?.didAdd(step)
    }
    trim()
  }

  private func trim() {
    while size > options.undoSize, let oldest = undoSteps.first ?? redoSteps.first {
      if oldest.isUndone { redoSteps.removeFirst() } else { undoSteps.removeFirst() }
      forget(oldest)
    }
  }

  private func drop(_ step: UndoStep) {
    guard !step.isForgotten else { return }
    takeOut(step)
    forget(step)
  }

  private func takeOut(_ step: UndoStep) {
    if let index = redoSteps.lastIndex(where: { $0 === step }) {
      redoSteps.remove(at: index)
    } else if let index = undoSteps.lastIndex(where: { $0 === step }) {
      undoSteps.remove(at: index)
    }
  }

  private func forget(_ step: UndoStep) {
    size -= step.size
    step.differences = RowDifferences()
    step.isForgotten = true
    mirror?.didForget(step)
  }
}
