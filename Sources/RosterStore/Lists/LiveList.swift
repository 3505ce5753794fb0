import Foundation
import RosterList

/// The engine of a live list: `open` a query, `catchUp` with the store, and read pages from the
/// `ListVersion` in each report. Commits make it catch up by itself.
///
/// It works off the main actor, and starts a pass only once the main actor has taken the last one's
/// report. So writes that come faster than a view can show them are folded into one batch.
package final class LiveList<M: Model>: CommitFollower, @unchecked Sendable {
  /// What one pass found.
  package struct Report: Sendable {
    /// Each version that differs from the one before it, and how.
    package var steps: [(changes: ListChanges, version: ListVersion<M>)] = []
    /// The list as it stands. Its query may be newer than the last step's, with the same rows.
    package var current: ListVersion<M>?
    /// The request that the pass served, or nil if it was interrupted.
    package var served: (settings: ListSettings<M>, ticket: Int)?
    package var error: (any Error)?
  }

  let passes: Coalescer = .init()
  private let store: StoreHandle
  private let rowErrors: RowErrors
  private let latelyRead: LatelyRead = .init(RecentValues(count: 1024))
  private let receive: @MainActor (Report) -> Void
  /// The settings are nil before `open`, and after `close`.
  private let request: Locked<(settings: ListSettings<M>?, ticket: Int)> = .init((nil, 0))
  private let retryAlarm: Alarm = .init()

  // Only the running pass touches these.
  private var state: ListState<M>?
  private var pages: PageCache?
  /// The states that it has gone through, until they are published.
  private var steps: [(state: ListState<M>, step: ListState<M>.ListUpdate)] = []
  private var reportedTicket: Int?
  private var hasFailed: Bool = false
  /// Set where the app's code may have given the state other rows or titles on another day.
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

  /// Slow queries keep no other list from showing a write.
  var nextQueue: ReaderQueue {
    let isLoaded: Bool = request.withLock { $0.settings?.versions == state?.settings.versions }
    return isLoaded ? database.catchUpQueue : database.loadQueue
  }

  /// Why a row cannot be read, or else why the store's background work keeps failing.
  package var rowError: (any Error)? { rowErrors.first }

  /// Runs a query in place of the last one. Returns a ticket, as `catchUp` does.
  @discardableResult
  package func open(_ settings: ListSettings<M>) -> Int { submit { $0 = settings } }

  /// Asks for a pass. A report that serves this ticket or a later one shows all that came before.
  package func catchUp() -> Int { submit { _ in } }

  /// Lets go of the store. Versions that have been reported stay readable.
  package func close() {
    request.withLock { $0.settings = nil }
    stopFollowing()
  }

  /// Has every row drawn again soon, if a failed read has left some blank.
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
      // By newer settings, or by the store stopping. The next pass will say which.
      report.served = nil
      wake()
    } catch {
      report.error = error
      if error.mayPass { retrySoon() }
    }
    hasFailed = report.error != nil && report.error?.rosterCode != .suspended
    rowErrors.setBackgroundFailure(
      database.subscriptions.failure(affecting: state?.plan.tables ?? []))
    let hasVisibleStep: Bool = steps.contains { !$1.changes.isEmpty || $1.widelyUsedParents != nil }
    let isNews: Bool = hasVisibleStep || report.error != nil || reportedTicket != ticket
    reportedTicket = report.error == nil ? report.served?.ticket : nil
    guard isNews else {
      _ = publishSteps(in: report)
      return finish()
    }
    // The next pass may replace `state` as soon as the report is taken.
    let reported: (any HeldList)? = state?.rows
    DispatchQueue.main.async { [self, report] in
      receive(publishSteps(in: report))
      finish()
    }
    reported?.prepare()
  }

  private func finish() {
    // A list that has failed may never move on, and must not keep the log from being trimmed.
    database.subscriptions.hold(hasFailed ? nil : pages?.bookmark, for: self)
    database.subscriptions.follow(hasFailed ? nil : state?.plan.tables, for: self)
    finishPass()
  }

  /// First places what was written, then applies new settings, so that each batch has one cause.
  private func read(with settings: ListSettings<M>) throws {
    let keepsOrder: Bool =
      state?.settings.versions.order == settings.versions.order && state?.region == settings.region
      && day?.isOver != true
    let isRequeried: Bool = !keepsOrder || state?.settings.versions != settings.versions
    // The new query may read other rows than the old.
    if isRequeried { database.subscriptions.follow(nil, for: self) }
    // Before the transaction begins, since the writer may move the bookmark past its commit.
    if let pages { state?.cursors = pages.bookmark.cursors }
    let isPointless: () -> Bool = { [self] in
      request.withLock { $0.settings?.versions != settings.versions } || !database.isOpen
    }
    try database.read(until: isPointless) { context in
      var current: ListState<M>?
      do {
        if keepsOrder { current = try placeWrittenRows(in: context) }
      } catch let error
        where isRequeried && !(error is ListOrder.OutOfStep || error is CancellationError)
      {
        // A filter that throws on a new row must not keep its replacement from being applied.
      }
      if isRequeried { try load(settings, after: current, in: context) }
    }
  }

  /// Moves the state on to this transaction's commit.
  private func placeWrittenRows(in context: ReadContext) throws -> ListState<M>? {
    guard var next = state else { return nil }
    let step: ListState<M>.ListUpdate = try next.catchUp(in: context, errors: rowErrors)
    move(to: next, by: step)
    return next
  }

  /// Runs the query. `current` is up to date, or nil.
  private func load(
    _ settings: ListSettings<M>, after current: ListState<M>?, in context: ReadContext
  ) throws {
    if state == nil {
      database.subscriptions.hold(Bookmark(try context.heads(of: [M.modelName])), for: self)
      database.updatePolling()
    }
    let began: Date = .now
    let next = try ListState<M>(settings, after: current, in: context)
    if current == nil || day == nil {
      day = ListDay(of: next.plan, at: began, watcher: database.regionWatcher) { [weak self] in
        self?.wake()
      }
    }
    let staysEmpty: Bool = next.shown.sectionCount == 0 && state?.shown.sectionCount ?? 0 == 0
    let changes: ListChanges = staysEmpty ? ListChanges() : current.map(next.changes) ?? .reload
    rowErrors.forget { $0 == nil }
    move(to: next, by: ListState<M>.ListUpdate(changes: changes))
  }

  private func move(to next: ListState<M>, by step: ListState<M>.ListUpdate) {
    rowErrors.forget { row in
      step.changes.isReload || row.map { next.shown.position(ofRow: $0) == nil } == true
    }
    state = next
    steps.append((next, rowErrors.takeMissedRows() ? .init(changes: .reload) : step))
  }

  /// Makes a version of each step that a view can see. Where there is one, this runs on the main
  /// actor, since until then views may read more rows from the version before.
  private func publishSteps(in report: Report) -> Report {
    var report: Report = report
    for (state, step) in steps {
      var changes: ListChanges = step.changes
      if let parents = step.widelyUsedParents {
        let rows: [Int64] = latelyRead.current.all.compactMap { row, references in
          parents.areReferredTo(by: references) ? row : nil
        }
        changes.markUpdated(
          rows.compactMap(state.shown.position(ofRow:)).map(state.shown.indexPath))
      }
      if changes.isEmpty, let pages {
        pages.rows.advance(to: state.rows, cursors: state.cursors)
        continue
      }
      let pages = PageCache(
        state.rows, cursors: state.cursors, store: store, rowErrors: rowErrors,
        latelyRead: latelyRead)
      self.pages = pages
      if !changes.isEmpty { report.steps.append((changes, ListVersion(state, pages: pages))) }
    }
    steps = []
    if let state, let pages { report.current = ListVersion(state, pages: pages) }
    return report
  }
}
