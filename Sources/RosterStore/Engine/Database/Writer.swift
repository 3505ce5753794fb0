import Foundation

/// Runs a controller's writes one at a time, on one connection.
///
/// A write goes through these stages:
///
/// 1. Connect, if there is no usable connection.
/// 2. Upgrade the file, if that was put off or another program has changed the layout.
/// 3. In one transaction, run `WriteContext.run`: repair, the caller's closure, and the checks.
/// 4. After the commit, tell the observers and wake the subscribers.
/// 5. Tell the housekeeper, whether or not the write succeeded.
///
/// The writer also polls for other connections' commits. `PRAGMA data_version` ignores a
/// connection's own commits, so this is the only connection on which a change in it always means
/// that someone else has written.
///
/// Call every method on `queue`, which guards all mutable state except `running`. That has a lock,
/// so `isCurrent` and `isRunningOrigin` can be read on any thread.
final class Writer: @unchecked Sendable {
  /// The seconds between two looks for another connection's commits, while anyone is listening.
  static let pollInterval: Double = 0.25

  /// Identifies one write. Tasks that the write's closure starts inherit it as a task-local value.
  private struct Origin: Equatable {
    let writer: ObjectIdentifier
    let number: Int
  }

  private static let origin: TaskLocal<Origin?> = .init(wrappedValue: nil)

  /// The queue has no quality of service of its own, since that would also be the minimum for
  /// polling. Each piece of work brings its own.
  let queue: DispatchQueue = .init(label: "Roster.writer")
  private let file: StoreFile
  private let subscriptions: Subscriptions
  /// Nil where the program only reads.
  let housekeeper: Housekeeper?
  /// The thread and the number of the write that is running, if there is one.
  private let running: Locked<(thread: Thread, number: Int)?> = .init(nil)

  // Only `queue` touches these.
  private var context: ReadContext? {
    // Release the old connection's `FileClaim` first. The connection can close cleanly only once
    // the claim has gone.
    willSet {
      housekeeper?.context = newValue
      sharedCursors = newValue?.connection.claim.map(SharedCursors.init)
    }
  }
  private var sharedCursors: SharedCursors?
  /// Set while the file has to be brought in line with the models before it is written.
  private var awaitsUpgrade: Bool = false
  private let poll: Alarm
  private let warmUp: Alarm
  /// What `PRAGMA data_version` gave at the last poll on this connection.
  private var dataVersion: Int64?
  /// How many writes have begun, which is also the number of the latest.
  private var writes: Int = 0

  init(file: StoreFile, subscriptions: Subscriptions) {
    self.file = file
    self.subscriptions = subscriptions
    poll = Alarm(on: queue)
    warmUp = Alarm(on: queue)
    housekeeper =
      file.catalog.onlyReads ? nil : Housekeeper(queue: queue, subscriptions: subscriptions)
    housekeeper?.catchUp = { [weak self] in try self?.catchUpDerivedData() }
  }

  /// Whether the caller is inside a write's closure.
  var isCurrent: Bool { running.withLock { $0 != nil && $0?.thread === Thread.current } }

  /// Whether the caller's task was started by a write that is still running. That write may be
  /// waiting for the task. See `Database+Reentry.swift`.
  var isRunningOrigin: Bool {
    guard let origin = Writer.origin.get(), origin.writer == ObjectIdentifier(self) else {
      return false
    }
    return running.current?.number == origin.number
  }

  /// Runs an app's closure inside `write`, and marks the tasks that it starts for
  /// `isRunningOrigin`.
  func markingTasks<T>(_ body: () throws -> T) rethrows -> T {
    try Writer.origin.withValue(
      Origin(writer: ObjectIdentifier(self), number: writes), operation: body)
  }

