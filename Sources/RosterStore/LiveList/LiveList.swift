import Foundation

/// The engine of a live list: `open` a query, `catchUp` with the store, and read pages from the
/// `ListVersion` in each report. Commits make it catch up by itself.
///
/// It works off the main actor, and starts a pass only once the main actor has taken the last one's
/// report. So writes that come faster than a view can show them are folded into one batch.
package final class LiveList<M: Model>: CommitFollower, @unchecked Sendable {
  /// What one pass found.
  package struct Report: Sendable {
    /// Each version that differs from the one before it, and how.
    package var steps: [(delta: ListDelta, version: ListVersion<M>)] = []
    /// The list as it stands. Its query may be newer than the last step's, with the same rows.
    package var current: ListVersion<M>?
    /// The request that the pass served, or nil if it was interrupted.
    package var served: (settings: ListSettings<M>, ticket: Int)?
    package var error: (any Error)?
  }

  let passes: Coalescer = .init()
  private let store: StoreHandle
  private let rowErrors: RowErrors
  private let receive: @MainActor (Report) -> Void
  /// The settings are nil before `open`, and after `close`.
  private let request: Locked<(settings: ListSettings<M>?, ticket: Int)> = .init((nil, 0))
  private let retries: Coalescer = .init()

  // Only the running pass touches these.
  private var state: ListState<M>?
  private var pages: PageCache<M>?
  private var reportedTicket: Int?
  private var hasFailed: Bool = false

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
    guard retries.request() else { return }
    DispatchQueue.global().asyncAfter(deadline: .now() + 0.5) { [weak self] in
      while self?.retries.finish() == true {}
      self?.wake()
    }
  }

  func runPass() {
    guard case (let settings?, let ticket) = request.current else { return finish() }
    var report = Report(served: (settings, ticket))
    do {
      try read(with: settings, into: &report)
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
    if let state, let pages { report.current = ListVersion(state, pages: pages) }
    let isNews: Bool = !report.steps.isEmpty || report.error != nil || reportedTicket != ticket
    reportedTicket = report.error == nil ? report.served?.ticket : nil
    guard isNews else { return finish() }
    // The next pass may replace `state` as soon as the report is taken.
    let reported: ListState<M>? = state
    DispatchQueue.main.async { [self, report] in
      receive(report)
      finish()
    }
    reported?.shown.order.loaded.prepare()
    reported?.all.loaded.prepare()
  }

  private func finish() {
    // A list that has failed may never move on, and must not keep the log from being trimmed.
    database.subscriptions.hold(hasFailed ? [:] : state?.cursors ?? [:], for: self)
    finishPass()
  }

  /// First places what was written, then applies new settings, so that each batch has one cause.
  private func read(with settings: ListSettings<M>, into report: inout Report) throws {
    let isRequeried: Bool = state?.settings.versions != settings.versions
    let keepsOrder: Bool = state?.settings.versions.order == settings.versions.order
    // The new query may read other tables than the old.
    if isRequeried { database.subscriptions.follow(nil, for: self) }
    try database.read { context in
      var isCaughtUp = false
      do {
        isCaughtUp = try keepsOrder && placeWrittenRows(in: context, into: &report)
      } catch let error where isRequeried && !(error is ListOrder.OutOfStep) {
        // A filter that throws on a new row must not keep its replacement from being applied.
      }
      guard isRequeried || !isCaughtUp else { return }
      try load(settings, after: isCaughtUp ? state : nil, in: context, into: &report)
    }
  }

  /// Moves the state on to this transaction's commit. False where the list must load again.
  private func placeWrittenRows(in context: ReadContext, into report: inout Report) throws -> Bool {
    guard var next = state, let (delta, affected) = try next.catchUp(in: context) else {
      return false
    }
    publish(next, delta, into: &report)
    guard !affected.rows.isEmpty else { return true }
    // `rowError` is set as soon as a shown row is spoiled, and cleared when the row is mended.
    rowErrors.forget { $0.map(affected.rows.contains) ?? true }
    for placement in affected.placements where next.shown.position(ofRow: placement.row) != nil {
      do {
        _ = try next.plan.coding.decode(placement.values, as: M.self)
      } catch {
        rowErrors.record(error, row: placement.row)
      }
    }
    return true
  }

  /// Runs the query, until newer settings make it pointless. `current` is up to date, or nil.
  private func load(
    _ settings: ListSettings<M>, after current: ListState<M>?, in context: ReadContext,
    into report: inout Report
  ) throws {
    context.connection.shouldStop = { [self] in
      request.withLock { $0.settings?.versions != settings.versions } || !database.isOpen
    }
    defer { context.connection.shouldStop = nil }
    if state == nil { database.subscriptions.hold(try context.heads(of: [M.modelName]), for: self) }
    let next = try ListState<M>(settings, after: current, in: context)
    let staysEmpty: Bool = next.shown.count == 0 && state?.shown.count ?? 0 == 0
    let delta: ListDelta = staysEmpty ? ListDelta() : current.map(next.delta) ?? .reload
    rowErrors.forget { delta.isReload || $0.flatMap(next.shown.position(ofRow:)) == nil }
    publish(next, delta, into: &report)
    database.subscriptions.follow(next.plan.tables, for: self)
  }

  private func publish(_ next: ListState<M>, _ delta: ListDelta, into report: inout Report) {
    state = next
    let delta: ListDelta = rowErrors.takeMissedRows() ? .reload : delta
    guard !delta.isEmpty else { return pages?.advance(to: next) ?? () }
    let pages = PageCache<M>(next, store: store, rowErrors: rowErrors)
    self.pages = pages
    report.steps.append((delta, ListVersion(next, pages: pages)))
  }
}
