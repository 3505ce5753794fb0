/// The rows of a list that could not be read. Whichever thread meets one records it.
final class RowErrors: Sendable {
  /// By integer key. The key nil is for a failure to read a whole page or a referenced row.
  private let errors: Locked<[Int64?: any Error]> = .init([:])
  private let missed: Locked<Bool> = .init(false)
  /// A failure of the store's background work, which may leave the list behind.
  private let background: Locked<RosterError?> = .init(nil)
  private let didChange: @Sendable () -> Void

  init(didChange: @escaping @Sendable () -> Void) { self.didChange = didChange }

  var first: (any Error)? {
    errors.withLock { $0.min { $0.key ?? .min < $1.key ?? .min }?.value } ?? background.current
  }

  func setBackgroundFailure(_ error: RosterError?) {
    if background.exchange(error)?.description != error?.description { didChange() }
  }

  /// Whether a view may have drawn blank rows that a later read would find.
  var hasMissedRows: Bool { missed.current }

  func record(_ error: any Error, row: Int64?) {
    if [.closed, .suspended].contains(error.rosterCode) { return }
    // Keep only a few. One is enough to report, and the others recur when their rows are read.
    let isNew: Bool = errors.withLock { $0.count < 64 && $0.updateValue(error, forKey: row) == nil }
    if isNew { didChange() }
  }

  /// Records a read of the store that failed as a whole.
  func recordMiss(_ error: any Error) {
    record(error, row: nil)
    guard error.mayPass || error.rosterCode == .suspended else { return }
    if !missed.exchange(true) { didChange() }
  }

  /// Returns `hasMissedRows` and resets it. If it was true, the caller must have the view reload.
  func takeMissedRows() -> Bool {
    guard missed.exchange(false) else { return false }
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
}
