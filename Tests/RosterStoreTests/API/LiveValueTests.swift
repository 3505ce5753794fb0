import Foundation
import RosterStore
import TestSupport
import Testing

@Suite(.timeLimit(.minutes(15))) struct LiveValueTests {
  @Test func followsItsOwnControllerAndTheShellAndEndsOnClose() async throws {
    let scratch = try Scratch()
    let store = try openStore(Cookbook.self, Recipe.self, at: .file(scratch["a"]))
    var totals = store.values { try $0.total(Recipe.self) }.makeAsyncIterator()
    #expect(try await totals.next() == 0)
    let recipe = try await store.add(Recipe.self)
    #expect(try await totals.next() == 1)
    try await store.update(Recipe.self, id: recipe.id) { $0.rating = 3 }
    try shell(scratch["a"], "INSERT INTO Recipe (name) VALUES ('x')")
    #expect(try await totals.next() == 2)
    try await store.close()
    #expect(try await totals.next() == nil)
  }

  @Test func followsTheModelsThatAFilterReaches() async throws {
    let store = try openStore(Cookbook.self, Recipe.self)
    let book = try await store.add(Cookbook.self)
    try await store.add(Recipe(cookbook: Reference(book)))
    let filter = Filter<Recipe>.related(\.cookbook, where: Filter(#Predicate { $0.title == "x" }))
    var totals = store.values { try $0.total(Recipe.self, where: filter) }.makeAsyncIterator()
    #expect(try await totals.next() == 0)
    try await store.update(Cookbook.self, id: book.id) { $0.title = "x" }
    #expect(try await totals.next() == 1)
  }

  @Test func aSlowReaderGetsTheLatestValue() async throws {
    let store = try openStore(Cookbook.self)
    let (reads, didRead) = AsyncStream.makeStream(of: Int.self)
    let stream = store.values { transaction in
      let total = try transaction.total(Cookbook.self)
      didRead.yield(total)
      return min(total, 3)
    }
    for total in 1...4 {
      try await store.add(Cookbook())
      _ = await reads.first { $0 == total }
    }
    #expect(try await stream.first { _ in true } == 3)
  }
}
