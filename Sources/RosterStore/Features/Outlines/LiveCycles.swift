import Foundation

/// Finds the cycles among the rows of an outline, and keeps them current. No level leads to such
/// rows, so without this they would vanish.
///
/// It first walks up from every row that has children. After that it wakes only when a row is
/// added, deleted or given another parent, and walks up from those rows.
///
/// Like a `LiveList` it works in passes, one at a time. Only the running pass touches `heads` and
/// `reportedTicket`.
package final class LiveCycles<M: Model>: CommitFollower, @unchecked Sendable {
  /// What one pass found.
  package struct Report: Sendable {
    /// As in `OutlineQuery`.
    package let heads: [M.ID: M.ID]
    package let ticket: Int
    package let error: (any Error)?
  }

  let passes: Coalescer = .init()
  private let store: StoreHandle
  private let parent: KeyPath<M, Reference<M>?>
  private let receive: @MainActor (Report) -> Void
  private let ticket: Locked<Int> = .init(0)
  /// The commit of the last report. Nil before the first, and after a failure.
  private let bookmark: Locked<Bookmark?> = .init(nil)
  private let retryAlarm: Alarm = .init()
  /// Each cycle's head, with its parent.
  private var heads: [RowID: RowID] = [:]
  /// The ticket that the last pass served. Nil if it had an error.
  private var reportedTicket: Int?

  package init(
    in controller: ModelController, parent: KeyPath<M, Reference<M>?>,
    receive: @escaping @MainActor (Report) -> Void
  ) {
    store = StoreHandle(database: controller.database, owner: controller)
    self.parent = parent
    self.receive = receive
    startFollowing()
    database.subscriptions.follow([M.modelName], for: self)
    wake()
  }

  var database: Database { store.database }
  var nextQueue: ReaderQueue {
    bookmark.current == nil ? database.loadQueue : database.catchUpQueue
  }

  /// Whether what it has reported is true of the commit with these heads of the logs.
  package func isCurrent(at logHeads: [String: Int64]) -> Bool {
    bookmark.current?.cursors.allSatisfy { logHeads[$0] == $1 } == true
  }

  /// Asks for a pass. A report with the returned ticket or a later one includes every earlier commit.
  package func catchUp() -> Int {
    defer { wake() }
    return ticket.withLock { ticket in
      ticket += 1
      return ticket
    }
  }

  package func close() { stopFollowing() }

  func runPass() {
    let served: Int = ticket.current
    let old: [RowID: RowID] = heads
    // The writer moves the bookmark. Read it before the transaction begins: afterwards it could be
    // ahead of what the transaction sees.
    let cursor: Int64? = bookmark.current?.cursors[M.modelName]
    var next: Bookmark?
    var failure: (any Error)?
    do {
      (heads, next) = try database.read { try read(after: cursor, in: $0) }
    } catch {
      failure = error
      if error.mayPass { retryAlarm.set(in: 0.5) { [weak self] in self?.wake() } }
    }
    let isNews: Bool = heads != old || failure != nil || reportedTicket != served
    reportedTicket = failure == nil ? served : nil
    guard isNews else { return finish(at: next) }
    let typed: [(M.ID, M.ID)] = heads.map { ($0.typed(for: M.self), $1.typed(for: M.self)) }
    let report = Report(
      heads: Dictionary(typed) { first, _ in first }, ticket: served, error: failure)
    DispatchQueue.main.async { [self, next] in
      receive(report)
      finish(at: next)
    }
  }

  private func finish(at next: Bookmark?) {
    bookmark.exchange(next)
    database.subscriptions.hold(next, for: self)
    finishPass()
  }

  private func read(after cursor: Int64?, in context: ReadContext) throws
    -> ([RowID: RowID], Bookmark)
  {
    let tree = try ParentColumn(parent, in: context)
    let columns: Set<Int> = [tree.table.id, tree.column]
    let starts: [RowID] =
      try cursor.flatMap { try writtenIDs(after: $0, in: columns, of: tree.table, in: context) }
      .map { $0 + heads.keys } ?? tree.allParents()
    var found: [RowID: RowID] = [:]
    for cycle in try tree.cycles(above: starts) { found[cycle[0]] = try tree.parent(of: cycle[0]) }
    let name: String = tree.table.name
    return (found, Bookmark(try context.heads(of: [name]), columnsRead: [name: columns]))
  }

  /// The rows that may have changed in these columns. Nil if the log cannot tell, or they are so
  /// many that it is quicker to start from the parents.
  private func writtenIDs(
    after cursor: Int64, in columns: Set<Int>, of table: Table, in context: ReadContext
  ) throws -> [RowID]? {
    let log: ChangeLog = context.log(of: table)
    guard let written = try WrittenRows(in: log, after: cursor, trustsOldValues: false) else {
      return nil
    }
    let rows: [Int64] = written.rows(mayHaveChangedIn: columns)
    guard rows.count <= Placements.most else { return nil }
    let sql: String = table.sqlSelectByRow(only: [table.id])
    return try rows.compactMap { try context.connection.row(sql, [.integer($0)]) }
      .map { table.id(of: $0.values) }
  }
}
