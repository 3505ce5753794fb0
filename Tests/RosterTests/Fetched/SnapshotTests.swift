import Foundation
import Observation
import Roster
import RosterTesting
import TestSupport
import Testing

private typealias Dish = Kitchen.Dish

@MainActor @Suite(.timeLimit(.minutes(15))) struct FetchedSnapshotTests {
  @Test func aSnapshotStandsStillUntilTheNextDelivery() async throws {
    let dishes = (0..<3000).map { Dish(name: "\($0)", rating: $0) }
    let kitchen = try Kitchen(dishes)
    let list = FetchedDataSource(Dish.self, in: kitchen.store)
    try await list.settled()
    try kitchen.store.writeAndWait {
      try $0.delete(Dish.self, where: #Predicate { $0.rating > 2900 })
      try $0.add(Dish(name: "takes a used key"))
    }
    try shell(kitchen.url, "UPDATE Dish SET name = 'x' WHERE rating < 100")
    #expect(Array(list.sections[0]) == dishes)
    #expect(list.indexPath(of: dishes[2999].id) == [0, 2999])
  }

  @Test func aReplacedSnapshotKeepsItsCountsAndIDs() async throws {
    let dishes = (0..<600).map { Dish(name: "\($0)") }
    let kitchen = try Kitchen(dishes)
    let list = FetchedDataSource(Dish.self, in: kitchen.store)
    try await list.settled()
    let old = list.snapshot
    try await kitchen.store.delete(Dish.self, where: #Predicate { _ in true })
    try await list.settled()
    #expect(old.sections[0].map(\.id) == dishes.map(\.id))
    #expect(old.element(at: [0, 599]) == nil)
    #expect(list.error == nil)
  }

  @Test func aRowThatCannotBeDecodedShowsItsOtherValuesAndTheRestWorks() async throws {
    let bad = Dish(name: "b", rating: 4)
    let kitchen = try Kitchen([Dish(name: "a"), bad])
    let (list, table) = try await kitchen.show {
      $0.sort = [.ascending(\.isGood), .ascending(\.name)]
    }
    try shell(kitchen.url, "UPDATE Dish SET rating = 'many' WHERE name = 'b'")
    try await kitchen.store.add(Dish(name: "c"))
    try await list.settled()
    #expect("\(try #require(list.error))".contains("\(bad.id) cannot be read: its rating"))
    #expect(list.names == [["a", "b", "c"]] && list[[0, 1]].rating == 0)
    #expect(list[[0, 1]].id == bad.id && list.snapshot.element(at: [0, 1]) == nil)
    #expect(try await kitchen.show().0.error != nil)
    try shell(kitchen.url, "UPDATE Dish SET rating = 0 WHERE name = 'b'")
    try await list.settled()
    #expect(list.error == nil && list.names == [["a", "b", "c"]])
    #expect(table.violations == [])
  }

  @Test func aQueryThatCannotRunSetsErrorUntilItIsMended() async throws {
    let kitchen = try Kitchen([Dish(name: "a")])
    let (list, _) = try await kitchen.show()
    list.sort = [.ascending(\.mentions)]
    await #expect(throws: RosterError.self) { try await list.settled() }
    #expect((list.error as? RosterError)?.code == .invalidQuery && !list.isLoading)
    list.sort = []
    list.searchTerm = String(repeating: "a", count: 5000)
    await #expect(throws: RosterError.self) { try await list.settled() }
    #expect((list.error as? RosterError)?.code == .limitExceeded)
    list.searchTerm = ""
    try await list.settled()
    #expect(list.error == nil && list.names == [["a"]])
    try await kitchen.store.close()
    await #expect(throws: RosterError.self) { try await list.settled() }
    #expect((list.error as? RosterError)?.code == .closed)
  }

  @Test func anotherProcesssCommitArrivesUnasked() async throws {
    let kitchen = try Kitchen()
    let (list, _) = try await kitchen.show()
    let (batches, deliver) = AsyncStream.makeStream(of: ListChanges.self)
    let observation = list.observe { deliver.yield($0) }
    try shell(kitchen.url, "INSERT INTO Dish (name) VALUES ('a')")
    var iterator = batches.makeAsyncIterator()
    #expect(await iterator.next() == ListChanges(insertedSections: [0]))
    observation.cancel()
  }

  @Test func observationFiresForSnapshotLoadingAndError() async throws {
    let kitchen = try Kitchen([Dish(name: "a")])
    let list = FetchedDataSource(Dish.self, in: kitchen.store)
    let (events, fire) = AsyncStream.makeStream(of: String.self)
    withObservationTracking {
      _ = list.snapshot
    } onChange: {
      fire.yield("snapshot")
    }
    withObservationTracking {
      _ = list.isLoading
    } onChange: {
      fire.yield("isLoading")
    }
    withObservationTracking {
      _ = list.error
    } onChange: {
      fire.yield("error")
    }
    try await list.settled()
    try shell(kitchen.url, "UPDATE Dish SET rating = 'many'")
    var iterator = events.makeAsyncIterator()
    let fired = [await iterator.next(), await iterator.next(), await iterator.next()]
    #expect(fired == ["isLoading", "snapshot", "error"])
  }

  @Test func observationFiresForEachSetting() async throws {
    typealias List = FetchedDataSource<Dish>
    let settings: [(read: (List) -> Any?, set: (List) -> Void)] = [
      ({ $0.filter }, { $0.filter = Filter(#Predicate { $0.rating > 1 }) }),
      ({ $0.sort }, { $0.sort = [] }), ({ $0.grouping }, { $0.grouping = nil }),
      ({ $0.allowsGrouping }, { $0.allowsGrouping = false }), ({ $0.limit }, { $0.limit = 1 }),
      ({ $0.limitsFromEnd }, { $0.limitsFromEnd = true }),
      ({ $0.limitsAround }, { $0.limitsAround = UUID() }),
      ({ $0.searchTerm }, { $0.searchTerm = "a" }),
      ({ $0.relatedObject }, { $0.relatedObject = Kitchen.Book() }),
    ]
    let (list, _) = try await Kitchen().show()
    for (read, set) in settings {
      await confirmation { changed in
        _ = withObservationTracking({ read(list) }, onChange: { changed() })
        set(list)
      }
    }
  }

  @Test func aHandlerMayWriteAndChangeSettings() async throws {
    let kitchen = try Kitchen()
    let (list, table) = try await kitchen.show()
    let observation = list.observe { _ in
      guard list.searchTerm.isEmpty else { return }
      list.searchTerm = "b"
      try? kitchen.store.writeAndWait { try $0.add(Dish(name: "b")) }
    }
    try await kitchen.store.add(Dish(name: "a"))
    try await list.settled()
    try await list.settled()
    #expect(list.names == [["b"]] && table.violations == [])
    observation.cancel()
  }

  @Test func aReleasedListLetsGoOfItsController() async throws {
    var store: ModelController? = try await ModelController(.temporary, models: [Kitchen.Book.self])
    var list: FetchedDataSource? = FetchedDataSource(Kitchen.Book.self, in: store!)
    try await store?.add(Kitchen.Book())
    try await list?.settled()
    let isHeld = { [weak store] in store != nil }
    (store, list) = (nil, nil)
    while isHeld(), !Task.isCancelled { await Task.yield() }
    #expect(!isHeld())
  }
}
