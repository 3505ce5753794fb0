import Foundation
import TestSupport
import Testing

@testable import RosterStore

private struct Stop: Error {}

@Suite struct ControllerTests {
  @Test(arguments: [Durability.full, .relaxed])
  func addsTotalsFetchesSavesAndDeletes(durability: Durability) async throws {
    let store = try await ModelController(
      .temporary, models: [Cookbook.self, Recipe.self], durability: durability)
    var soup = try await store.add(Recipe.self) { $0.name = "Soup" }
    try await store.add(contentsOf: [Recipe(name: "item 10", rating: 5), Recipe(name: "Item 2")])
    soup.rating = 4
    try await store.save(soup)
    #expect(try await store.fetch(Recipe.self).map(\.name) == ["Item 2", "item 10", "Soup"])
    #expect(try await store.fetch(Recipe.self, limit: 1, offset: 1).map(\.name) == ["item 10"])
    #expect(try await store.total(Recipe.self, where: #Predicate { $0.rating >= 4 }) == 2)
    #expect(try await store.update(Recipe.self, id: soup.id) { $0.rating += 1 }.rating == 5)
    #expect(
      try await store.update(Recipe.self, where: #Predicate { _ in true }) { $0.rating = 5 } == 1)
    #expect(try await store.delete(Recipe.self, id: soup.id))
    #expect(try await !store.delete(Recipe.self, id: soup.id))
    #expect(try await store.delete(Recipe.self, where: #Predicate { $0.rating == 5 }) == 2)
  }

  @Test func aRefusedCallSaysWhyAndChangesNothing() async throws {
    let store = try openStore(Cookbook.self)
    let book = try await store.add(Cookbook.self)
    await expectError(.duplicate, naming: "\(book.id)") {
      try await store.add(contentsOf: [Cookbook(), book])
    }
    await expectError(.unregisteredModel, naming: "Recipe") { try await store.add(Recipe()) }
    await expectError(.notFound) { try await store.update(Cookbook.self, id: UUID()) { _ in } }
    await expectError(.invalidValue) {
      try await store.update(Cookbook.self, id: book.id) { $0.id = UUID() }
    }
    await expectError(.invalidQuery) { try await store.fetch(Cookbook.self, limit: -1) }
    await expectError(.misuse) { try await store.read { try $0.add(Cookbook()) } }
    await expectError(.misuse) { try await store.write { _ in try store.writeAndWait { _ in } } }
    await expectError(.misuse) { try store.writeAndWait { _ in try store.readAndWait { _ in } } }
    await expectError(.misuse) { try store.readAndWait { $0 }.total(Cookbook.self) }
    #expect(try await store.fetch(Cookbook.self) == [book])
    try await store.close()
    try await store.close()
    await expectError(.closed) { try await store.add(Cookbook()) }
    await expectError(.closed) { try await store.total(Cookbook.self) }
  }

  @Test(arguments: ["x", "This is a letter, not a database. " + String(repeating: "x", count: 200)])
  func aFileThatIsNotADatabaseIsLeftAlone(text: String) async throws {
    let scratch = try Scratch()
    try Data(text.utf8).write(to: scratch["a"])
    await expectError(.notAStore, naming: "not a database") {
      try openStore(Cookbook.self, at: .file(scratch["a"]))
    }
    #expect(try Data(contentsOf: scratch["a"]) == Data(text.utf8))
  }

  @Test func aWriteIsAllOrNothingAndSoIsEachCallInIt() async throws {
    let store = try openStore(Cookbook.self)
    let book = Cookbook()
    await #expect(throws: Stop.self) {
      try await store.write {
        try $0.add(book)
        throw Stop()
      }
    }
    try await store.write { transaction in
      try transaction.add(book)
      try? transaction.add(contentsOf: [Cookbook(), book])
    }
    #expect(try await store.fetch(Cookbook.self) == [book])
  }

