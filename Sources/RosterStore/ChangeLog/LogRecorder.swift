/// Logs the changes of one write transaction. A list needs only a row's first entry, so that is all
/// that it gets, and a table with very many gets one reload in place of the rest.
final class LogRecorder: RowObserver {
  private let connection: Connection
  private var loggedRows: [String: Set<Int64>] = [:]

  init(_ connection: Connection) { self.connection = connection }

  // Before the write, so that this entry precedes any that an app's own trigger causes.
  func willWrite(_ change: RowChange) throws { try log(.wasPresent, for: change) }

  func didWrite(_ change: RowChange) throws {
    if change.old == nil { try log(.wasAbsent, for: change) }
  }

  func didRollBack() { loggedRows = [:] }

  private func log(_ entry: LogEntry, for change: RowChange) throws {
    let name: String = change.table.name
    let count: Int = loggedRows[name]?.count ?? 0
    guard count <= Limits.loggedRows, loggedRows[name, default: []].insert(change.row).inserted
    else { return }
    try ChangeLog(table: change.table, connection: connection)
      .append(count == Limits.loggedRows ? .reload : entry, row: change.row)
  }
}
