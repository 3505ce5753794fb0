import Foundation

/// The one serial writer. It also watches for other connections' commits, since only to its own
/// connection do this controller's commits look like no change.
final class Writer: @unchecked Sendable {
  /// The seconds between two looks for another connection's commits, while anyone is listening.
  static let pollInterval: Double = 0.25

  /// One write, as the tasks that its closure starts remember it.
  private struct Origin: Equatable {
    let writer: ObjectIdentifier
    let number: Int
  }

  private static let origin: TaskLocal<Origin?> = .init(wrappedValue: nil)

  /// It has no priority of its own, which would be a floor for the polling too.
  let queue: DispatchQueue = .init(label: "Roster.writer")
  private let file: StoreFile
  private let subscriptions: Subscriptions
  /// Nil where the program only reads.
  private let housekeeper: Housekeeper?
  private let running: Locked<(thread: Thread, number: Int)?> = .init(nil)

  // Only `queue` touches these.
  private var context: ReadContext? {
    // Before the old connection closes, which it can do cleanly only once its claim has gone.
    willSet {
      housekeeper?.context = newValue
      sharedCursors = newValue?.connection.claim.map(SharedCursors.init)
    }
  }
  private var sharedCursors: SharedCursors?
  /// Set while the file has to be brought in line with the models before it is written.
  private var awaitsUpgrade: Bool = false
  private let poll: Alarm
  private var dataVersion: Int64?
  private var writes: Int = 0

  init(file: StoreFile, subscriptions: Subscriptions) {
    self.file = file
    self.subscriptions = subscriptions
    poll = Alarm(on: queue)
    housekeeper =
      file.catalog.onlyReads ? nil : Housekeeper(queue: queue, subscriptions: subscriptions)
    housekeeper?.catchUp = { [weak self] in try self?.catchUpDerivedData() }
  }

  /// Whether the caller is inside a write's closure.
  var isCurrent: Bool { running.withLock { $0 != nil && $0?.thread === Thread.current } }

  /// Whether the caller's task was started by a write that is still running, and may await it.
  var isRunningOrigin: Bool {
    guard let origin = Writer.origin.get(), origin.writer == ObjectIdentifier(self) else {
      return false
    }
    return running.current?.number == origin.number
  }

  /// Runs an app's closure inside `write`, so that the tasks which it starts know that write.
  func markingTasks<T>(_ body: () throws -> T) rethrows -> T {
    try Writer.origin.withValue(
      Origin(writer: ObjectIdentifier(self), number: writes), operation: body)
  }

  func open() throws {
    let (context, isUpgraded) = try file.open()
    self.context = context
    awaitsUpgrade = !isUpgraded
    // A program that always ends straight after its write never gets to do this afterwards.
    if file.walSize >= Maintenance.walLimit * Maintenance.pageSize {
      housekeeper?.maintain(freesSpace: true)
    }
    housekeeper?.didWrite()
  }

  /// Throws for a controller that only reads.
  func checkMayWrite() throws {
    guard file.catalog.onlyReads else { return }
    throw RosterError(
      .readOnly, "\(file.url.path) was opened with `init(reading:)`, which never changes a store.")
  }

  func write<T>(
    lockWait: Double? = nil, followers: [any WriteFollower] = [],
    _ body: (WriteContext) throws -> T
  ) throws -> T {
    try checkMayWrite()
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

  /// A write transaction on a file that is laid out as this program declares. Another program with
  /// other indexes or rules may have had it meanwhile, and may again between the upgrade and the write.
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

  /// Puts what `stage` makes in the place of all that the store holds, in one transaction.
  func replaceStore(with stage: (_ live: ReadContext) throws -> StagedStore) throws {
    try checkMayWrite()
    let context: ReadContext = try connected()
    context.connection.lockWait = file.lockWait
    do {
      try context.connection.transaction(writing: false, context.verify)
      for feature in context.features { try feature.checkMayRestore(file.url.path) }
      try stage(context).copy(over: context.connection)
    } catch {
      recover(from: error.rosterCode, on: context.connection)
      throw error
    }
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
    // A list that is behind needs the log's old values, and would have to reload without them.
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

  func setPolling(_ isOn: Bool) {
    sharedCursors?.show(isOn ? subscriptions.oldestCursors : [:])
    guard isOn != poll.isSet else { return }
    if isOn { keepLookingForCommits() } else { poll.cancel() }
  }

  private func keepLookingForCommits() {
    lookForCommits()
    poll.set(in: Writer.pollInterval) { [weak self] in self?.keepLookingForCommits() }
  }

  /// Lets go of the file. The next write connects again.
  func disconnect(forGood: Bool) {
    setPolling(false)
    housekeeper?.willDisconnect(forGood: forGood)
    dropConnection()
  }

  private func recover(from code: RosterError.Code?, on connection: Connection) {
    // Whatever keeps SQLite from opening a file for writing, it settles for reading, for good.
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

  private func catchUpDerivedData() throws {
    guard let context, context.otherLayouts.isEmpty, !awaitsUpgrade else { return }
    let behind: [Table] = try context.tables.values.filter { table in
      try table.derived.contains { try $0.isBehind(byMoreThan: 0, on: context.connection) }
    }
    guard !behind.isEmpty else { return }
    try write(lockWait: 0.05) { try $0.catchUp(behind.map(\.name), ifBehindByMoreThan: 0) }
  }

}