  @MainActor @Test func writesRunInTheOrderInWhichTheyWereAwaited() async throws {
    let store = try openStore(Cookbook.self)
    let books = (0..<300).map { Cookbook(title: "\($0)") }
    let tasks = books.map { book in Task { try await store.add(book) } }
    for task in tasks { try await task.value }
    #expect(try await store.fetch(Cookbook.self) == books)
  }

  @Test func aWriteFinishesThoughItsTaskIsCancelled() async throws {
    let store = try openStore(Cookbook.self)
    let task = Task { try await store.add(Cookbook()) }
    task.cancel()
    try await task.value
    #expect(try await store.total(Cookbook.self) == 1)
  }

  @Test func savingWhatIsStoredWritesNothing() async throws {
    struct Tagged: Model {
      var id = 0
      var tags: Set<Int> = []
    }
    let scratch = try Scratch()
    let store = try openStore(Tagged.self, at: .file(scratch["a"]))
    try await store.add(Tagged(tags: Set(0..<40)))
    let before = try Data(contentsOf: scratch["a-wal"])
    try await store.save(Tagged(tags: Set(0..<400).filter { $0 < 40 }))
    #expect(try Data(contentsOf: scratch["a-wal"]) == before)
  }

  @Test func aTemporaryStoreGoesAwayAndANamedOneStays() async throws {
    var store: ModelController? = try openStore(Cookbook.self)
    let path = try #require(try store?.database.readers.peek { $0.connection.path })
    store = nil
    // Its connections close first, on their own threads.
    for _ in 0..<6000 where FileManager.default.fileExists(atPath: path) {
      try await Task.sleep(for: .milliseconds(10))
    }
    #expect(!FileManager.default.fileExists(atPath: path))

    let name = "test-\(UUID())"
    let named = try openStore(Cookbook.self, at: .named(name))
    let file = try named.database.readers.peek { $0.connection.path }
    defer {
      for suffix in ["", "-wal", "-shm"] {
        try? FileManager.default.removeItem(atPath: file + suffix)
      }
    }
    try await named.add(Cookbook())
    try await named.close()
    let again = try openStore(Cookbook.self, at: .named(name))
    #expect(try await again.total(Cookbook.self) == 1)
    try await again.close()
    await expectError(.cannotOpen) { try openStore(Cookbook.self, at: .named("../up")) }
  }

  @Test func aRowFromTheShellIsCompletedAndSorted() async throws {
    let scratch = try Scratch()
    let store = try openStore(Cookbook.self, Recipe.self, at: .file(scratch["a"]))
    try await store.add(contentsOf: [Recipe(name: "A"), Recipe(name: "Z")])
    let id = UUID()
    try shell(
      scratch["a"],
      "INSERT INTO Recipe (name) VALUES ('Émile'); INSERT INTO Recipe (id, name) VALUES ('\(id.uuidString.lowercased())', 'b')"
    )
    #expect(try await store.fetch(Recipe.self).map(\.name) == ["A", "b", "Émile", "Z"])
    #expect(try await store.fetch(Recipe.self, id: id) == Recipe(id: id, name: "b"))
    #expect(try await store.total(Recipe.self, where: #Predicate { $0.rating == 0 }) == 4)
  }

  @Test func keysAreDerivedInMemoryWhileAnotherWriterHoldsTheLock() async throws {
    let scratch = try Scratch()
    let store = try openStore(Cookbook.self, Recipe.self, at: .file(scratch["a"]))
    try await store.add(contentsOf: [Recipe(name: "A"), Recipe(name: "Z")])
    let outsider = try Connection(path: scratch["a"].path)
    try outsider.execute("INSERT INTO Recipe (name) VALUES ('Émile'); BEGIN IMMEDIATE")
    #expect(try await store.fetch(Recipe.self).map(\.name) == ["A", "Émile", "Z"])
    #expect(try await store.total(Recipe.self, where: .searching("emi")) == 1)
    #expect(
      try await store.total(Recipe.self, where: #Predicate { $0.rating == 0 && $0.course == "" })
        == 3)
    try outsider.execute("ROLLBACK")
  }
}
