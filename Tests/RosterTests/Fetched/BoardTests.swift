import Foundation
import Observation
import Roster
import RosterTesting
import TestSupport
import Testing

private typealias Card = Board.Card
private typealias Lane = Board.Lane

@MainActor @Suite(.timeLimit(.minutes(15))) struct BoardTests {
  @Test func parentsStandInTheirOwnOrderAndAreRenamedInPlace() async throws {
    let lanes = [
      Lane(id: 1, name: "Same", position: 3), Lane(id: 2, name: "Same", position: 1),
      Lane(id: 3, name: "Empty", position: 2),
    ]
    let cards = (0..<900).map { Card(id: $0, lane: $0 == 0 ? nil : Reference(id: $0 == 1 ? 2 : 1)) }
    let board = try Board(cards, lanes: lanes)
    let (list, table) = try await board.show(.parent(\.lane, title: \.name, includingEmpty: true))
    #expect(
      list.titles == ["", "Same", "Empty", "Same"] && list.sections.map(\.count) == [1, 1, 0, 898])
    #expect(
      (0..<5).map { list.value(\.lane, inSection: $0).map { $0?.id } } == [
        .some(nil), 2, 3, 1, nil,
      ])
    #expect(list.value(\.stage, inSection: 1) == nil)
    try await board.store.update(Lane.self, where: #Predicate { $0.id != 2 }) { $0.name += "!" }
    try await list.settled()
    #expect(list.titles == ["", "Same", "Empty!", "Same!"])
    #expect(table.batches.map(\.updatedSections) == [[2, 3]] && table.batches[0].editCount == 0)
    #expect(table.violations == [])
  }

  @Test func casesStandInTheOrderOfAllCases() async throws {
    let board = try Board([Card(id: 1, stage: .done, size: .large), Card(id: 2, size: .large)])
    let (list, _) = try await board.show(.cases(of: \.stage))
    #expect(list.titles == ["todo", "done"] && list.value(\.stage, inSection: 1) == .done)
    list.grouping = .cases(of: \.size, includingEmpty: true) { "\($0)!" }
    try await list.settled()
    #expect(list.titles == ["small!", "large!"] && list.ids == [[], [1, 2]])
    try await list.move(2, to: [0, 0])
    #expect(list.ids == [[2], [1]] && list.value(\.size, inSection: 0) == .small)
    #expect(try await board.store.total(Card.self, where: list.filter(forSection: 1)) == 1)
    try shell(board.url, "UPDATE Card SET stage = 'newer' WHERE id = 1")
    list.grouping = .cases(of: \.stage, includingEmpty: true)
    try await list.settled()
    #expect(list.ids == [[1], [2], [], []] && list.value(\.stage, inSection: 0) == nil)
    await #expect(throws: RosterError.self) { try await list.move(2, to: [0, 0]) }
  }

  @Test func anEmptyBoardShowsItsSectionsThroughASwitch() async throws {
    let board = try Board()
    let list = FetchedDataSource(
      Card.self, in: board.store, grouping: .cases(of: \.stage, includingEmpty: true))
    let switcher = SwitchingDataSource(list)
    let table = StrictTable(switcher)
    #expect(switcher.isLoading)
    try await switcher.settled()
    #expect(table.rows == [[], [], []] && table.violations == [] && !switcher.isLoading)
  }

  @Test func aMoveWritesOneRowAndPassesNoHiddenOne() async throws {
    let board = try Board((0..<10).map { Card(id: $0, name: $0 % 3 == 0 ? "x" : "") })
    let (all, _) = try await board.show()
    let (list, table) = try await board.show()
    (list.searchTerm, list.limit) = ("x", 3)
    try await list.settled()
    #expect(try await board.written { try await list.move(0, to: [0, 2]) } == [0])
    #expect(list.ids == [[3, 6, 0]] && table.batches.last?.movedRows.count == 1)
    #expect(try await board.written { try await list.move(6, to: [0, 1]) } == [])
    #expect(try await board.written { try await list.move(6, to: [0, 0]) } == [6])
    try await all.settled()
    #expect(all.ids == [[1, 2, 6, 3, 4, 5, 0, 7, 8, 9]])
  }

  @Test func onlyTheShorterSideOfATieIsRewritten() async throws {
    let rank = SortRank()
    let board = try Board((0..<10).map { Card(id: $0, rank: rank) } + [Card(id: 10), Card(id: 11)])
    let (list, _) = try await board.show()
    #expect(try await board.written { try await list.move(11, to: [0, 10]) } == [11])
    #expect(try await board.written { try await list.move(10, to: [0, 2]) } == [0, 1, 10])
    #expect(try await board.written { try await list.move(11, to: [0, 10]) } == [9, 11])
    #expect(list.ids == [[0, 1, 10, 2, 3, 4, 5, 6, 7, 8, 11, 9]])
  }

  @Test func aMoveThatCannotBeMadeSaysWhy() async throws {
    let board = try Board([Card(id: 1, name: "locked"), Card(id: 2, name: "other", stage: .done)])
    let (list, _) = try await board.show(.by(\.stage))
    func code(_ id: Int, _ destination: IndexPath) async throws -> RosterError.Code? {
      try await list.settled()
      return await #expect(throws: RosterError.self) { try await list.move(id, to: destination) }?
        .code
    }
    let written = try await board.written { () throws in
      await #expect(throws: Board.Locked.self) { try await list.move(1, to: [0, 0]) }
      #expect(try await code(9, [0, 0]) == .notFound)
      for path: IndexPath in [[0, 1], [2, 0], [1, 2], [0, -1], [0]] {
        #expect(try await code(2, path) == .misuse)
      }
      list.grouping = .firstLetter(of: \.name)
      #expect(try await code(2, [0, 0]) == .invalidQuery)
      list.sort = [.ascending(\.name)]
      #expect(try await code(2, [1, 0]) == .invalidQuery)
    }
    #expect(written == [])
  }

  @Test(arguments: 0..<8) func randomEditsAndMovesKeepABoardRight(seed: Int) async throws {
    var random = SeededRandom(seed: seed)
    let (isByLane, includesEmpty, isDescending) = (seed & 1 == 0, seed & 2 == 0, seed & 4 == 0)
    let board = try Board()
    let outsider = try Connection(path: board.url.path)
    let (list, table) = try await board.show(
      isByLane
        ? .parent(\.lane, title: \.name, includingEmpty: includesEmpty)
        : .cases(of: \.stage, includingEmpty: includesEmpty))
    if isDescending { list.sort = [.descending(\.rank)] }
    let tied = SortRank()
    var titles = Dictionary(uniqueKeysWithValues: list.sections.map { ($0.id, $0.title) })
    let observation = list.observe { changes in
      for (index, section) in list.sections.enumerated() {
        let isFresh =
          changes.isReload || changes.insertedSections.contains(index)
          || changes.updatedSections.contains(index)
        #expect(isFresh || titles[section.id] == section.title)
        titles[section.id] = section.title
      }
    }
    defer { observation.cancel() }

    func edit(in transaction: StoreTransaction) throws {
      let lane = random.pick([nil] + (try transaction.fetch(Lane.self)).map(Reference.init))
      switch random.below(10) {
      case 0..<3:
        try transaction.save(
          Lane(
            id: random.below(6), name: random.pick(["", "a", "b"]), position: random.below(3),
            board: random.below(2)))
      case 3: try transaction.delete(Lane.self, id: random.below(6))
      case 4: try transaction.delete(Card.self, id: random.below(20))
      default:
        try transaction.save(
          Card(
            id: random.below(20), name: random.pick(["x", "y"]),
            rank: random.pick([tied, SortRank()]), lane: lane,
            stage: random.pick(Board.Stage.allCases)))
      }
    }

    func expected() async throws -> [(title: String, ids: [Int])] {
      let lanes = try await board.store.fetch(Lane.self).filter {
        list.filter == nil || $0.board == 1
      }
      let cards = try await board.store.fetch(Card.self, where: list.filter, sort: list.sort)
        .filter { list.searchTerm.isEmpty || $0.name == list.searchTerm }
      var sections = Board.Stage.allCases.map { stage in
        (stage.rawValue, cards.filter { $0.stage == stage })
      }
      if isByLane {
        let rest = cards.filter { !lanes.map(\.id).contains($0.lane?.id ?? -1) }
        sections =
          (rest.isEmpty ? [] : [("", rest)])
          + lanes.map { lane in (lane.name, cards.filter { $0.lane?.id == lane.id }) }
      }
      var room = list.limit ?? .max
      let isCut = room < cards.count
      return sections.compactMap { title, cards in
        guard room > 0 || !isCut, includesEmpty || !cards.isEmpty else { return nil }
        defer { room -= min(room, cards.count) }
        return (title, cards.prefix(room).map(\.id))
      }
    }

    for round in 0..<200 {
      let seen = table.batches.count
      switch random.below(12) {
      case 0: list.searchTerm = random.pick(["", "", "x"])
      case 1: list.limit = random.pick([nil, nil, 4])
      case 2:
        list.filter = random.pick([
          nil, nil, .related(\.lane, where: Filter(#Predicate { $0.board == 1 })),
        ])
      case 3:
        let id = random.below(6)
        try outsider.execute(
          random.pick([
            "DELETE FROM Lane WHERE id = \(id)", "REPLACE INTO Lane (id) VALUES (\(id))",
          ]))
      case 4..<8 where list.count > 0 && list.limit == nil:
        var ids = list.ids
        let (id, section) = (random.pick(Array(ids.joined())), random.below(ids.count))
        for index in ids.indices { ids[index].removeAll { $0 == id } }
        let row = random.below(ids[section].count + 1)
        ids[section].insert(id, at: row)
        try await list.move(id, to: [section, row])
        try #require(
          list.ids.filter { !$0.isEmpty } == ids.filter { !$0.isEmpty }, "round \(round)")
      default: try board.store.writeAndWait { for _ in 0...random.below(3) { try edit(in: $0) } }
      }
      try await list.settled()
      let sections = try await expected()
      try #require(
        list.ids == sections.map(\.ids) && list.titles == sections.map(\.title), "round \(round)")
      try #require(table.violations == [], "round \(round)")
      #expect(round == 0 || !table.batches[seen...].contains { $0.isReload }, "round \(round)")
      for (index, section) in sections.enumerated() where list.limit == nil && round % 8 == 0 {
        let rows = try await board.store.fetch(
          Card.self, where: list.filter(forSection: index), sort: list.sort)
        #expect(rows.map(\.id) == section.ids)
      }
    }
  }

  @Test func aFetchedRowFollowsItsRow() async throws {
    let board = try Board([Card(id: 1, name: "a")])
    let row = FetchedRow(Card.self, id: 1, in: board.store)
    #expect(row.isLoading && row.value == nil)
    try await row.settled()
    try await confirmation { changed in
      #expect(withObservationTracking({ row.value?.name }, onChange: { changed() }) == "a")
      try await board.store.update(Card.self, id: 1) { $0.name = "b" }
      try await row.settled()
    }
    #expect(row.value?.name == "b" && !row.isLoading)
    try shell(board.url, "UPDATE Card SET stage = 'newer'")
    await #expect(throws: RosterError.self) { try await row.settled() }
    #expect(row.value == nil && row.error != nil)
    try await board.store.delete(Card.self, id: 1)
    try await row.settled()
    #expect(row.value == nil && row.error == nil)
  }
}
