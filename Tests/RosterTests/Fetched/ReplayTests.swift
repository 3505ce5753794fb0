import Foundation
import Roster
import RosterTesting
import TestSupport
import Testing

private typealias Dish = Kitchen.Dish
private typealias Book = Kitchen.Book

@MainActor @Suite(.timeLimit(.minutes(15))) struct ReplayTests {
  @Test(arguments: 0..<6) func randomEditsAndSettingsKeepATableRight(seed: Int) async throws {
    var replay = Replay(random: SeededRandom(seed: seed))
    let isIndexed = seed % 2 == 1
    let kitchen = try Kitchen(
      books: replay.expected.books.map { Book(id: $0, title: $1) }, isIndexed: isIndexed)
    let writers = [
      kitchen.store, kitchen.store, try Kitchen.open(kitchen.url, isIndexed: isIndexed),
    ]
    let outsider = try Connection(path: kitchen.url.path)
    let (list, table) = try await kitchen.show()
    for round in 0..<200 {
      let seen = table.batches.count
      var mayReload = false
      // Nothing waits in between, so the list's passes race with these.
      for _ in 0..<replay.random.pick([1, 1, 2, 5]) {
        switch replay.random.below(8) {
        case 0, 1: mayReload = replay.changeSetting(of: list) || mayReload
        case 2: try replay.editOutside(outsider)
        default:
          try replay.random.pick(writers).writeAndWait { transaction in
            for _ in 0..<replay.random.pick([1, 1, 4]) { try replay.edit(in: transaction) }
          }
        }
        if replay.random.below(2) == 0 { await Task.yield() }
      }
      try await list.settled()
      try #require(table.rows == replay.expected.sections(), "round \(round)")
      try #require(table.violations == [], "round \(round)")
      #expect(mayReload || !table.batches[seen...].contains { $0.isReload }, "round \(round)")
      for dish in table.rows.joined() {
        #expect(
          list.resolve(dish.book)?.title == dish.book.flatMap { replay.expected.books[$0.id] })
      }
      guard list.limit == nil, round % 4 == 0 else { continue }
      for (index, section) in table.rows.enumerated() {
        let rows = try await kitchen.store.fetch(
          Dish.self, where: list.filter(forSection: index), sort: list.sort)
        #expect(rows == section, "round \(round)")
      }
    }
  }

  @Test(arguments: 0..<4) func aBoundedListFollowsThePlainModel(seed: Int) async throws {
    var replay = Replay(random: SeededRandom(seed: 100 + seed))
    // The first has more rows than a scan keeps.
    let kitchen = try Kitchen(
      replay.newDishes(seed == 0 ? 1300 : 150),
      books: replay.expected.books.map { Book(id: $0, title: $1) }, isIndexed: seed % 2 == 0)
    let outsider = try Connection(path: kitchen.url.path)
    replay.expected.limit = 10
    let (list, table) = try await kitchen.show { $0.limit = 10 }
    for round in 0..<(seed == 0 ? 25 : 70) {
      let seen = table.batches.count
      var mayReload = list.limit == nil
      for _ in 0..<replay.random.pick([1, 1, 3]) {
        switch replay.random.below(40) {
        case 0..<8:
          mayReload = replay.changeSetting(of: list) || mayReload
          if list.limit == nil { replay.changeLimit(of: list) }
          mayReload = mayReload || list.limit == nil
        case 8..<16: replay.changeLimit(of: list)
        case 16..<20: try replay.editOutside(outsider)
        case 20:
          // A snapshot that is on its way would show some of these rows early.
          try await list.settled()
          try kitchen.store.writeAndWait { try replay.editInBulk(in: $0) }
        default:
          try kitchen.store.writeAndWait { transaction in
            for _ in 0..<replay.random.pick([1, 4, 30]) { try replay.edit(in: transaction) }
          }
        }
        if replay.random.below(2) == 0 { await Task.yield() }
      }
      try await list.settled()
      let expected = replay.expected.sections(from: table.rows.first?.first)
      try #require(table.rows == expected, "round \(round)")
      try #require(table.violations == [], "round \(round)")
      #expect(mayReload || !table.batches[seen...].contains { $0.isReload }, "round \(round)")
      for dish in table.rows.joined() {
        #expect(
          list.resolve(dish.book)?.title == dish.book.flatMap { replay.expected.books[$0.id] })
      }
    }
  }

  @Test func aListStaysRightThroughThousandsOfEdits() async throws {
    var random = SeededRandom(seed: 1)
    var dishes = (0..<1500).map { Dish(name: "n\($0)", course: "c\($0 % 40)") }
    let kitchen = try Kitchen(dishes)
    let (list, table) = try await kitchen.show { $0.searchTerm = "n" }
    for _ in 0..<6 {
      for _ in 0..<400 {
        let index = random.below(dishes.count)
        (dishes[index].name, dishes[index].course) = (
          "n\(random.below(99))", "c\(random.below(60))"
        )
      }
      try await kitchen.store.save(contentsOf: dishes)
      try await list.settled()
    }
    #expect(table.violations == [])
    #expect(!table.batches.contains { $0.isReload })
    let fetched = try await kitchen.store.fetch(
      Dish.self, sort: [.ascending(\.course), .ascending(\.name)])
    #expect(Array(table.rows.joined()) == fetched)
  }
}