  func open(givingWayTo readers: ReaderPool) throws {
    let (context, isUpgraded) = try file.open()
    self.context = context
    awaitsUpgrade = !isUpgraded
    // A program that always exits straight after its write never gets to run maintenance, so deal
    // with a long WAL now.
    if file.walSize >= Maintenance.walLimit * Maintenance.pageSize {
      housekeeper?.maintain(freesSpace: true)
    }
    housekeeper?.didWrite()
    guard file.catalog.trustedVersion != nil else { return }
    // Each connection has to parse the whole schema. So the first read gets the one that has done so.
    dropConnection()
    readers.adopt(context)
    // Once the first screen is up, do what the first write would otherwise wait for.
    warmUp.set(in: Writer.pollInterval) { [weak self, catalog = file.catalog] in
      DispatchQueue.global(qos: .utility).async { _ = catalog.models }
      guard let context = try? self?.connected() else { return }
      try? context.connection.transaction(writing: false, context.verify)
    }
  }

  /// Makes the checks that opening has put off.
  func finishOpening() throws {
    guard file.catalog.trustedVersion != nil, try !file.catalog.confirmLayouts() else { return }
    // If this fails, the next write tries again.
    awaitsUpgrade = true
    awaitsUpgrade = try !file.upgrader.prepare(connected())
    subscriptions.wake()
  }

  /// Throws for a controller that only reads.
  func checkMayWrite() throws {
    guard file.catalog.onlyReads else { return }
    throw RosterError(
      .readOnly, "\(file.url.path) was opened with `init(reading:)`, which never changes a store.")
  }

  /// Runs `body` in a write transaction. `lockWait` replaces the usual number of seconds to wait
  /// for another connection's lock.
  func write<T>(
    lockWait: Double? = nil, followers: [any WriteFollower] = [],
    _ body: (WriteContext) throws -> T
  ) throws -> T {
    try checkMayWrite()
    try finishOpening()
    let context: ReadContext = try connected()
    writes += 1
    running.withLock { $0 = (Thread.current, writes) }
    defer { running.withLock { $0 = nil } }
    defer { housekeeper?.didWrite() }
    context.connection.lockWait = lockWait ?? file.lockWait
    let writer = WriteContext(context)
    let result: T
    do {
      result = try upgradedTransaction(in: context) {
        try writer.run(observedBy: followers.compactMap { $0.observer(of: context) }, body)
      }
    } catch {
      recover(from: error.rosterCode, on: context.connection)
      throw error
    }
    guard !writer.changedTables.isEmpty else { return result }
    for observer in writer.observers { observer.didCommit() }
    // An app's own triggers may have written any table.
    subscriptions.wake(
      context.hasAppTriggers ? nil : writer.changedTables, digests: writer.log.digests)
    return result
  }

  /// Runs `body` in a write transaction, on a file that has this program's layouts.
  ///
  /// Another program with other indexes or rules may have changed the layouts, and may do so again
  /// between the upgrade and the write. So this checks inside the transaction, and gives up with
  /// `busy` after ten tries.
  private func upgradedTransaction<T>(in context: ReadContext, _ body: () throws -> T) throws -> T {
    for _ in 0..<10 {
      if awaitsUpgrade {
        try file.upgrader.upgrade(context)
        awaitsUpgrade = false
        subscriptions.wake()
      }
      let result: T? = try context.connection.transaction(writing: true) {
        try context.verify()
        awaitsUpgrade = !context.otherLayouts.isEmpty || !context.isCurrentFormat
        return awaitsUpgrade ? nil : .some(try body())
      }
      if let result { return result }
    }
    throw RosterError(busy: file.url.path)
  }

  /// Replaces the store's whole contents, in one transaction, with the store that `stage` prepares.
  /// A feature may have it merged instead.
  func replaceStore(with stage: (_ live: ReadContext) throws -> StagedStore) throws {
    try checkMayWrite()
    try finishOpening()
    let context: ReadContext = try connected()
    context.connection.lockWait = file.lockWait
    do {
      try context.connection.transaction(writing: false, context.verify)
      let staged: StagedStore = try stage(context)
      if context.features.contains(where: \.mergesBackups) {
        return try staged.read { backup in
          try write { for feature in context.features { try feature.merge(backup, with: $0) } }
        }
      }
      try staged.copy(over: context.connection)
    } catch {
      recover(from: error.rosterCode, on: context.connection)
      throw error
    }
    // The new contents have a history of their own, so `checkNestedTypes` starts afresh.
    file.catalog.lastFill.exchange(nil)
    subscriptions.wake()
    // What the store held before would stay in the WAL.
    housekeeper?.maintain(freesSpace: true)
  }

