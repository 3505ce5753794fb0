import Faults
import Foundation
import Roster
import Support

/// A writer starts the WAL again while a checkpoint is under way. Up to 3.51.2, SQLite then takes
/// the next commits for checkpointed, and loses them.
enum WALRace {
  /// A controller, or a plain connection as another tool would have.
  private final class Program: @unchecked Sendable {
    private var store: ModelController?
    private var handle: OpaquePointer?

    init(_ url: URL, isRoster: Bool) throws {
      if isRoster {
        store = try openStore(url)
      } else {
        sqlite3_open(url.path, &handle)
        sqlite3_busy_timeout(handle, 5000)
        try run("PRAGMA wal_autocheckpoint = 0; SELECT * FROM Author")
      }
    }

    /// `meanwhile` runs while it has the write lock.
    func add(_ id: Int, size: Int = 3000, meanwhile: () -> Void = {}) throws {
      if let store {
        return try store.writeAndWait {
          try $0.add(Note(id: id, attachment: Data(count: size)))
          meanwhile()
        }
      }
      try run(
        "BEGIN IMMEDIATE; INSERT INTO Note (id, attachment) VALUES (\(id), zeroblob(\(size)))")
      meanwhile()
      try run("COMMIT")
    }

    /// A controller checkpoints as it closes, if it has written enough.
    func checkpointAndClose() async throws {
      if let store { return try await store.close() }
      try await onThread { try self.run("PRAGMA wal_checkpoint") }
      sqlite3_close(handle)
    }

    func run(_ sql: String) throws {
      let status = sqlite3_exec(handle, sql, nil, nil, nil)
      try check(status == SQLITE_OK, String(cString: sqlite3_errmsg(handle)))
    }
  }

  static func run() async throws {
    pauses_install()
    let rounds = count(quick: 1, long: 10)
    var losses: [String] = []
    for (checkpointer, writer) in [
      ("Roster", "Roster"), ("a tool", "Roster"), ("Roster", "a tool"),
    ] {
      var lost = 0
      for _ in 0..<rounds { lost += try await race(checkpointer == "Roster", writer == "Roster") }
      let result = "\(checkpointer) checkpoints, \(writer) writes: \(lost) of \(53 * rounds) lost"
      if lost > 0 { losses.append(result) } else { say(result) }
    }
    try check(losses.isEmpty, losses.joined(separator: "; "))
  }

  /// Returns how many of the writes that returned are not stored.
  private static func race(_ rosterCheckpoints: Bool, _ rosterWrites: Bool) async throws -> Int {
    let scratch = try Scratch()
    let url = scratch["store"]
    try await openStore(url).close()
    let checkpointer = try Program(url, isRoster: rosterCheckpoints)
    let writer = try Program(url, isRoster: rosterWrites)
    let helper = try Program(url, isRoster: false)
    try checkpointer.add(0, size: 4 << 20)

    pauses_arm()
    async let checkpoint: Void = checkpointer.checkpointAndClose()
    try await onThread {
      try check(pauses_await(1, 10_000), "No checkpoint began")
      // Once the WAL is wholly checkpointed, the next write starts it again.
      try writer.add(1)
      try helper.run("PRAGMA wal_checkpoint")
      try writer.add(2) {
        pauses_release(1)
        _ = pauses_await(2, 300)
      }
      pauses_release(2)
    }
    try await checkpoint
    for id in 3..<53 { try writer.add(id) }
    try await helper.checkpointAndClose()
    try await writer.checkpointAndClose()
    return 53 - (Int((try? shell(url, "SELECT count(*) FROM Note")) ?? "") ?? 0)
  }
}

/// Runs work that blocks.
private func onThread(_ work: @escaping @Sendable () throws -> Void) async throws {
  try await withCheckedThrowingContinuation { continuation in
    Thread.detachNewThread { continuation.resume(with: Result(catching: work)) }
  }
}
