/// The live lists and live values that are woken after commits. It can be used on any thread, and
/// calls `wake` closures with none of its locks held.
final class Subscriptions: Sendable {
  private struct Subscriber {
    /// Nil until it is known which tables are read.
    var tables: [String]?
    var bookmark: Bookmark?
    let wake: @Sendable () -> Void
  }

  private struct Registry {
    var entries: [ObjectIdentifier: Subscriber] = [:]
    /// By table.
    var audiences: [String: Audience] = [:]
    /// Those whose tables are not known, and who are woken by every commit.
    var undecided: Set<ObjectIdentifier> = []

    /// Changes, adds or removes a subscriber.
    mutating func update(_ id: ObjectIdentifier, _ change: (inout Subscriber?) -> Void) {
      undecided.remove(id)
      for table in entries[id]?.tables ?? [] { audiences[table]?.remove(id) }
      change(&entries[id])
      guard let entry = entries[id] else { return }
      if entry.tables == nil { undecided.insert(id) }
      for table in entry.tables ?? [] {
        if audiences[table] == nil { audiences[table] = Audience(of: table) }
        audiences[table]?.add(id)
      }
    }
  }

  private let registry: Locked<Registry> = .init(Registry())

  /// The last error of background work, and the number of failures in a row, by table. The key is
  /// nil for work that affects every table.
  private let failures: Locked<[String?: (error: RosterError, count: Int)]> = .init([:])

  var isEmpty: Bool { registry.withLock { $0.entries.isEmpty } }

  func add(_ owner: AnyObject, wake: @escaping @Sendable () -> Void) {
    update(owner) { $0 = Subscriber(wake: wake) }
  }

  func remove(_ owner: AnyObject) {
    // The entry may hold the last reference to its owner, so release it outside the lock.
    var entry: Subscriber?
    update(owner) { entry = $0.take() }
    withExtendedLifetime(entry) {}
  }

  /// Has `owner` woken only by commits to these tables. Nil means every table.
  func follow(_ tables: Set<String>?, for owner: AnyObject) {
    update(owner) { $0?.tables = tables.map(Array.init) }
  }

  /// Keeps the log entries after a bookmark from being trimmed, within the log's bounds.
  func hold(_ bookmark: Bookmark?, for owner: AnyObject) {
    update(owner) { $0?.bookmark = bookmark }
  }

  /// Records the result of some background work: nil for success. The third failure in a row wakes
  /// the affected subscribers so that they can show it, and so does the next success.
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

  /// The error of background work that has failed at least three times in a row, and affects one of
  /// these tables.
  func failure(affecting tables: Set<String>) -> RosterError? {
    failures.withLock { failures in
      failures.first { $1.count >= 3 && $0.map(tables.contains) != false }?.value.error
    }
  }

  /// For each table that a list follows, the cursor of the list that is furthest behind.
  var oldestCursors: [String: Int64] {
    registry.withLock { registry in
      registry.entries.values.reduce(into: [:]) {
        $0.merge($1.bookmark?.cursors ?? [:], uniquingKeysWith: min)
      }
    }
  }

  func oldestCursor(in table: String) -> Int64? {
    registry.withLock { $0.entries.values.compactMap { $0.bookmark?.cursors[table] }.min() }
  }

  /// Wakes the subscribers that follow one of the changed tables, or all of them if `changed` is
  /// nil. A list whose bookmark can skip the commit, going by `digests`, is not woken.
  func wake(_ changed: Set<String>? = nil, digests: [String: CommitDigest] = [:]) {
    let wakes: [@Sendable () -> Void] = registry.withLock { registry in
      guard let changed else { return registry.entries.values.map(\.wake) }
      let entries: [ObjectIdentifier: Subscriber] = registry.entries
      var concerned: Set<ObjectIdentifier> = registry.undecided
      for table in changed {
        concerned.formUnion(
          registry.audiences[table]?.pass(digests[table]) { entries[$0]?.bookmark } ?? [])
      }
      return concerned.compactMap { registry.entries[$0]?.wake }
    }
    for wake in wakes { wake() }
  }

  private func update(_ owner: AnyObject, _ change: (inout Subscriber?) -> Void) {
    registry.withLock { $0.update(ObjectIdentifier(owner), change) }
  }
}
