import Foundation
import RosterStore
import TestSupport
import Testing

@Suite(.timeLimit(.minutes(15))) struct CancellationTests {
  @Test func cancellingStopsReadsThatRunAndThoseThatWait() async throws {
    let store = try openStore(Cookbook.self)
    try await store.add(Cookbook())
    let (starts, start) = AsyncStream.makeStream(of: Void.self)
    // More than there are threads, and none would ever end by itself.
    let reads = (0..<20).map { _ in
      Task {
        try await store.read { transaction in
          start.yield()
          while try transaction.total(Cookbook.self) > 0 { usleep(1000) }
        }
      }
    }
    for await _ in starts { break }
    for read in reads.reversed() {
      read.cancel()
      await #expect(throws: CancellationError.self) { try await read.value }
    }
    #expect(try await store.total(Cookbook.self) == 1)
  }

  @Test func aCancelledFetchDoesNotWaitForWorkThatCannotStop() async throws {
    struct Slow: Model {
      static let hasBegun = Locked(false)
      static let mayEnd = DispatchSemaphore(value: 0)
      var id = 0
      var isWanted: Bool {
        Slow.hasBegun.exchange(true)
        Slow.mayEnd.wait()
        return true
      }
    }
    let store = try openStore(Slow.self)
    try await store.add(Slow())
    let read = Task { try await store.fetch(Slow.self, where: #Predicate { $0.isWanted }) }
    try await eventually { Slow.hasBegun.current }
    read.cancel()
    await #expect(throws: CancellationError.self) { try await read.value }
    Slow.mayEnd.signal()
    try await store.close()
  }

  @Test func aCancelledTaskStillWritesAndEdits() async throws {
    let store = try openStore(Cookbook.self)
    let book = Cookbook(title: "Old")
    try await Task { @MainActor in
      withUnsafeCurrentTask { $0?.cancel() }
      try await store.add(book)
      let context = EditingContext(store)
      try await context.update(Cookbook.self, id: book.id) { $0.title = "New" }
      try await context.save()
      await #expect(throws: CancellationError.self) { try await store.total(Cookbook.self) }
    }.value
    #expect(try await store.fetch(Cookbook.self).map(\.title) == ["New"])
  }
}
