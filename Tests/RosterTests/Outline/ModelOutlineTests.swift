import Foundation
import Roster
import RosterTesting
import TestSupport
import Testing

private struct Topic: Model, Equatable, Sortable, Groupable {
  var id = 0
  var rank = 0
  var parent: Reference<Topic>?

  static var defaultSort: [Sort<Topic>] { [.ascending(\.rank)] }
  static var defaultGrouping: Grouping<Topic> { .by(\.rank) }
}

private func topic(_ id: Int, under parent: Int? = nil, rank: Int = 0) -> Topic {
  Topic(id: id, rank: rank, parent: parent.map(Reference.init(id:)))
}

extension DataSource {
  fileprivate var ids: [Element.ID] { sections.flatMap(\.ids) }
}

@MainActor struct ModelOutlineTests {
  let scratch: Scratch
  let models: ModelController

  init() async throws {
    scratch = try Scratch()
    models = try await ModelController(
      .file(scratch["topics"]), models: [Topic.self], durability: .relaxed)
    try await models.add(contentsOf: [
      topic(1), topic(2, rank: 1), topic(3, under: 1), topic(4, under: 3),
    ])
  }

  private func open() async throws -> OutlineDataSource<Topic> {
    let outline = OutlineDataSource(Topic.self, in: models, parent: \.parent)
    try await outline.settled()
    return outline
  }

  @Test func childrenLoadWhenFirstAskedFor() async throws {
    let outline = try await open()
    #expect(outline.sections.map { Array($0.ids) } == [[1, 2]])
    let children = try #require(outline.children(of: 1))
    #expect(children.isLoading)
    try await outline.settled()
    #expect(children.ids == [3])
    #expect(outline.error == nil)
  }

  @Test func aLeafHasNoLevel() async throws {
    let outline = OutlineDataSource(
      Topic.self, in: models, parent: \.parent, sort: [.descending(\.id)]
    ) { $0.id == 1 }
    try await outline.settled()
    #expect(outline.ids.map { outline.children(of: $0) == nil } == [true, false])
  }

  @Test func aChangeOfParentIsReportedUnderBoth() async throws {
    let outline = try await open()
    _ = (outline.children(of: 1), outline.children(of: 2))
    try await outline.settled()
    var rows: [Int?: [Int]] = [:]
    let observation = outline.observeTree { level, _ in rows[level.parentID] = level.ids }
    try await models.save(topic(3, under: 2))
    try await outline.settled()
    observation.cancel()
    #expect(rows == [1: [], 2: [3]])
  }

  @Test(arguments: [3, 4]) func aStoredCycleShowsAtTheTopWithAnError(parent: Int) async throws {
    let early = try await open()
    try await models.save(topic(3, under: parent))
    try await early.settled()
    let late = try await open()
    for outline in [early, late] {
      #expect(outline.error is OutlineCycle)
      #expect(outline.ids == [1, 3, 2])
    }
    try await models.delete(Topic.self, id: parent)
    for outline in [early, late] {
      try await outline.settled()
      #expect(outline.error == nil)
    }
  }

  @Test func aLongCycleThatArrivesInBulkIsFound() async throws {
    let outline = try await open()
    try await models.add(
      contentsOf: (0..<4_500).map { topic(10 + $0, under: 10 + ($0 + 1) % 4_500) })
    try await outline.settled()
    #expect(outline.error is OutlineCycle)
  }

  @Test func aRowWhoseParentAnotherProgramDeletedComesToTheTop() async throws {
    let outline = try await open()
    try shell(scratch["topics"], "DELETE FROM Topic WHERE id = 3")
    try await outline.settled()
    #expect(outline.ids == [1, 4, 2])
  }

  @Test func aReleasedOutlineFreesItsLevels() async throws {
    weak var level: OutlineDataSource<Topic>?
    do {
      let outline = try await open()
      level = outline.children(of: 1)
      try await outline.settled()
    }
    #expect(level == nil)
  }

  @Test(arguments: 0..<4) func randomWritesReplayOnEveryLevel(seed: Int) async throws {
    var random = SeededRandom(seed: seed)
    let outline = try await open()
    var tables: [ObjectIdentifier: StrictTable<Topic>] = [:]
    for _ in 0..<60 {
      for _ in 0...random.below(3) {
        let stored = try await models.fetch(Topic.self).map(\.id)
        if random.below(5) == 0 {
          try await models.delete(Topic.self, id: random.below(14))
        } else {
          try await models.save(
            topic(random.below(14), under: random.pick([nil, nil] + stored), rank: random.below(5)))
        }
      }
      let stored = try await models.fetch(Topic.self)
      var levels = [outline]
      var reached = 0
      let heads = stored.filter { row in
        let ancestors = sequence(first: row) { row in stored.first { $0.id == row.parent?.id } }
          .dropFirst().prefix(stored.count).map(\.id)
        return ancestors.contains(row.id) && ancestors.min() == row.id
      }
      while !levels.isEmpty {
        for level in levels where tables[ObjectIdentifier(level)] == nil {
          tables[ObjectIdentifier(level)] = StrictTable(level)
        }
        try await outline.settled()
        for level in levels {
          let rows = tables[ObjectIdentifier(level)]?.rows.flatMap { $0 }
          #expect(
            rows == stored.filter { (heads.contains($0) ? nil : $0.parent?.id) == level.parentID })
          reached += level.count
        }
        levels = levels.flatMap { $0.ids.compactMap($0.children(of:)) }
      }
      #expect(reached == stored.count && (outline.error is OutlineCycle) == !heads.isEmpty)
    }
    #expect(tables.values.flatMap(\.violations) == [])
  }
}
