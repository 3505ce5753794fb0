import Foundation
import Roster
import RosterTesting
import TestSupport
import Testing

/// What has been deleted or replaced does not stay in the store.
@MainActor @Suite(.timeLimit(.minutes(15))) struct ForgettingTests {
  struct Login: Codable, Equatable { var password = "" }

  struct Entry: Model, Equatable, TextSearchable {
    var id = ""
    var note = ""
    var login = Login()
    static var searchedProperties: [PartialKeyPath<Entry>] { [\.note] }
    static var isSearchIndexed: Bool { true }
  }

  let scratch: Scratch
  let store: ModelController
  var url: URL { scratch["store"] }

  init() async throws {
    scratch = try Scratch()
    store = try await ModelController(
      .file(scratch["store"]), models: [Entry.self], durability: .relaxed)
    let entries = ["secret-id", "edited", "outside"].map {
      Entry(id: $0, note: "secret-note", login: Login(password: "secret-password"))
    }
    try await store.add(contentsOf: entries + (0..<50).map { Entry(id: "\($0)") })
  }

  private func forget() async throws {
    try await store.delete(Entry.self, id: "secret-id")
    try await store.save(Entry(id: "edited"))
    try shell(url, "DELETE FROM Entry WHERE id = 'outside'")
    _ = try await store.total(Entry.self)
  }

  private func filesHoldASecret() -> Bool {
    ["store", "store-wal"].contains {
      (try? Data(contentsOf: scratch[$0]))?.range(of: Data("secret-".utf8)) != nil
    }
  }

  @Test func closingLeavesNothingOfIt() async throws {
    try await forget()
    try await store.close()
    #expect(!filesHoldASecret())
  }

  @Test func nothingIsLeftOnceTheStoreIsIdleAndItsListGoesOn() async throws {
    let list = FetchedDataSource(Entry.self, in: store)
    try await list.settled()
    let table = StrictTable(list)
    try await forget()
    try await eventually { !filesHoldASecret() }
    try await store.delete(Entry.self, id: "edited")
    try await list.settled()
    #expect(
      list.count == 50 && table.violations == [] && !table.batches.contains(where: \.isReload))
  }

  @Test func anotherControllerThatWritesAndClosesLeavesWhatAListStillShows() async throws {
    let list = FetchedDataSource(Entry.self, in: store)
    try await list.settled()
    // The list cannot move on while this test has the main actor.
    try store.writeAndWait { _ in }
    let done = DispatchSemaphore(value: 0)
    Task.detached { [url] in
      defer { done.signal() }
      let other = try await ModelController(.file(url), models: [Entry.self])
      try await other.delete(Entry.self, where: #Predicate { $0.id != "" })
      try await other.close()
    }
    block(on: done)
    #expect(list.snapshot[[0, 0]].note == "secret-note")
    try await eventually { list.count == 0 && !filesHoldASecret() }
  }

  private func block(on semaphore: DispatchSemaphore) { semaphore.wait() }

  @Test func aListThatWasSuspendedMeanwhileStillGetsAnExactBatch() async throws {
    let list = FetchedDataSource(Entry.self, in: store)
    try await list.settled()
    let table = StrictTable(list)
    await store.suspend()
    let other = try await ModelController(.file(url), models: [Entry.self])
    try await other.update(Entry.self, id: "edited") { $0.note = "new" }
    try await other.close()
    store.resume()
    try await list.settled()
    #expect(table.batches.map(\.updatedRows) == [[[0, 1]]] && table.violations == [])
  }
}
