import Foundation
import Roster
import Support

/// Hundreds of tasks read, write, list, suspend, cancel and close at once.
enum Concurrency {
  @MainActor static func run() async throws {
    var random = SeededRandom(seed: seed)
    let rounds = count(quick: 6, long: 200)
    var written = 0
    for round in 0..<rounds {
      let scratch = try Scratch()
      let store = try openStore(scratch["store"])
      try await store.add(Author())
      try await store.add(contentsOf: Note.numbered(0..<50))
      let closer = 200 + random.below(200)
      let tasks = (0..<400).map { number in
        // Only some rounds suspend, since that refuses most of the calls around it.
        let (kind, delay) = (random.below(round % 2 == 0 ? 9 : 10), random.below(number + 1))
        return Task.detached {
          try? await Task.sleep(for: .microseconds(delay * 100))
          guard number == closer else { return try await act(kind, number, on: store, scratch) }
          try? await Task.sleep(for: .milliseconds(40))
          try await store.close()
          return 0
        }
      }
      for task in tasks.dropLast(200) where random.below(3) == 0 { task.cancel() }
      var updates = 0
      for task in tasks {
        do {
          updates += try await task.value
        } catch let error as RosterError where [.closed, .suspended].contains(error.code) {
        } catch is CancellationError where task.isCancelled {}
      }
      let held = Usage.files.filter { $0.hasPrefix(scratch.url.path) }
      try check(held.isEmpty, "Closed, it still holds \(held)")
      let stored = try shell(scratch["store"], "SELECT count FROM Author")
      try check(stored == "\(updates)", "\(updates) updates returned, and \(stored) are stored")
      written += updates
    }
    say("\(rounds) rounds of 400 tasks; all \(written) updates that returned are stored, no other")
  }

  /// Returns how much it added to the counter.
  private static func act(_ kind: Int, _ number: Int, on store: ModelController, _ scratch: Scratch)
    async throws -> Int
  {
    switch kind {
    case 0, 1:
      try await store.update(Author.self, id: 0) { $0.count += 1 }
      return 1
    case 2:
      try store.writeAndWait { try $0.update(Author.self, id: 0) { $0.count += 1 } }
      return 1
    case 3:
      // A list of a suspended store gives out stand-ins, and this note could be an edit of one.
      do {
        try await store.save(Note(id: number % 60, text: "\(number)", shelf: number % 7))
      } catch let error as RosterError where error.description.contains("stand-in") {}
    case 4: try await store.delete(Note.self, id: number % 60)
    case 5: _ = try await store.notes()
    case 6:
      for try await _ in store.values({ try $0.fetch(Author.self) }).prefix(3) {}
    case 7 where number % 20 == 0: try await store.backUp(to: scratch["copy \(number)"])
    case 7: _ = try store.readAndWait { try $0.total(Note.self) }
    case 8:
      let snapshot = try await searchedSnapshot(of: store)
      // Not `_ = Array(section)`: optimized, Swift 6.3 frees that array before it fills it.
      let ids = Set(snapshot.sections.flatMap { $0.map(\.id) })
      try check(ids.count == snapshot.count, "A snapshot repeats a row")
    default:
      await store.suspend()
      store.resume()
    }
    return 0
  }

  @MainActor private static func searchedSnapshot(of store: ModelController) async throws
    -> ListSnapshot<Note>
  {
    let list = FetchedDataSource(Note.self, in: store)
    try await list.settled()
    list.searchTerm = "1"
    try await list.settled()
    return list.snapshot
  }
}
