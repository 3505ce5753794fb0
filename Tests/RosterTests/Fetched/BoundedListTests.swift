import Foundation
import Roster
import RosterTesting
import TestSupport
import Testing

private struct Room: Model, Equatable {
  var id = 0
  var name = ""
}

private struct Post: Model, Equatable, Sortable {
  var id = UUID()
  var room: Reference<Room>?
  var date: Date?
  var title: String?
  var price = Decimal(0)
  var score = 0
  var isRead = false

  static var defaultSort: [Sort<Post>] { [.ascending(\.date)] }
  static var indexes: [[Sort<Post>]] {
    [[.ascending(\.title), .descending(\.price)], [.ascending(\.isRead)]]
  }
}

private func posts(_ range: Range<Int>, in room: Int = 1) -> [Post] {
  range.map { number in
    let date = Date(timeIntervalSinceReferenceDate: Double(number))
    return Post(room: Reference(id: room), date: date, score: number)
  }
}

@MainActor @Suite(.timeLimit(.minutes(15))) struct BoundedListTests {
  private let scratch: Scratch
  private let store: ModelController

  init() async throws {
    scratch = try Scratch()
    store = try await ModelController(
      .file(scratch["a"]), models: [Room.self, Post.self], durability: .relaxed)
    try await store.add(contentsOf: [Room(id: 1), Room(id: 2)])
  }

  private func show(_ configure: (FetchedDataSource<Post>) -> Void) async throws
    -> (FetchedDataSource<Post>, StrictTable<Post>)
  {
    let list = FetchedDataSource(Post.self, in: store, where: .related(\.room, to: Room(id: 1)))
    configure(list)
    try await list.settled()
    return (list, StrictTable(list))
  }

  private func scores(_ list: FetchedDataSource<Post>) -> [Int] {
    list.sections.joined().map(\.score)
  }

  @Test func everyShapeOfOrderIsReadOnAsTheWholeListHasIt() async throws {
    var random = SeededRandom(seed: 3)
    let dates = [nil, .distantPast, .distantFuture] + (0..<9).map { Date() + Double($0) * 30_000 }
    try await store.add(
      contentsOf: (0..<1200).map { _ in
        Post(
          room: random.pick([nil, Reference(id: 1), Reference(id: 2)]), date: random.pick(dates),
          title: random.pick([nil, "", "a", "A", "é", "b10", "b9"]),
          price: Decimal(random.below(4)) / 2, score: random.below(40),
          isRead: random.below(9) > 0)
      })
    let sorts: [[Sort<Post>]] = [
      [], [.ascending(\.date)], [.descending(\.date), .ascending(\.title)], [.descending(\.id)],
      [.descending(\.title), .ascending(\.price)], [.ascending(\.score), .descending(\.date)],
      [.descending(\.isRead)],
    ]
    let groupings: [Grouping<Post>?] = [
      nil, .by(\.title, order: .reverse), .by(.day, of: \.date),
      .by(.day, of: \.date, order: .reverse), .by(\.score),
    ]
    let filters: [Filter<Post>?] = [
      nil, nil, .related(\.room, to: Room(id: 1)), Filter(#Predicate { $0.score == 7 }),
      Filter(#Predicate { $0.title == nil && $0.score > 9 }),
    ]
    for sort in sorts {
      for (index, grouping) in groupings.enumerated() {
        let filter = random.pick(filters)
        let whole = FetchedDataSource(
          Post.self, in: store, where: filter, sort: sort, grouping: grouping)
        try await whole.settled()
        let all = whole.sections.flatMap(\.ids)
        if grouping == nil {
          #expect(all == (try await store.fetch(Post.self, where: filter, sort: sort)).map(\.id))
        }
        for middle in [0, all.count, random.below(all.count)] {
          let list = FetchedDataSource(
            Post.self, in: store, where: filter, sort: sort, grouping: grouping)
          list.limitsFromEnd = middle == all.count
          if (1..<all.count).contains(middle) { list.limitsAround = all[middle] }
          for limit in [3, 30, 200, 1300] {
            list.limit = limit
            try await list.settled()
            let count = min(limit, all.count)
            let start = min(max(middle - count / 2, 0), all.count - count)
            try #require(
              list.sections.flatMap(\.ids) == Array(all[start..<start + count]),
              "\(sort), grouping \(index), \(limit) around \(middle)")
          }
          #expect(list.sections.map(\.title) == whole.sections.map(\.title))
        }
      }
    }
  }

  @Test func textInPlaceOfADateStandsWithNil() async throws {
    try await store.add(contentsOf: posts(0..<100))
    try shell(scratch["a"], "UPDATE Post SET date = iif(score % 2, 'soon', NULL) WHERE score < 40")
    let (whole, _) = try await show { $0.grouping = .by(.day, of: \.date) }
    for fromEnd in [false, true] {
      let (list, _) = try await show {
        ($0.grouping, $0.limit, $0.limitsFromEnd) = (whole.grouping, 5, fromEnd)
      }
      for limit in [30, 70, 100] {
        list.limit = limit
        try await list.settled()
        let all = whole.sections.flatMap(\.ids)
        #expect(
          list.sections.flatMap(\.ids) == Array(fromEnd ? all.suffix(limit) : all.prefix(limit)))
      }
    }
  }

  @Test func theLimitFollowsItsMiddleRowAndStaysWhereThatLeaves() async throws {
    let all = posts(0..<300)
    try await store.add(contentsOf: all)
    let (list, table) = try await show { ($0.limit, $0.limitsAround) = (5, all[100].id) }
    #expect(scores(list) == [98, 99, 100, 101, 102])
    try await store.update(Post.self, id: all[100].id) { $0.date = all[250].date }
    try await list.settled()
    #expect(scores(list) == [248, 249, 100, 250, 251])
    try await store.delete(Post.self, id: all[100].id)
    list.limit = 7
    try await list.settled()
    #expect(scores(list) == Array(247...253))
    list.limitsAround = all[1].id
    try await list.settled()
    #expect(scores(list) == Array(0...6))
    (list.limitsAround, list.limitsFromEnd) = (UUID(), true)
    try await list.settled()
    #expect(scores(list) == Array(293...299))
    #expect(table.violations == [] && !table.batches.contains { $0.isReload })
  }

  @Test func sendingAMessageAndTouchingItsRoomIsOneSmallBatch() async throws {
    try await store.add(contentsOf: posts(0..<2000))
    let (list, table) = try await show { ($0.limit, $0.limitsFromEnd) = (3, true) }
    try await store.write {
      try $0.add(contentsOf: posts(2000..<2001))
      try $0.save(Room(id: 1, name: "New"))
    }
    try await list.settled()
    #expect(
      table.batches == [
        ListChanges(
          deletedRows: [[0, 0]], insertedRows: [[0, 2]], updatedRows: [[0, 0], [0, 1]])
      ])
    #expect(list.resolve(list[[0, 0]].room)?.name == "New")
  }

  @Test(arguments: [nil, 20], [false, true])
  func aBulkWriteOfOtherRowsDeliversNothing(limit: Int?, isOutside: Bool) async throws {
    try await store.add(contentsOf: posts(0..<30))
    let (list, table) = try await show { $0.limit = limit }
    let (low, lowTable) = try await show {
      ($0.limit, $0.filter) = (limit, Filter(#Predicate { $0.score < 30 }))
    }
    try await store.add(contentsOf: posts(100..<2700, in: 2))
    try await store.add(contentsOf: (3..<900).map { Room(id: $0) })
    if isOutside {
      try shell(scratch["a"], "UPDATE Post SET isRead = 1 WHERE room = 2")
    } else {
      try await store.delete(Post.self, where: #Predicate { $0.score >= 1000 })
    }
    for list in [list, low] { try await list.settled() }
    #expect(table.batches == [] && lowTable.batches == [])

    // One of its own among many, past those whose old values are logged.
    try await store.add(contentsOf: posts(3000..<3600, in: 2) + posts(-1..<0))
    try await list.settled()
    #expect(table.batches.map(\.insertedRows) == [[[0, 0]]] && table.violations == [])
  }

  @Test func rowsThatArriveBeyondTheLimitDeliverNothing() async throws {
    try await store.add(contentsOf: posts(0..<12))
    let (list, table) = try await show { $0.limit = 10 }
    try await store.add(contentsOf: posts(12..<2500))
    try await list.settled()
    #expect(table.batches == [] && scores(list) == Array(0..<10))
  }

  @Test(arguments: [false, true])
  func renamingAWidelyUsedParentUpdatesTheRowsThatWereRead(isFiltered: Bool) async throws {
    try await store.add(contentsOf: posts(0..<3000) + posts(3000..<3400, in: 2))
    let list = FetchedDataSource(
      Post.self, in: store, where: isFiltered ? .related(\.room, to: Room(id: 1)) : nil)
    try await list.settled()
    var batches: [ListChanges] = []
    let observation = list.observe { batches.append($0) }
    #expect(list.resolve(list[[0, 7]].room)?.name == "")
    try store.writeAndWait { try $0.save(Room(id: 1, name: "New")) }
    // A cell that is drawn between the write and its batch.
    #expect(list.resolve(list[[0, 2500]].room)?.name == "")
    try await list.settled()
    #expect(batches == [ListChanges(updatedRows: [[0, 7], [0, 2500]])])
    #expect([7, 900].map { list.resolve(list[[0, $0]].room)?.name } == ["New", "New"])

    try await store.save(Room(id: 2, name: "Few"))
    try await list.settled()
    #expect(batches.dropFirst().map(\.updatedRows.count) == (isFiltered ? [] : [400]))
    observation.cancel()
  }

  @Test func aParentsOtherPropertiesDoNotPlaceItsRowsAgain() async throws {
    try await store.add(contentsOf: posts(0..<3000))
    let (list, table) = try await show {
      $0.filter = .related(\.room, where: Filter(#Predicate { $0.id < 5 }))
    }
    try await store.save(Room(id: 1, name: "New"))
    try await list.settled()
    #expect(table.batches.map(\.isReload) == [false] && table.violations == [])
  }

  @Test func aNegativeLimitIsAnError() async throws {
    await #expect(throws: RosterError.self) { try await show { $0.limit = -1 } }
  }
}
