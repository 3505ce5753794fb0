import Foundation
import Roster
import Support

/// Suspends a store with a list, a live value, an endless read and writes all under way.
@MainActor enum Suspension {
  static func run() async throws {
    let scratch = try Scratch()
    let url = scratch["store"]
    let store = try openStore(url)
    try await store.add(Author())
    try await store.add(contentsOf: Note.numbered(0..<50))
    let list = FetchedDataSource(Note.self, in: store)
    let totals = store.values { try $0.total(Note.self) }
    var updates = 0
    let rounds = count(quick: 10, long: 300)
    for round in 0..<rounds {
      let (starts, started) = AsyncStream.makeStream(of: Void.self)
      let read = Task.detached {
        try await store.read { transaction in
          started.finish()
          while true { _ = try transaction.fetch(Note.self) }
        }
      }
      for await _ in starts {}
      try check(Usage.locks > 0, "Locks cannot be seen here")
      let writes = (0..<10).map { _ in
        Task.detached { try await store.update(Author.self, id: 0) { $0.count += 1 } }
      }
      _ = await writes[round % 10].result
      await store.suspend()
      let held = Usage.files.filter { $0.hasPrefix(url.path) }
      try check(Usage.locks == 0 && held.isEmpty, "Suspended, it still holds \(held)")
      try await refusal(.suspended) { try await read.value }
      try await refusal(.suspended) { try await store.notes() }
      for write in writes where (try? await write.value) != nil { updates += 1 }

      try shell(
        url, "PRAGMA locking_mode = EXCLUSIVE; INSERT INTO Note (id) VALUES (\(50 + round))")
      store.resume()
      try await list.catchesUp(with: store)
      for try await total in totals where total == 51 + round { break }
      try check(try await store.fetch(Author.self, id: 0)?.count == updates, "A write went astray")
    }
    say("\(rounds) suspensions left no lock and no open file")
  }
}
