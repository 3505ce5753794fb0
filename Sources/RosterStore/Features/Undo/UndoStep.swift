/// One step of a history.
@MainActor final class UndoStep {
  let name: String
  /// A later step with the same key joins this one. Nil once none may.
  var key: AnyHashable?
  /// What was last written for this step: by `record`, or by its latest undo or redo. Reversing the
  /// step takes these back.
  var differences: RowDifferences
  var lastCommit: ContinuousClock.Instant
  var isUndone: Bool = false
  /// Whether it has left the history.
  var isForgotten: Bool = false

  /// The bytes of memory that its history may take.
  private let historySize: Int

  init(name: String, key: AnyHashable?, _ result: RecordedWrites, historySize: Int) {
    self.historySize = historySize
    self.name = name
    self.key = key
    differences = result.differences
    lastCommit = result.lastCommit
  }

  /// How much of `historySize` the step uses up. Bytes in the file are scaled down so that a
  /// full file counts as full memory. A step counts for three quarters of the limit at most, so
  /// that a very large one does not push out all others.
  var size: Int {
    let filed: Int = differences.filedSize / (Limits.undoFileSize / historySize)
    return min(256 + name.utf8.count + differences.size + filed, historySize / 4 * 3)
  }
}

/// A step whose `record` is still running.
@MainActor final class OpenStep {
  let name: String
  let key: AnyHashable?
  let recording: Recording
  /// How many `record` calls it waits for: its own, and those that have joined it.
  var depth: Int = 1

  init(name: String, key: AnyHashable?, recording: Recording) {
    self.name = name
    self.key = key
    self.recording = recording
  }
}

/// Shows a history's steps somewhere else, such as in a system's Edit menu.
@MainActor protocol UndoMirror {
  func didAdd(_ step: UndoStep)
  func didReverse(_ step: UndoStep)
  func didForget(_ step: UndoStep)
}