  /// Leaves no byte of a deleted or replaced value in the store's files, and no unused space.
  func compact() throws {
    try checkMayWrite()
    let context: ReadContext = try connected()
    let connection: Connection = context.connection
    connection.lockWait = file.lockWait
    // Give the lists up to a second to catch up. One that is behind needs the log's old values, and
    // has to reload without them.
    let heads: [String: Int64] = try connection.transaction(writing: false) {
      try context.verify()
      return try context.heads(of: context.tables.keys)
    }
    connection.lockWait = 1
    _ = connection.keepTrying {
      heads.allSatisfy { subscriptions.oldestCursor(in: $0) ?? $1 >= $1 }
    }
    try write { try $0.forgetOldValues() }
    connection.lockWait = file.lockWait
    do {
      try connection.vacuum()
      guard try connection.emptyWAL() else { throw RosterError(busy: connection.path) }
    } catch {
      recover(from: error.rosterCode, on: connection)
      throw error
    }
  }

  /// Starts or stops polling for other connections' commits, and updates the cursors that other
  /// controllers see.
  func setPolling(_ isOn: Bool) {
    sharedCursors?.show(isOn ? subscriptions.oldestCursors : [:])
    guard isOn != poll.isSet else { return }
    guard isOn else { return poll.cancel() }
    // Connecting now would compete with a launch's first read.
    if warmUp.isSet, context == nil { lookAgainLater() } else { keepLookingForCommits() }
  }

  /// Whether another look for commits is due. It can be read on any thread.
  var isPolling: Bool { poll.isSet }

  private func keepLookingForCommits() {
    lookForCommits()
    guard !subscriptions.isEmpty else { return sharedCursors?.show([:]) ?? () }
    lookAgainLater()
  }

  private func lookAgainLater() {
    poll.set(in: Writer.pollInterval) { [weak self] in self?.keepLookingForCommits() }
  }

  /// Lets go of the file. The next write connects again.
  func disconnect(forGood: Bool) {
    warmUp.cancel()
    setPolling(false)
    housekeeper?.willDisconnect(forGood: forGood)
    dropConnection()
  }

  /// Makes the writer usable again after a failed write.
  private func recover(from code: RosterError.Code?, on connection: Connection) {
    // If SQLite cannot open a file for writing, for whatever reason, the connection stays read-only
    // for good. If the file is writable now, a new connection may succeed.
    let mayWriteAnew: Bool =
      code == .readOnly && connection.frozenAt == nil
      && FileManager.default.isWritableFile(atPath: connection.path)
    if connection.isInTransaction || mayWriteAnew { dropConnection() }
    // The failed write has filled the disk with a WAL that holds nothing of use.
    if code == .diskFull { housekeeper?.maintain(freesSpace: true) }
  }

  private func dropConnection() {
    context = nil
    dataVersion = nil
  }

  private func connected() throws -> ReadContext {
    if let context, file.canReuse(context) { return context }
    dropConnection()
    let context: ReadContext = try file.connect()
    self.context = context
    return context
  }

  /// Wakes the subscribers if another connection has committed since the last poll.
  private func lookForCommits() {
    do {
      let connection: Connection = try connected().connection
      sharedCursors?.show(subscriptions.oldestCursors)
      connection.lockWait = 0
      let version: Int64? = try connection.integer("PRAGMA data_version")
      subscriptions.report(nil, affecting: nil)
      guard version != dataVersion else { return }
      dataVersion = version
      subscriptions.wake()
      housekeeper?.forgetSoon()
    } catch {
      subscriptions.report(error, affecting: nil)
    }
  }

  /// Has derived data do all the work that it has put off. It never starts an upgrade.
  private func catchUpDerivedData() throws {
    guard let context, context.otherLayouts.isEmpty, !awaitsUpgrade else { return }
    let behind: [Table] = try context.tables.values.filter { table in
      try table.derived.contains { try $0.isBehind(byMoreThan: 0, on: context.connection) }
    }
    guard !behind.isEmpty else { return }
    try write(lockWait: 0.05) { try $0.catchUp(behind.map(\.name), ifBehindByMoreThan: 0) }
  }
}
