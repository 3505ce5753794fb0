import Foundation
import Observation

/// Finds rows that are their own ancestors. No level of an outline shows such rows, so without this
/// they would vanish with no error.
///
/// It walks up from every row once, in the background. After that it walks up only from the rows
/// that are written, unless the list of rows reloads.
@MainActor @Observable final class CycleWatcher<M: Model> {
  private typealias Parent = KeyPath<M, Reference<M>?> & Sendable

  /// Rows to check, few enough for one read.
  private struct Run: Sendable {
    let ids: @Sendable () -> [M.ID]
    /// Whether it is part of a check of every row. Such a run stops at rows that are in `reached`.
    let isOfAll: Bool
  }

  private let controller: ModelController
  private let parent: Parent
  private let retryAlarm: Alarm = .init(on: .main)
  let rows: FetchedDataSource<M>
  /// One row from each cycle.
  private var cycles: [M.ID] = []
  /// Why the last check could not read the store. It is tried again.
  private var failure: (any Error)?
  @ObservationIgnored private var observation: ListObservation?
  @ObservationIgnored private var pending: [Run] = []
  /// The parents that the current check of every row has reached so far.
  @ObservationIgnored private var reached: Set<M.ID> = []
  /// How many checks of every row have begun. It shows if a new one began during a read.
  @ObservationIgnored private var checksOfAll: Int = 0
  @ObservationIgnored private var checking: Task<Void, Never>?

  init(_ controller: ModelController, parent: KeyPath<M, Reference<M>?> & Sendable) {
    self.controller = controller
    self.parent = parent
    rows = FetchedDataSource(M.self, in: controller, sort: [])
    rows.allowsGrouping = false
    observation = rows.observe { [weak self] in self?.check(after: $0) }
  }

  var error: (any Error)? {
    cycles.first.map { OutlineCycle(through: $0) } ?? failure ?? rows.error
  }

  func settled() async throws {
    try await rows.settled()
    startChecking()
    await checking?.value
    if let failure { throw failure }
  }

  private func check(after changes: ListChanges) {
    let mayAllDiffer: Bool = changes.isReload || changes.changesSections
    if mayAllDiffer, let all: ListSection<M>.IDs = rows.sections.first?.ids {
      pending = stride(from: 0, to: all.count, by: 2_000).map { start in
        Run(ids: { Array(all[start...].prefix(2_000)) }, isOfAll: true)
      }
      reached = []
      checksOfAll += 1
    } else {
      let paths: [IndexPath] = changes.insertedRows + changes.updatedRows
      let written: [M.ID] = paths.map { rows.sections[0].ids[$0[1]] }
      pending.append(Run(ids: { written }, isOfAll: false))
    }
    startChecking()
  }

  private func startChecking() {
    guard checking == nil, !pending.isEmpty else { return }
    checking = Task { [weak self, controller, parent] in
      defer { self?.checking = nil }
      while let next: Run = self?.pending.popLast(), let known: [M.ID] = self?.cycles {
        do {
          let check: Int? = self?.checksOfAll
          let (found, parents): ([M.ID], [M.ID]) = try await controller.read {
            [done = next.isOfAll ? self?.reached ?? [] : []] in
            try Self.cycles(known: known, above: next.ids(), besides: done, parent, in: $0)
          }
          if found != known { self?.cycles = found }
          if self?.failure != nil { self?.failure = nil }
          if next.isOfAll, check == self?.checksOfAll { self?.reached.formUnion(parents) }
          if self?.pending.isEmpty == true { self?.reached = [] }
        } catch {
          return self?.retrySoon(next, after: error) ?? ()
        }
      }
    }
  }

  private func retrySoon(_ run: Run, after error: any Error) {
    let code: RosterError.Code? = (error as? RosterError)?.code
    guard code != .closed else { return }
    if code != .suspended { failure = error }
    pending.append(run)
    retryAlarm.set(in: 0.5) { [weak self] in MainActor.assumeIsolated { self?.startChecking() } }
  }

  /// Walks up from each of `ids`, stopping at any row in `done`. Returns one row of each cycle that
  /// it meets, and the parents that it reached. Any change may have broken a `known` cycle, so
  /// those are walked again.
  ///
  /// - Complexity: One fetch for each row reached, as a walk stops where an earlier one has been.
  private nonisolated static func cycles(
    known: [M.ID], above ids: [M.ID], besides done: Set<M.ID>, _ parent: Parent,
    in store: StoreTransaction
  ) throws -> (cycles: [M.ID], parents: [M.ID]) {
    var walkThatReached: [M.ID: Int] = [:]
    var cycles: [M.ID] = []
    var parents: [M.ID] = []
    for (walk, start) in (known + ids).enumerated() {
      var next: M.ID? = start
      while let id: M.ID = next, walkThatReached[id] == nil,
        walk < known.count || !done.contains(id)
      {
        walkThatReached[id] = walk
        do {
          next = try store.fetch(M.self, id: id)?[keyPath: parent]?.id
        } catch let error as RosterError where error.code == .undecodable {
          // The level that shows the row reports it.
          next = nil
        }
        if let next { parents.append(next) }
      }
      // A walk that comes back to one of its own rows has found a cycle.
      if let next, walkThatReached[next] == walk { cycles.append(next) }
    }
    return (cycles, parents)
  }
}
