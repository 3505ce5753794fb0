import Foundation
import Observation

/// Finds rows that are their own ancestors. No level shows them, so they would vanish unreported.
///
/// It follows every row's parents once, in the background, and then only those of rows that change.
@MainActor @Observable final class CycleWatcher<M: Model> {
  private typealias Parent = KeyPath<M, Reference<M>?> & Sendable

  private let controller: ModelController
  private let parent: Parent
  let rows: FetchedDataSource<M>
  /// One row from each cycle.
  private var cycles: [M.ID] = []
  /// Why the last check could not read the store. It is tried again.
  private var failure: (any Error)?
  @ObservationIgnored private var observation: ListObservation?
  /// The rows still to check, in runs that are short enough for one read each.
  @ObservationIgnored private var pending: [@Sendable () -> [M.ID]] = []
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
    let mayAllDiffer = changes.isReload || changes.changesSections
    if mayAllDiffer, let all: ListSection<M>.IDs = rows.sections.first?.ids {
      pending = stride(from: 0, to: all.count, by: 2_000).map { start in
        { Array(all[start...].prefix(2_000)) }
      }
    } else {
      let paths: [IndexPath] = changes.insertedRows + changes.updatedRows
      let written: [M.ID] = paths.map { rows.sections[0].ids[$0[1]] }
      pending.append { written }
    }
    startChecking()
  }

  private func startChecking() {
    guard checking == nil, !pending.isEmpty else { return }
    checking = Task { [weak self, controller, parent] in
      defer { self?.checking = nil }
      while let next: @Sendable () -> [M.ID] = self?.pending.popLast(),
        let known: [M.ID] = self?.cycles
      {
        do {
          // The known cycles are checked again, since any change may have broken one.
          let found: [M.ID] = try await controller.read {
            try Self.cycles(above: known + next(), parent, in: $0)
          }
          if found != known { self?.cycles = found }
          if self?.failure != nil { self?.failure = nil }
        } catch {
          return self?.retrySoon(next, after: error) ?? ()
        }
      }
    }
  }

  private func retrySoon(_ run: @escaping @Sendable () -> [M.ID], after error: any Error) {
    let code: RosterError.Code? = (error as? RosterError)?.code
    guard code != .closed else { return }
    if code != .suspended { failure = error }
    pending.append(run)
    DispatchQueue.main.asyncAfter(deadline: .now() + 0.5) { [weak self] in self?.startChecking() }
  }

  /// Walks up from each of `ids`, and returns one row of each cycle that it meets.
  ///
  /// - Complexity: One fetch for each row reached, as a walk stops where an earlier one has been.
  private nonisolated static func cycles(
    above ids: [M.ID], _ parent: Parent, in store: StoreTransaction
  ) throws -> [M.ID] {
    var walkThatReached: [M.ID: Int] = [:]
    var cycles: [M.ID] = []
    for (walk, start) in ids.enumerated() {
      var next: M.ID? = start
      while let id: M.ID = next, walkThatReached[id] == nil {
        walkThatReached[id] = walk
        do {
          next = try store.fetch(M.self, id: id)?[keyPath: parent]?.id
        } catch let error as RosterError where error.code == .undecodable {
          // The level that shows the row reports it.
          next = nil
        }
      }
      if let next, walkThatReached[next] == walk { cycles.append(next) }
    }
    return cycles
  }
}
