/// The callers of a source's `settled()`. Each waits for the report that serves its ticket.
struct Waiters {
  /// In the order of the tickets.
  private var waiting: [(ticket: Int, CheckedContinuation<Void, any Error>)] = []

  mutating func add(_ continuation: CheckedContinuation<Void, any Error>, ticket: Int) {
    waiting.append((ticket, continuation))
  }

  /// Resumes those whose tickets are `served` or earlier.
  mutating func resume(through served: Int, throwing error: (any Error)?) {
    while let (ticket, continuation) = waiting.first, ticket <= served {
      waiting.removeFirst()
      continuation.resume(with: error.map { .failure($0) } ?? .success(()))
    }
  }
}
