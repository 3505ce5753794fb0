import Foundation
import Roster
import RosterTesting
import TestSupport
import Testing

private struct Tag: Model, Equatable {
  var id = UUID()
  var rank = 0
  var open = 0
  var uses = 0

  static var summaries: [ModelSummary<Tag>] {
    [.count(\.open, of: \Chore.tags, where: Chore.isOpen), .count(\.uses, of: \Chore.labels)]
  }
}

private struct Area: Model, Equatable {
  var id = ""
  var isShared = false
  var open = 0

  static var summaries: [ModelSummary<Area>] {
    [.count(\.open, of: \Chore.area, where: Chore.isOpen)]
  }
}

private struct Chore: Model, Equatable {
  var id = 0
  var isDone = false
  var note = ""
  var area = Reference<Area>(id: "a")
  var parent: Reference<Chore>?
  var tags: [Reference<Tag>] = []
  var labels: Set<Reference<Tag>> = []
  var isOdd: Bool { id % 2 == 1 }

  static var isOpen: Filter<Chore> { Filter(#Predicate { !$0.isDone }) }
}

@MainActor struct HavingTests {
  let scratch: Scratch
  let store: ModelController
  private let tags = (0..<5).map { Tag(rank: $0) }

  init() async throws {
    scratch = try Scratch()
    store = try await ModelController(
      .file(scratch["chores"]), models: [Tag.self, Area.self, Chore.self], durability: .relaxed)
    try await store.add(contentsOf: tags)
    try await store.add(contentsOf: ["a", "b", "c", "d"].map { Area(id: $0) })
  }

  /// Opens a list, a window and totals with a filter. The result checks them and a fetch against
  /// what `takes` says of each stored row.
  private func follow<M: Model & Equatable>(
    _ filter: Filter<M>, by sort: Sort<M>, _ takes: @escaping (M, [Chore], [Area]) -> Bool
  ) -> () async throws -> Void {
    let lists = [nil, 2].map { limit in
      let list = FetchedDataSource(M.self, in: store, where: filter, sort: [sort])
      list.limit = limit
      return list
    }
    let tables = lists.map { StrictTable($0) }
    let totals = FetchedTotals(M.self, in: store, where: filter)
    return { [store] in
      for list in lists { try await list.settled() }
      try await totals.settled()
      let chores = try await store.fetch(Chore.self)
      let areas = try await store.fetch(Area.self)
      let expected = try await store.fetch(M.self, sort: [sort]).filter { takes($0, chores, areas) }
      #expect(try await store.fetch(M.self, where: filter, sort: [sort]) == expected)
      #expect(tables.map { $0.rows.flatMap { $0 } } == [expected, Array(expected.prefix(2))])
      #expect(totals.overall.count == expected.count && tables.flatMap(\.violations) == [])
    }
  }

  @Test(arguments: 0..<4) func parentsFollowTheirChildren(seed: Int) async throws {
    var random = SeededRandom(seed: seed)
    let byRank = Sort<Tag>.ascending(\.rank)
    let inShared = Filter<Chore>.related(\.area, where: Filter(#Predicate { $0.isShared }))
    let checks = [
      follow(.having(\Chore.area, where: Chore.isOpen), by: .ascending(\Area.id)) {
        area, chores, _ in
        chores.contains { $0.area.id == area.id && !$0.isDone }
      },
      follow(!.having(\Chore.tags), by: byRank) { tag, chores, _ in
        !chores.contains { $0.tags.contains(Reference(tag)) }
      },
      follow(.having(\Chore.labels, where: inShared) || #Predicate { $0.rank == 0 }, by: byRank) {
        tag, chores, areas in
        let shared = areas.filter(\.isShared).map(\.id)
        return tag.rank == 0
          || chores.contains { $0.labels.contains(Reference(tag)) && shared.contains($0.area.id) }
      },
      follow(
        .having(\Chore.tags, where: .having(\Chore.parent, where: Filter(#Predicate { $0.isOdd }))),
        by: byRank
      ) { tag, chores, _ in
        chores.contains { chore in
          chore.tags.contains(Reference(tag))
            && chores.contains { $0.isOdd && $0.parent?.id == chore.id }
        }
      },
      follow(
        .related(\.area, to: Reference(id: "a"))
          && .related(\.tags, where: .having(\Chore.labels, where: Chore.isOpen)),
        by: .ascending(\Chore.id)
      ) { chore, chores, _ in
        chore.area.id == "a"
          && chores.contains { !$0.isDone && !$0.labels.isDisjoint(with: chore.tags) }
      },
    ]
    for _ in 0..<40 {
      let id = random.below(8)
      let ids = try await store.fetch(Chore.self).map(\.id)
      func someTags() -> [Reference<Tag>] {
        (0..<random.below(3)).map { _ in Reference(random.pick(tags)) }
      }
      let area = random.pick(["a", "a", "b", "c", "d"])
      switch random.below(8) {
      case 0: try await store.delete(Chore.self, id: id)
      case 1: try await store.save(Area(id: area, isShared: random.below(2) == 0))
      case 2:
        let tag = random.pick(tags).id.uuidString.lowercased()
        try shell(
          scratch["chores"],
          "UPDATE Chore SET isDone = NOT isDone, area = '\(area)', tags = '[\"\(tag)\"]' WHERE id = \(id)"
        )
      default:
        try await store.save(
          Chore(
            id: id, isDone: random.below(2) == 0, area: Reference(id: area),
            parent: random.pick([nil] + ids).map(Reference.init(id:)), tags: someTags(),
            labels: Set(someTags())))
      }
      for check in checks { try await check() }
      let chores = try await store.fetch(Chore.self)
      for tag in try await store.fetch(Tag.self) {
        #expect(tag.open == chores.count { !$0.isDone && $0.tags.contains(Reference(tag)) })
        #expect(tag.uses == chores.count { $0.labels.contains(Reference(tag)) })
      }
    }
  }

  @Test func bulkWritesOfChildrenAreFollowed() async throws {
    let check = follow(.having(\Chore.labels, where: Chore.isOpen), by: .ascending(\Tag.rank)) {
      tag, chores, _ in chores.contains { !$0.isDone && $0.labels.contains(Reference(tag)) }
    }
    try await check()
    try await store.add(
      contentsOf: (0..<1_200).map { Chore(id: $0, labels: [Reference(tags[$0 / 300])]) })
    try await check()
    try await store.update(Chore.self, where: #Predicate { $0.id < 900 }) { $0.isDone = true }
    try await check()
    try await store.delete(Chore.self, where: #Predicate { $0.id >= 0 })
    try await check()
  }

  @Test func aLiveValueFollowsTheChildren() async throws {
    var counts = store.values { try $0.total(Area.self, where: .having(\Chore.area)) }
      .makeAsyncIterator()
    #expect(try await counts.next() == 0)
    try await store.add(Chore())
    #expect(try await counts.next() == 1)
  }

  @Test func aStoreThatLacksTheChildrenSaysSo() async throws {
    struct Stray: Model {
      var id = 0
      var area: Reference<Area>?
    }
    let error = await #expect(throws: RosterError.self) {
      try await store.fetch(Area.self, where: .having(\Stray.area))
    }
    #expect(error?.code == .unregisteredModel)
  }

  @Test func aParentsSummaryRefreshesItsChildrenOnlyIfAViewHasReadIt() async throws {
    try await store.add(contentsOf: (0..<400).map { Chore(id: $0) })
    let list = FetchedDataSource(Chore.self, in: store)
    try await list.settled()
    let table = StrictTable(list)
    func updates(after write: () async throws -> Void) async throws -> Int? {
      try await write()
      try await list.settled()
      return table.batches.last?.updatedRows.count
    }
    #expect(try await updates { try await store.save(Chore(id: 1, isDone: true)) } == 1)
    #expect(try await updates { try await store.save(Area(id: "a", isShared: true)) } == 400)
    #expect(list.resolve(list.snapshot[0].area)?.open == 399)
    #expect(try await updates { try await store.save(Chore(id: 2, isDone: true)) } == 400)
    #expect(list.resolve(list.snapshot[0].area)?.open == 398)
  }
}
