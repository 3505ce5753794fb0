/// The rows of a list that could not be read. Whichever thread meets one records it.
final class RowErrors: Sendable {
  private let errors: Locked<[Int64?: any Error]> = .init([:])
  private let missed: Locked<Bool> = .init(false)
  private let didChange: @Sendable () -> Void

  init(didChange: @escaping @Sendable () -> Void) { self.didChange = didChange }

  var first: (any Error)? { errors.withLock { $0.min { $0.key ?? .min < $1.key ?? .min }?.value } }

  /// A nil row is a failure of no row of the list's own: a whole page, or a referenced row.
  func record(_ error: any Error, row: Int64?) {
    if [.closed, .suspended].contains((error as? RosterError)?.code) { return }
    // A few are enough to keep `error` set, and the rest are met again when they are read.
    if errors.withLock({ $0.count < 64 && $0.updateValue(error, forKey: row) == nil }) {
      didChange()
    }
  }

  /// Whether a view may have drawn blank rows that a later read would find.
  var hasMissedRows: Bool { missed.current }

  /// Records a read of the store that failed as a whole.
  func miss(_ error: any Error) {
    record(error, row: nil)
    guard let error = error as? RosterError, error.mayPass || error.code == .suspended else {
      return
    }
    if !setMissed(true) { didChange() }
  }

  /// True once after a miss, for the caller to have every row drawn again.
  func takeMissedRows() -> Bool {
    guard setMissed(false) else { return false }
    forget { $0 == nil }
    return true
  }

  func forget(where isStale: (Int64?) -> Bool) {
    let didForget: Bool = errors.withLock { errors in
      let count: Int = errors.count
      if count > 0 { errors = errors.filter { !isStale($0.key) } }
      return errors.count < count
    }
    if didForget { didChange() }
  }

  /// Returns the old value.
  private func setMissed(_ new: Bool) -> Bool {
    missed.withLock { missed in
      defer { missed = new }
      return missed
    }
  }
}

extension RosterError {
  /// Whether the cause may go away with no commit to announce it, as when a device is unlocked.
  var mayPass: Bool { [.busy, .diskFull, .inputOutput, .cannotOpen].contains(code) }
}
