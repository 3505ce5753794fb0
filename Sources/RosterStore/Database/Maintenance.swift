/// Keeps the change logs and the WAL bounded. It runs between writes, on the writer's connection:
/// a checkpoint from any other can race with a reset of the WAL in SQLite up to 3.51.2.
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

  /// A failure here loses nothing and is met again by the next write, so it is not reported.
  /// `freesSpace` gives the WAL's room back to the disk, whatever its size.
  mutating func run(_ context: ReadContext, subscriptions: Subscriptions, freesSpace: Bool) {
    let connection: Connection = context.connection
    let lengths: Int = connection.walPages / Maintenance.walLimit
    // Reads that overlap keep the WAL from starting again unless the writer outwaits them.
    connection.lockWait = min(0.05 * Double(max(lengths, 1)), 1)
    try? trim(context, subscriptions)
    guard freesSpace || connection.walPages >= Maintenance.walLimit / 16 else { return }
    let didRestart: Bool = connection.checkpoint(truncating: freesSpace || lengths > 1)
    blockedAt = didRestart ? 0 : connection.walPages
  }

  /// Trims every log in the file, since whoever wrote one may have ended without trimming it.
  private mutating func trim(_ context: ReadContext, _ subscriptions: Subscriptions) throws {
    let connection: Connection = context.connection
    try connection.transaction(writing: false, context.verify)
    for (name, table) in context.tables {
      let log: ChangeLog = context.log(of: table)
      let head: Int64 = try log.head()
      guard head != trimmedAt[name] else { continue }
      let needed: Int64? = subscriptions.oldestCursor(in: name)
      if let point = try log.trimPoint(head: head, needed: needed) {
        try connection.transaction(writing: true) { try log.trim(through: point) }
      }
      if needed ?? head >= head { trimmedAt[name] = head }
    }
  }
}
