import Foundation
import RosterList

/// The engine of live totals. It counts the rows, keeps the result current, and reports each new
/// `TotalsVersion` to the main actor.
///
/// Like a `LiveList` it works in passes, one at a time. A pass reads on a reading thread, and the
/// next starts only once the main actor has had its report. `request` can be used from any thread,
/// under its lock. Only the running pass touches the other mutable properties.
package final class LiveTotals<M: Model>: CommitFollower, @unchecked Sendable {
  /// What one pass found.
  package struct Report: Sendable {
    /// Nil if the totals are as they were.
    package var step: (changes: ListChanges, version: TotalsVersion<M>)?
    /// The request that the pass served, and the `version` of its settings.
    package var served: (settings: Int, ticket: Int)
    package var error: (any Error)?
  }

  /// The totals that were last reported, and what they were counted for.
  private struct Counted {
    let settings: TotalsSettings<M>
    /// The groupings' rules, with the locale and the calendar of that moment.
    let rules: [GroupRule]
    let day: ListDay?
    let bookmark: Bookmark
    var state: TotalsState
  }

  /// The totals as of the commit that one pass has read.
  private struct Pass {
    let counted: Counted
    let cursors: [String: Int64]
    /// The groups that may have changed. Nil if any may.
    let touched: [GroupAmounts]?
  }

  let passes: Coalescer = .init()
  private let store: StoreHandle
  private let receive: @MainActor (Report) -> Void
  /// What the next pass is to serve. The settings are nil before `serve` and after `close`.
  private let request: Locked<(settings: TotalsSettings<M>?, ticket: Int)> = .init((nil, 0))
  private let retryAlarm: Alarm = .init()
  private var counted: Counted?
  /// The ticket that the last pass served. Nil if it had an error.
  private var reportedTicket: Int?

  package init(in controller: ModelController, receive: @escaping @MainActor (Report) -> Void) {
    store = StoreHandle(database: controller.database, owner: controller)
    self.receive = receive
    startFollowing()
  }

  var database: Database { store.database }

  var nextQueue: ReaderQueue {
    let isCounted: Bool = request.current.settings?.version == counted?.settings.version
    return isCounted ? database.catchUpQueue : database.loadQueue
  }

  /// Asks for a pass with these settings, and returns a ticket. A report that serves this ticket
  /// or a later one includes every commit from before the call.
  @discardableResult
  package func serve(_ settings: TotalsSettings<M>) -> Int {
    defer { wake() }
    return request.withLock { request in
      request = (settings, request.ticket + 1)
      return request.ticket
    }
  }

  /// Stops following the store.
  package func close() {
    request.withLock { $0.settings = nil }
    stopFollowing()
  }

  func runPass() {
    guard case (let settings?, let ticket) = request.current else { return finishPass() }
    var report = Report(served: (settings.version, ticket))
    do {
      report.step = try read(with: settings)
      let tally: Tally? = counted?.state.tally
      report.error = tally?.error ?? tally?.overall.error
      follow(counted)
    } catch is CancellationError {
      // The next pass serves the newer settings, or reports that the store has closed.
      wake()
      return finishPass()
    } catch {
      report.error = error
      if error.mayPass { retryAlarm.set(in: 0.5) { [weak self] in self?.wake() } }
      // Totals that have failed may never move on, and must not keep the logs from being trimmed.
      if error.rosterCode != .suspended { follow(nil) }
    }
    let isNews: Bool = report.step != nil || report.error != nil || reportedTicket != ticket
    reportedTicket = report.error == nil ? ticket : nil
    guard isNews else { return finishPass() }
    DispatchQueue.main.async { [self, report] in
      receive(report)
      finishPass()
    }
  }

  /// Has the writer wake these totals only for what they read, and keep the old values for them.
  private func follow(_ counted: Counted?) {
    database.subscriptions.hold(counted?.bookmark, for: self)
    database.subscriptions.follow(counted.map { Set($0.state.plan.columnsRead.keys) }, for: self)
  }

  private func read(with settings: TotalsSettings<M>) throws
    -> (changes: ListChanges, version: TotalsVersion<M>)?
  {
    let old: Counted? = counted
    let keepsGroups: Bool =
      old?.rules == settings.groupings.map(\.rule.fixed) && old?.day?.isOver != true
    let isCurrent: Bool = keepsGroups && old?.settings.version == settings.version
    // New settings may depend on other tables and columns.
    if !isCurrent { database.subscriptions.follow(nil, for: self) }
    // The writer moves the bookmark past commits that do not concern these totals. Read it before
    // the transaction begins: afterwards it could be ahead of what the transaction sees.
    let cursors: [String: Int64] = old?.bookmark.cursors ?? [:]
    let isPointless: () -> Bool = { [self] in
      request.current.settings?.version != settings.version || !database.isOpen
    }
    let pass: Pass = try database.read(until: isPointless) { context in
      do {
        if isCurrent, let old { return try catchUp(old, from: cursors, in: context) }
      } catch is RecountNeeded {}
      return try count(with: settings, in: context)
    }
    // Nothing is kept until the read has ended well, so that each batch follows from the last.
    counted = pass.counted
    pass.counted.bookmark.move(to: pass.cursors, ownerIDs: pass.counted.state.plan.ownerIDs)
    let tally: Tally = pass.counted.state.tally
    let version = TotalsVersion<M>(tally: tally)
    guard let old, keepsGroups, old.settings.hasSameGroups(as: settings) else {
      let wasEmpty: Bool = old?.state.tally.sections.count ?? 0 == 0
      return (wasEmpty && version.sectionCount == 0 ? ListChanges() : .reload, version)
    }
    // After a new filter, a view has to take every row again, since each has a new `filter`.
    let changes: ListChanges = version.changes(
      from: TotalsVersion(tally: old.state.tally), touched: pass.touched, updatesAll: !isCurrent)
    let isSame: Bool =
      isCurrent && changes.isEmpty && old.state.tally.overall.amounts == tally.overall.amounts
    return isSame ? nil : (changes, version)
  }

  /// Applies what has been written since `cursors`.
  private func catchUp(_ old: Counted, from cursors: [String: Int64], in context: ReadContext)
    throws -> Pass
  {
    var next: Counted = old
    let writes: [ListWrites] = try next.state.plan.lists.map { list in
      guard let writes = try ListWrites(to: list, since: cursors, in: context) else {
        throw RecountNeeded()
      }
      return writes
    }
    let touched: [GroupAmounts]? = try next.state.apply(writes, in: context)
    return Pass(counted: next, cursors: writes[0].cursors, touched: touched)
  }

  private func count(with settings: TotalsSettings<M>, in context: ReadContext) throws -> Pass {
    let began: Date = .now
    let plan = try TotalsPlan(settings, in: context)
    let heads: [String: Int64] = try context.heads(of: plan.columnsRead.keys)
    let bookmark = Bookmark(heads, ownerIDs: plan.ownerIDs, columnsRead: plan.columnsRead)
    if self.counted == nil {
      // Keep the old values of the rows that are written while this counts.
      database.subscriptions.hold(bookmark, for: self)
      database.updatePolling()
    }
    let state = try TotalsState(plan, in: context)
    let mayReadClock: Bool = plan.runsAppCode || plan.levels.contains(where: \.grouping.titlesDates)
    let day: ListDay? =
      mayReadClock
      ? ListDay(of: plan.lists[0], at: began, watcher: database.regionWatcher) { [weak self] in
        self?.wake()
      } : nil
    let counted = Counted(
      settings: settings, rules: plan.levels.map(\.grouping.rule), day: day, bookmark: bookmark,
      state: state)
    return Pass(counted: counted, cursors: heads, touched: nil)
  }
}
