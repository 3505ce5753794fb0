import Foundation
import RosterList

/// The engine of a live list. It runs a query, keeps the result current, and reports each new
/// `ListVersion` to the main actor.
///
/// All work is done in passes. `open`, `catchUp` and each commit to the list's tables ask for one.
/// A pass has these stages:
///
/// 1. On a reading thread, apply what has been written since the last pass (`placeWrittenRows`).
/// 2. In the same transaction, run the query if the settings have changed (`load`).
/// 3. On the main actor, make a version for each stage that changed the list (`publishSteps`), and
///    pass the report to `receive`. A pass with nothing to report stays on its thread.
/// 4. Tell the database which log entries and tables the list still needs (`finish`).
///
/// The next pass starts only after the last stage. So writes that come faster than a view can show
/// them are folded into one batch.
///
/// `request` can be used from any thread, under its lock. The mutable properties have no lock: only
/// the running pass touches them, and `passes` lets one pass run at a time.
package final class LiveList<M: Model>: CommitFollower, @unchecked Sendable {
  /// What one pass found.
  package struct Report: Sendable {
    /// The new versions, oldest first, each with the batch that leads to it.
    package var steps: [(changes: ListChanges, version: ListVersion<M>)] = []
    /// The list as it stands. It has the same rows as the last step, but may have a newer query.
    package var current: ListVersion<M>?
    /// The request that the pass served, or nil if it was interrupted.
    package var served: (settings: ListSettings<M>, ticket: Int)?
    package var error: (any Error)?
  }

  let passes: Coalescer = .init()
  private let store: StoreHandle
  private let rowErrors: RowErrors
  private let viewReads: ViewReads = .init()
  private let receive: @MainActor (Report) -> Void
  /// What the next pass is to serve. The settings are nil before `open` and after `close`. The
  /// ticket goes up by one with each call of `open` or `catchUp`.
  private let request: Locked<(settings: ListSettings<M>?, ticket: Int)> = .init((nil, 0))
  private let retryAlarm: Alarm = .init()

  // Only the running pass touches these.
  private var state: ListState<M>?
  private var pages: PageCache?
  /// The states that this pass has produced, and has not yet published.
  private var steps: [(state: ListState<M>, step: ListState<M>.ListUpdate)] = []
  /// The ticket that the last pass served. Nil if it failed or was interrupted.
  private var reportedTicket: Int?
  private var hasFailed: Bool = false
  /// Set if the list runs code of the app's that may give other rows or titles on another day.
  private var day: ListDay?

  /// `rowErrorDidChange` is called on whichever thread reads a row.
  init(
    store: StoreHandle, rowErrorDidChange: @escaping @Sendable () -> Void,
    receive: @escaping @MainActor (Report) -> Void
  ) {
    self.store = store
    self.receive = receive
    rowErrors = RowErrors(didChange: rowErrorDidChange)
    startFollowing()
  }

  var database: Database { store.database }

  /// A pass that must run a query goes on a separate queue, so that a slow query does not delay
  /// other lists that only have a write to show.
  var nextQueue: ReaderQueue {
    let isLoaded: Bool = request.withLock { $0.settings?.versions == state?.settings.versions }
    return isLoaded ? database.catchUpQueue : database.loadQueue
  }

  /// Why a row cannot be read, or else why the store's background work keeps failing.
  package var rowError: (any Error)? { rowErrors.first }

  /// Runs a query in place of the last one. Returns a ticket, as `catchUp` does.
  @discardableResult
  package func open(_ settings: ListSettings<M>) -> Int { submit { $0 = settings } }

  /// Asks for a pass, and returns a ticket. A report that serves this ticket or a later one
  /// includes every commit and setting from before the call.
  package func catchUp() -> Int { submit { _ in } }

  /// Stops following the store. Versions that have been reported stay readable.
  package func close() {
    request.withLock { $0.settings = nil }
    stopFollowing()
  }

  /// If a failed read has left some rows blank, schedules a pass that has the view reload.
  package func retryMissedRows() { if rowErrors.hasMissedRows { retrySoon() } }

  private func submit(_ change: (inout ListSettings<M>?) -> Void) -> Int {
    defer { wake() }
    return request.withLock { request in
      change(&request.settings)
      request.ticket += 1
      return request.ticket
    }
  }

  private func retrySoon() {
    if !retryAlarm.isSet { retryAlarm.set(in: 0.5) { [weak self] in self?.wake() } }
  }

  func runPass() {
    guard case (let settings?, let ticket) = request.current else { return finish() }
    var report = Report(served: (settings, ticket))
    do {
      try read(with: settings)
    } catch is CancellationError {
      // Newer settings interrupted the read, or the store closed or was suspended. The next pass
      // serves the new settings, or reports the store's error.
      report.served = nil
      wake()
    } catch {
      report.error = error
      if error.mayPass { retrySoon() }
    }
    hasFailed = report.error != nil && report.error?.rosterCode != .suspended
    report.error = report.error ?? state?.summary?.error
    rowErrors.setBackgroundFailure(
      database.subscriptions.failure(affecting: state?.plan.tables ?? []))
    let hasVisibleStep: Bool = steps.contains { _, step in
      !step.changes.isEmpty || step.widelyUsedParents != nil || step.unreadParents != nil
    }
    let isNews: Bool = hasVisibleStep || report.error != nil || reportedTicket != ticket
    reportedTicket = report.error == nil ? report.served?.ticket : nil
    guard isNews else {
      _ = publishSteps(in: report)
      return finish()
    }
    // Copy the rows first, since the next pass may replace `state` once the report is delivered.
    let reported: (any HeldList)? = state?.rows
    DispatchQueue.main.async { [self, report] in
      receive(publishSteps(in: report))
      finish()
    }
    // Build the lookup tables on this thread while the main actor shows the rows.
    reported?.prepare()
  }

  private func finish() {
    // A list that has failed may never move on, and must not keep the log from being trimmed.
    database.subscriptions.hold(hasFailed ? nil : pages?.bookmark, for: self)
    database.subscriptions.follow(hasFailed ? nil : state?.plan.tables, for: self)
    finishPass()
  }

  /// Applies the writes first and any new settings second, as separate steps, so that each batch
  /// has one cause.
  private func read(with settings: ListSettings<M>) throws {
    let keepsOrder: Bool =
      state?.settings.versions.order == settings.versions.order && state?.region == settings.region
      && day?.isOver != true
    let isRequeried: Bool = !keepsOrder || state?.settings.versions != settings.versions
    // The new query may depend on other tables and rows, so stop following the old ones.
    if isRequeried { database.subscriptions.follow(nil, for: self) }
    // The writer moves the bookmark past commits that do not concern this list. Read it before the
    // transaction begins: afterwards it could be ahead of what the transaction sees.
    if let pages { state?.cursors = pages.bookmark.cursors }
    let isPointless: () -> Bool = { [self] in
      request.withLock { $0.settings?.versions != settings.versions } || !database.isOpen
    }
    try database.read(until: isPointless) { context in
      var current: ListState<M>?
      do {
        if keepsOrder { current = try placeWrittenRows(in: context) }
      } catch let error
        where isRequeried && !(error is CancellationError)
      {
        // The old filter may throw on a new row. That must not keep the new one from being applied.
      }
      if isRequeried { try load(settings, after: current, in: context) }
    }
  }

  /// Moves the state on to this transaction's commit.
  private func placeWrittenRows(in context: ReadContext) throws -> ListState<M>? {
    guard var next = state else { return nil }
    let step: ListState<M>.ListUpdate = try next.catchUp(
      in: context, errors: rowErrors, resolved: viewReads.resolvedModels.current)
    move(to: next, by: step)
    return next
  }

  /// Runs the query. `current` is a state that has caught up in this transaction, or nil to start
  /// from nothing.
  private func load(
    _ settings: ListSettings<M>, after current: ListState<M>?, in context: ReadContext
  ) throws {
    // Keep the log from being trimmed during the first load, which has no bookmark yet.
    if state == nil {
      database.subscriptions.hold(Bookmark(try context.heads(of: [M.modelName])), for: self)
      database.updatePolling()
    }
    let began: Date = .now
    let next = try ListState<M>(settings, after: current, in: context)
    if current == nil { day = nil }
    if day == nil, next.plan.mayReadClock || next.summary?.mayReadClock == true {
      day = ListDay(of: next.plan, at: began, watcher: database.regionWatcher) { [weak self] in
        self?.wake()
      }
    }
    let staysEmpty: Bool = next.shown.sectionCount == 0 && state?.shown.sectionCount ?? 0 == 0
    let changes: ListChanges = staysEmpty ? ListChanges() : current.map(next.changes) ?? .reload
    rowErrors.forget { $0 == nil }
    move(to: next, by: ListState<M>.ListUpdate(changes: changes))
  }

  /// Makes `next` the current state, and queues its step for `publishSteps`.
  private func move(to next: ListState<M>, by step: ListState<M>.ListUpdate) {
    rowErrors.forget { row in
      step.changes.isReload || row.map { next.shown.position(ofRow: $0) == nil } == true
    }
    state = next
    // Rows that a failed read left blank are only drawn again after a reload.
    steps.append((next, rowErrors.takeMissedRows() ? .init(changes: .reload) : step))
  }

  /// Adds to the report a version for each step that changes what a view shows.
  ///
  /// If there is such a step, this must run on the main actor. Until then views can read more rows
  /// from the previous version, and `viewReads` has to include those rows.
  private func publishSteps(in report: Report) -> Report {
    var report: Report = report
    for (state, step) in steps {
      var changes: ListChanges = step.changes
      let readMeanwhile: WrittenParents? = step.unreadParents?.only(
        of: viewReads.resolvedModels.current)
      for case let parents? in [step.widelyUsedParents, readMeanwhile] where !parents.ids.isEmpty {
        let rows: [Int64] = viewReads.lateRows.current.all.compactMap { row, references in
          parents.areReferredTo(by: references) ? row : nil
        }
        changes.markUpdated(
          rows.compactMap(state.shown.position(ofRow:)).map(state.shown.indexPath))
      }
      // Nothing visible has changed, so the cached pages are still good.
      if changes.isEmpty, let pages {
        pages.rows.advance(to: state.rows, cursors: state.cursors)
        continue
      }
      let pages = PageCache(
        state.rows, cursors: state.cursors, store: store, rowErrors: rowErrors,
        viewReads: viewReads)
      self.pages = pages
      if !changes.isEmpty { report.steps.append((changes, ListVersion(state, pages: pages))) }
    }
    steps = []
    if let state, let pages { report.current = ListVersion(state, pages: pages) }
    return report
  }
}
