import Foundation

/// Runs reads on at most six threads, and queues the rest. Reads block, so they must stay off
/// Swift's cooperative pool.
final class ReaderQueue: Sendable {
  private struct Threads {
    var free: [DispatchQueue] = (0..<6).map { _ in
      .init(label: "Roster.reader", qos: .userInitiated)
    }
    var waiting: ArraySlice<(@Sendable () -> Void)?> = []
  }

  private let state: Locked<Threads> = .init(Threads())

  func run(_ job: @escaping @Sendable () -> Void) {
    let queue: DispatchQueue? = state.withLock { state in
      if state.free.isEmpty { state.waiting.append(job) }
      return state.free.popLast()
    }
    if let queue { run(job, on: queue) }
  }

  /// Runs a job, and then the next that is waiting for a thread.
  private func run(_ job: @escaping @Sendable () -> Void, on queue: DispatchQueue) {
    queue.async {
      job()
      let next: (@Sendable () -> Void)? = self.state.withLock { state in
        guard !state.waiting.isEmpty else {
          state.free.append(queue)
          return nil
        }
        defer { state.waiting = state.waiting.count == 1 ? [] : state.waiting.dropFirst() }
        // Set the slot to nil. A slice keeps dropped elements alive, and a job retains its list.
        return state.waiting[state.waiting.startIndex].take()
      }
      if let next { self.run(next, on: queue) }
    }
  }
}
