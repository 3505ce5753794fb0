import Foundation
import RosterList
import RosterStore

/// A fetched list's half that runs off the main actor.
///
/// It makes one pass at a time, and starts the next only once the main actor has taken the last
/// one's report. So writes that come faster than a view can show them are folded into one batch.
final class ListWorker<M: Model>: @unchecked Sendable {
  struct Request {
    let settings: ListSettings<M>
    /// Counts requests, so that `settled()` can tell when its own has been served.
    let ticket: Int
  }

  struct Report: Sendable {
    var steps: [(changes: ListChanges, state: ListState<M>, pages: Pages<M>)] = []
    var state: ListState<M>?
    /// The request served, or nil if the pass was interrupted.
    var served: Request?
    var error: (any Error)?
  }

  let faults: Faults
  private let controller: ModelController
  private let receive: @MainActor (Report) -> Void
  /// Nil before the first request, and after `cancel`.
  private let request: Locked<Request?> = Locked(nil)
  private let turn: Turn = Turn()
  private let retry: Turn = Turn()

  // Only the holder of the turn touches these.
  private var state: ListState<M>?
  private var pages: Pages<M>?
  private var reportedTicket: Int?
  private var hasFailed: Bool = false

  init(controller: ModelController, faults: Faults, receive: @escaping @MainActor (Report) -> Void)
  {
    self.controller = controller
    self.faults = faults
    self.receive = receive
    database.subscribe(self) { self.wake() }
  }

  private var database: Database { controller.database }

  func submit(_ next: Request) {
    request.withLock { $0 = next }
    wake()
  }

  func cancel() {
    request.withLock { $0 = nil }
    database.unsubscribe(self)
  }

  func retrySoon() {
    guard retry.request() else { return }
    DispatchQueue.global().asyncAfter(deadline: .now() + 0.5) { [weak self] in
      while self?.retry.finish() == true {}
      self?.wake()
    }
  }

  private func wake() { if turn.request() { database.schedule { self.run() } } }

  private func finish() {
    // A list that has failed may never move on, and must not keep the log from being trimmed.
    database.subscriptions.hold(hasFailed ? [:] : state?.cursors ?? [:], for: self)
    if turn.finish() { database.schedule { self.run() } }
  }

  private func run() {
    guard let request = request.current else { return finish() }
    var report: Report = Report(served: request)
    do {
      try pass(request.settings, into: &report)
    } catch is CancellationError {
      // By newer settings, or by the store stopping. The next pass will say which.
      report.served = nil
      _ = turn.request()
    } catch {
      report.error = error
      if (error as? RosterError)?.mayPass == true { retrySoon() }
    }
    hasFailed = report.error != nil && (report.error as? RosterError)?.code != .suspended
    report.state = state
    let isNews: Bool =
      !report.steps.isEmpty || report.error != nil || reportedTicket != request.ticket
    reportedTicket = report.error == nil ? report.served?.ticket : nil
    guard isNews else { return finish() }
    DispatchQueue.main.async { [self, report] in
      receive(report)
      finish()
    }
    report.state?.window.order.loaded.prepare()
    report.state?.all.loaded.prepare()
  }

  /// First places what was written, then applies new settings, so that each batch has one cause.
  private func pass(_ settings: ListSettings<M>, into report: inout Report) throws {
    let isRequeried: Bool = state?.settings.versions != settings.versions
    // The new query may read other tables than the old.
    if isRequeried { database.subscriptions.follow(nil, for: self) }
    try database.read { session in
      var current: ListState<M>? =
        state?.settings.versions.order == settings.versions.order ? state : nil
      if let (changes, impact) = try catchUp(&current, isRequeried: isRequeried, in: session),
        let current
      {
        publish(current, changes, into: &report)
        check(impact, of: current)
        guard isRequeried else { return }
      } else {
        current = nil
      }
      session.connection.shouldStop = { [self] in
        request.withLock { $0?.settings.versions != settings.versions } || !database.isOpen
      }
      defer { session.connection.shouldStop = nil }
      if state == nil {
        database.subscriptions.hold(try session.heads(of: [M.modelName]), for: self)
      }
      let next: ListState<M> = try ListState(settings, after: current, in: session)
      let staysEmpty: Bool = next.window.count == 0 && state?.window.count ?? 0 == 0
      let changes: ListChanges = staysEmpty ? ListChanges() : current.map(next.changes) ?? .reload
      faults.forget { changes.isReload || $0.flatMap(next.window.position(ofRow:)) == nil }
      publish(next, changes, into: &report)
      database.subscriptions.follow(next.plan.tables, for: self)
    }
  }

  // A filter that throws on a new row must not keep its replacement from being applied.
  private func catchUp(_ state: inout ListState<M>?, isRequeried: Bool, in session: Session) throws
    -> (ListChanges, Impact)?
  {
    do {
      return try state?.catchUp(in: session)
    } catch let error where isRequeried && !(error is Order.OutOfStep) {
      return nil
    }
  }

  private func publish(_ next: ListState<M>, _ changes: ListChanges, into report: inout Report) {
    state = next
    let changes: ListChanges = faults.takeMissedRows() ? .reload : changes
    guard !changes.isEmpty else { return pages?.advance(to: next) ?? () }
    let pages: Pages<M> = Pages(next, controller: controller, faults: faults)
    self.pages = pages
    report.steps.append((changes, next, pages))
  }

  /// Sets `error` as soon as a shown row is spoiled, and clears it when the row is mended.
  private func check(_ impact: Impact, of state: ListState<M>) {
    guard !impact.rows.isEmpty else { return }
    faults.forget { $0.map(impact.rows.contains) ?? true }
    for placement in impact.placements where state.window.position(ofRow: placement.row) != nil {
      do {
        _ = try state.plan.table.listedShape().decode(placement.values, as: M.self)
      } catch {
        faults.record(error, row: placement.row)
      }
    }
  }
}
