/// Keeps the change logs and the WAL bounded. It runs between writes, on the writer's connection.
struct Maintenance {
  /// Pages in the WAL at which it runs without waiting for the writer to be idle.
  static let walLimit: Int = 4096
  static let pageSize: Int = 4096

  /// Each log's last entry when it was last cut to its usual length.
  private var trimmedAt: [String: Int64] = [:]
  /// The WAL's pages when a reader last kept it from starting again.
  private var blockedAt: Int = 0

  func isUrgent(_ context: ReadContext) -> Bool {
    let pages: Int = context.connection.walPages
    // After a reader was in the way, wait until the WAL has started again or grown by a quarter.
    let mayTryAgain: Bool = pages < blockedAt || pages >= blockedAt * 5 / 4
    return pages >= Maintenance.walLimit && mayTryAgain
  }

  /// Moves the WAL into the store's file, so that the file alone has every row. `freesSpace` also gives
  /// the WAL's room back to the disk. Returns whether every log is trimmed. A checkpoint that fails
  /// loses nothing, and the next write tries it again.
  mutating func run(_ context: ReadContext, subscriptions: Subscriptions, freesSpace: Bool) -> Bool
  {
    let connection: Connection = context.connection
    let lengths: Int = connection.walPages / Maintenance.walLimit
    // Reads that overlap keep the WAL from starting again unless the writer outwaits them.
    connection.lockWait = min(0.05 * Double(max(lengths, 1)), 1)
    let didTrim: Bool = trimLogs(context, subscriptions)
    if freesSpace || connection.walStatus?.st_size ?? 0 > 0 {
      let empties: Bool = freesSpace || lengths > 1
      let didRestart: Bool? = try? empties ? connection.emptyWAL() : connection.checkpoint()
      blockedAt = didRestart == true ? 0 : connection.walPages
    }
    return didTrim
  }

  /// Blanks the values that the logs keep of replaced and deleted rows, but for those that a list of
  /// `subscriptions`, or of another controller, has yet to get past. Returns whether it has left none.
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
      // The earlier formats have no entry for that.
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
    // Their bytes are in the WAL too. If a reader is in the way, they go when it next starts again.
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
    if needed ?? head >= head { trimmedAt[log.table.name] = head }
  }
}
