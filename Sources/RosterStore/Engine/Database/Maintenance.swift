/// Keeps the change logs and the WAL bounded. It runs between writes, on the writer's connection.
struct Maintenance {
  /// The number of pages in the WAL at which maintenance runs without waiting for the writer to be
  /// idle.
  static let walLimit: Int = 4096
  static let pageSize: Int = 4096

  /// By table, the log's head when the log was last trimmed with no list behind. A log whose head
  /// has not moved since needs no trimming.
  private var trimmedAt: [String: Int64] = [:]
  /// How many pages the WAL had when the last checkpoint failed to restart it, usually because of a
  /// reader. 0 if that checkpoint succeeded.
  private var blockedAt: Int = 0

  func isUrgent(_ context: ReadContext) -> Bool {
    let pages: Int = context.connection.walPages
    // After a reader was in the way, wait until the WAL has started again or grown by a quarter.
    let mayTryAgain: Bool = pages < blockedAt || pages >= blockedAt * 5 / 4
    return pages >= Maintenance.walLimit && mayTryAgain
  }

  /// Trims the logs, and checkpoints the WAL so that the store's file alone has every row. A
  /// checkpoint that fails loses nothing, and is tried again after the next write.
  ///
  /// - Parameter freesSpace: Whether to also shrink the WAL's file.
  /// - Returns: Whether every log was trimmed.
  mutating func run(_ context: ReadContext, subscriptions: Subscriptions, freesSpace: Bool) -> Bool
  {
    let connection: Connection = context.connection
    let lengths: Int = connection.walPages / Maintenance.walLimit
    // While reads overlap, the WAL can restart only if the writer waits for them to end. The longer
    // the WAL has grown, the longer that wait may be, up to a second.
    connection.lockWait = min(0.05 * Double(max(lengths, 1)), 1)
    let didTrim: Bool = trimLogs(context, subscriptions)
    if freesSpace || connection.walStatus?.st_size ?? 0 > 0 {
      let empties: Bool = freesSpace || lengths > 1
      let didRestart: Bool? = try? empties ? connection.emptyWAL() : connection.checkpoint()
      blockedAt = didRestart == true ? 0 : connection.walPages
    }
    return didTrim
  }

  /// Blanks the old values that the logs keep of replaced and deleted rows. It spares the entries
  /// that a list has yet to read, whether that list is in `subscriptions` or belongs to another
  /// controller.
  ///
  /// - Returns: False if it had to spare some, so that a later try is worthwhile.
  func forgetOldValues(_ context: ReadContext, keepingFor subscriptions: Subscriptions?) throws
    -> Bool
  {
    let connection: Connection = context.connection
    connection.lockWait = 1
    let cursors: SharedCursors? = connection.claim.map(SharedCursors.init)
    var isComplete = true
    var due: [(log: ChangeLog, point: Int64)] = []
    try connection.transaction(writing: false) {
      try context.verify()
      // Earlier formats have no kind of log entry for values that have been blanked.
      guard context.isCurrentFormat else { return }
      for table in context.tables.values {
        let log: ChangeLog = context.log(of: table)
        let head: Int64 = try log.head()
        guard try log.hasOldValues(through: head) else { continue }
        let point: Int64 = min(head, subscriptions?.oldestCursor(in: table.name) ?? head)
        let othersNeedThem: Bool = cursors?.anyIsBefore(point, in: table.name) ?? false
        if point < head || othersNeedThem { isComplete = false }
        if !othersNeedThem, try log.hasOldValues(through: point) { due.append((log, point)) }
      }
    }
    guard !due.isEmpty else { return isComplete }
    try connection.transaction(writing: true) {
      for (log, point) in due { try log.forgetOldValues(through: point) }
    }
    // The old values' bytes are in the WAL too. If a reader keeps it from being emptied now, they
    // go when it next restarts.
    connection.lockWait = 0.05
    _ = try? connection.emptyWAL()
    return isComplete
  }

  /// Trims every log in the file, since whoever wrote one may have ended without trimming it.
  /// A failure is reported to the lists of that table.
  private mutating func trimLogs(_ context: ReadContext, _ subscriptions: Subscriptions) -> Bool {
    var didTrim = true
    for name in context.tables.keys {
      do {
        try context.connection.transaction(writing: false, context.verify)
        try context.tables[name].map {
          try trim(context.log(of: $0), needed: subscriptions.oldestCursor(in: name))
        }
        subscriptions.report(nil, affecting: name)
      } catch {
        subscriptions.report(error, affecting: name)
        didTrim = false
      }
    }
    return didTrim
  }

  private mutating func trim(_ log: ChangeLog, needed: Int64?) throws {
    let head: Int64 = try log.head()
    guard head != trimmedAt[log.table.name] else { return }
    if let point = try log.trimPoint(head: head, needed: needed) {
      try log.connection.transaction(writing: true) { try log.trim(through: point) }
    }
    // If a list was behind, entries may have been kept for it, so look again next time.
    if needed ?? head >= head { trimmedAt[log.table.name] = head }
  }
}
