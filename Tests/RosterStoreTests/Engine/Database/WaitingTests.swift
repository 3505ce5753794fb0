import Foundation
import TestSupport
import Testing

@testable import RosterStore

/// Runs blocking work off Swift's own pool, which the other tests need.
private func onThread<T: Sendable>(_ body: @escaping @Sendable () throws -> T) async throws -> T {
  try await withCheckedThrowingContinuation { continuation in
    Thread.detachNewThread { continuation.resume(with: Result(catching: body)) }
  }
}

@Suite(.timeLimit(.minutes(15))) struct WaitingTests {
  @Test func aLockHeldTooLongIsAnErrorAndReadsGoOn() async throws {
    let scratch = try Scratch()
    let store = try openStore(Cookbook.self, at: .file(scratch["a"]), lockWait: 0.1)
    let outsider = try Connection(path: scratch["a"].path)
    try outsider.execute("BEGIN IMMEDIATE")
    await expectError(.busy, naming: "locked for too long") { try await store.add(Cookbook()) }
    #expect(try await store.total(Cookbook.self) == 0)
    try outsider.execute("ROLLBACK")
    try await store.add(Cookbook())
  }

  @Test func aSQLiteThatIsTooOldIsRefusedByName() async throws {
    try Connection.check(version: 3_039_000)
    await expectError(.cannotOpen, naming: "3.39.0", "3.38.5") {
      try Connection.check(version: 3_038_005)
    }
  }

  @Test func aWriteWaitsForAsLongAsOthersKeepCommitting() async throws {
    let scratch = try Scratch()
    let lockWait = 2.0
    let store = try openStore(Cookbook.self, at: .file(scratch["a"]), lockWait: lockWait)
    let (locks, locked) = AsyncStream.makeStream(of: Void.self)
    async let others: Void = onThread {
      let outsider = try Connection(path: scratch["a"].path)
      try outsider.execute("BEGIN IMMEDIATE")
      locked.finish()
      for _ in 0..<6 {
        try outsider.execute("INSERT INTO Cookbook (title) VALUES ('x')")
        Thread.sleep(forTimeInterval: lockWait / 5)
        try outsider.execute("COMMIT; BEGIN IMMEDIATE")
      }
    }
    for await _ in locks {}
    try await store.add(Cookbook())
    try await others
    #expect(try await store.total(Cookbook.self) == 7)
  }

  @Test func aTaskStartedInsideAWriteRunsAfterIt() async throws {
    let store = try openStore(Cookbook.self)
    let task = try await store.write { transaction in
      let task = Task { try await store.add(Cookbook(title: "second")) }
      try transaction.add(Cookbook(title: "first"))
      return task
    }
    try await task.value
    #expect(try await store.fetch(Cookbook.self).map(\.title) == ["first", "second"])
  }

  @Test func aWriteThatWaitsForItsOwnTasksGivesThemErrorsAndDoesNotHang() async throws {
    let store = try openStore(Cookbook.self, lockWait: 0.1)
    let calls: [@Sendable () async throws -> Void] = [
      { try await store.add(Cookbook()) }, { try await store.close() },
    ]
    let tasks = try await store.write { transaction in
      let ended = DispatchSemaphore(value: 0)
      let tasks = calls.map { call in
        Task {
          defer { ended.signal() }
          try await call()
        }
      }
      for _ in tasks { ended.wait() }
      try transaction.add(Cookbook())
      return tasks
    }
    for task in tasks { await expectError(.misuse, naming: "inside") { try await task.value } }
    #expect(try await store.total(Cookbook.self) == 1)
  }

  @Test func suspendingStopsAQueryThatWouldNeverEnd() async throws {
    let store = try openStore(Cookbook.self)
    let (starts, started) = AsyncStream.makeStream(of: Void.self)
    let read = Task {
      try await store.read { transaction in
        try transaction.reading(Cookbook.self) { query in
          started.finish()
          return try query.context.connection.integer(
            "WITH n AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT count(*) FROM n")
        }
      }
    }
    for await _ in starts {}
    await store.suspend()
    await expectError(.suspended) { try await read.value as Any }
    store.resume()
    #expect(try await store.total(Cookbook.self) == 0)
  }
}
