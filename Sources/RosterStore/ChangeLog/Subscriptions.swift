/// Who wants to hear of commits: live lists and live values.
final class Subscriptions: Sendable {
  private struct Entry {
    /// Nil until it is known which tables are read.
    var tables: Set<String>?
    var cursors: [String: Int64] = [:]
    let wake: @Sendable () -> Void
  }

  private let entries: Locked<[ObjectIdentifier: Entry]> = .init([:])

  /// Background work that has failed, and how often in a row: by table, or nil for all.
  private let failures: Locked<[String?: (error: RosterError, count: Int)]> = .init([:])

  var isEmpty: Bool { entries.withLock { $0.isEmpty } }

  func add(_ owner: AnyObject, wake: @escaping @Sendable () -> Void) {
    entries.withLock { $0[ObjectIdentifier(owner)] = Entry(wake: wake) }
  }

  func remove(_ owner: AnyObject) {
    // Released after the lock, in case it is the last hold on its owner.
    let entry: Entry? = entries.withLock { $0.removeValue(forKey: ObjectIdentifier(owner)) }
    withExtendedLifetime(entry) {}
  }

  /// Narrows what wakes `owner`. Nil is every table.
  func follow(_ tables: Set<String>?, for owner: AnyObject) {
    entries.withLock { $0[ObjectIdentifier(owner)]?.tables = tables }
  }

  /// Keeps the log entries after these cursors from being trimmed, within the log's bounds.
  func hold(_ cursors: [String: Int64], for owner: AnyObject) {
    entries.withLock { $0[ObjectIdentifier(owner)]?.cursors = cursors }
  }

  /// Records how some background work went. Three failures in a row count as one that persists.
  func report(_ error: (any Error)?, affecting table: String?) {
    // Another connection's lock is no fault.
    guard error?.rosterCode != .busy else { return }
    let isNews: Bool = failures.withLock { failures in
      let count: Int = failures[table]?.count ?? 0
      failures[table] = (error as? RosterError).map { ($0, count + 1) }
      return error == nil ? count >= 3 : count == 2
    }
    if isNews { wake(table.map { [$0] }) }
  }

  /// A failure of background work on one of these tables that persists.
  func failure(affecting tables: Set<String>) -> RosterError? {
    failures.withLock { failures in
      failures.first { $1.count >= 3 && $0.map(tables.contains) != false }?.value.error
    }
  }

  func oldestCursor(in table: String) -> Int64? {
    entries.withLock { $0.values.compactMap { $0.cursors[table] }.min() }
  }

  /// Wakes those who follow one of the changed tables, or everyone if they are not known.
  func wake(_ changed: Set<String>? = nil) {
    let wakes: [@Sendable () -> Void] = entries.withLock { entries in
      entries.values.compactMap { entry in
        guard let changed, let tables = entry.tables else { return entry.wake }
        return tables.isDisjoint(with: changed) ? nil : entry.wake
      }
    }
    for wake in wakes { wake() }
  }
}
