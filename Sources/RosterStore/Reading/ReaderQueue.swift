import Foundation

/// A few threads for reads, however many are asked for at once. Swift's own pool is for work that
/// never blocks.
final class ReaderQueue: Sendable {
  private typealias Job = @Sendable () -> Void

  private struct State {
    var free: [DispatchQueue] = (0..<6).map { _ in
      DispatchQueue(label: "Roster.reader", qos: .userInitiated)
    }
    var waiting: ArraySlice<Job> = []
  }

  private let state: Locked<State> = .init(State())

  func run(_ job: @escaping @Sendable () -> Void) {
    let lane: DispatchQueue? = state.withLock { state in
      if state.free.isEmpty { state.waiting.append(job) }
      return state.free.popLast()
    }
    if let lane { run(job, on: lane) }
  }

  private func run(_ job: @escaping Job, on lane: DispatchQueue) {
    lane.async {
      job()
      let next: Job? = self.state.withLock { state in
        guard let next = state.waiting.first else {
          state.free.append(lane)
          return nil
        }
        // A slice keeps what it has dropped, and a job holds its list.
        state.waiting[state.waiting.startIndex] = {}
        state.waiting = state.waiting.count == 1 ? [] : state.waiting.dropFirst()
        return next
      }
      if let next { self.run(next, on: lane) }
    }
  }
}
