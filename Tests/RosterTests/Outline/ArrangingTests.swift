import Foundation
import Roster
import RosterSync
import RosterTesting
import TestSupport
import Testing

private struct Job: Equatable, Sortable {
  var id = 0
  var parent: Reference<Job>?
  var rank = SortRank()
  var isDone = false

  static var defaultSort: [Sort<Job>] { [.ascending(\.rank)] }
}

/// Counts how often it is decoded.
private struct Counted: Model {
  struct Probe: Codable {
    nonisolated(unsafe) static var decodes = 0
    static let lock = NSLock()

    init() {}
    init(from decoder: any Decoder) { Probe.lock.withLock { Probe.decodes += 1 } }
  }

  var id = 0
  var parent: Reference<Counted>?
  var probe = Probe()
}

extension ExpandedOutline {
  /// Such as "1 -2 --3", with a dash for each level.
  fileprivate var picture: String {
    snapshot.map { String(repeating: "-", count: depth(of: $0.id) ?? 0) + "\($0.id)" }
      .joined(separator: " ")
  }
}

@MainActor struct ArrangingTests {
  let models: ModelController
  private let outline: OutlineDataSource<Job>
  private let rows: ExpandedOutline<Job>
  private let table: StrictTable<Job>

  init() async throws {
    models = try await ModelController(.temporary, models: [Job.self])
    try await models.add(
      contentsOf: [(1, nil), (2, 1), (3, 2), (4, 1), (5, nil), (6, nil)].map {
        Job(id: $0, parent: $1.map(Reference.init(id:)))
      })
    outline = OutlineDataSource(Job.self, in: models, parent: \.parent)
    rows = ExpandedOutline(outline)
    rows.expanded = [1, 2, 5]
    try await rows.settled()
    table = StrictTable(rows)
  }

  @Test func aMoveIsOneBatchAndCanBeUndone() async throws {
    let history = UndoHistory(models)
    #expect(rows.picture == "1 -2 --3 -4 5 6")
    try await history.record("Move") { try await outline.move(2, under: 5, at: 0) }
    #expect(rows.picture == "1 -4 5 -2 --3 6")
    // The moved row's children may be updated in a batch of their own, as their parent was written.
    #expect(table.batches.count { !$0.movedRows.isEmpty } == 1)
    #expect(table.batches.allSatisfy { $0.deletedRows.isEmpty && $0.insertedRows.isEmpty })
    try await history.undo()
    try await rows.settled()
    #expect(rows.picture == "1 -2 --3 -4 5 6" && table.violations == [])
  }

  @Test func aMoveThatCannotBeIsRefusedByName() async throws {
    let cases: [(Int, Int?, Int, RosterError.Code)] = [
      (1, 3, 0, .invalidValue), (1, 1, 0, .invalidValue), (9, nil, 0, .notFound),
      (1, 9, 0, .missingReference), (1, nil, -1, .misuse),
    ]
    for (id, parent, position, code) in cases {
      let error = await #expect(throws: RosterError.self) {
        try await outline.move(id, under: parent, at: position)
      }
      #expect(error?.code == code)
    }
    try await rows.settled()
    #expect(table.batches == [])
  }

  @Test(arguments: [
    (6, 0, "6 1 -2 --3 -4 5"), (6, 1, "1 -6 -2 --3 -4 5"), (6, 3, "1 -2 --3 --6 -4 5"),
    (6, 4, "1 -2 --3 -4 6 5"), (2, 3, "1 -4 -2 --3 5 6"), (4, 4, "1 -2 --3 5 -4 6"),
    (1, 5, "5 6 1 -2 --3 -4"),
  ])
  func aDropInTheFlatListFindsItsParent(id: Int, line: Int, picture: String) async throws {
    try await rows.move(id, to: [0, line])
    #expect(rows.picture == picture && table.violations == [])
  }

  @Test func aFilterHidesARowAndAllBelowIt() async throws {
    try await models.update(Job.self, id: 2) { $0.isDone = true }
    outline.filter = Filter(#Predicate { !$0.isDone })
    try await rows.settled()
    #expect(rows.picture == "1 -4 5 6")
    try await outline.move(6, under: 1, at: 1)
    outline.filter = nil
    try await rows.settled()
    #expect(rows.picture == "1 -2 --3 -4 -6 5" && table.violations == [])
  }

  @Test func valuesInMemoryAreNeitherFilteredNorMovedInSilence() async throws {
    let values = OutlineDataSource(ArrayDataSource([Job()])) { _ in nil }
    values.filter = Filter(#Predicate { $0.isDone })
    #expect((values.error as? RosterError)?.code == .misuse)
    await #expect(throws: RosterError.self) { try await values.move(0, under: nil, at: 0) }
  }

  @Test func aCycleFromTwoDevicesShowsAlikeOnBothAndCanBeMended() async throws {
    struct Shelf: Model {
      var id = ""
      var parent: Reference<Shelf>?
    }
    let service = InMemoryService()
    var devices: [(sync: Synchronizer, rows: ExpandedOutline<Shelf>)] = []
    for _ in 0..<2 {
      let store = try await ModelController(.temporary, models: [Shelf.self])
      try await store.add(contentsOf: ["Attic", "Home", "Work"].map { Shelf(id: $0) })
      let tree = OutlineDataSource(
        Shelf.self, in: store, parent: \.parent, sort: [.ascending(\.id)])
      let rows = ExpandedOutline(tree)
      rows.expanded = ["Attic", "Home", "Work"]
      devices.append((try await Synchronizer(store, models: [Shelf.self], through: service), rows))
    }
    let table = StrictTable(devices[0].rows)
    func expect(_ picture: String, hasCycle: Bool) async throws {
      for device in devices + devices { try await device.sync.syncNow() }
      for (_, rows) in devices {
        try await rows.settled()
        #expect(rows.picture == picture && (rows.error is OutlineCycle) == hasCycle)
      }
    }
    try await expect("Attic Home Work", hasCycle: false)
    try await devices[0].rows.outline.move("Home", under: "Work", at: 0)
    try await devices[1].rows.outline.move("Work", under: "Home", at: 0)
    try await expect("Attic Home -Work", hasCycle: true)
    // The row that was shown at the top level stays there.
    try await devices[1].rows.outline.move("Work", under: "Attic", at: 0)
    try await expect("Attic -Work Home", hasCycle: false)
    #expect(table.violations == [])
  }

  @Test func onlyTheRowsThatAreShownAreDecoded() async throws {
    // No other test may list the model, since opening a store decodes a sample of it.
    let models = try await ModelController(.temporary, models: [Counted.self])
    try await models.add(
      contentsOf: (0..<2_000).map {
        Counted(id: $0, parent: $0 < 10 ? nil : Reference(id: $0 / 10 - 1))
      })
    let before = Counted.Probe.lock.withLock { Counted.Probe.decodes }
    let rows = ExpandedOutline(OutlineDataSource(Counted.self, in: models, parent: \.parent))
    try await rows.settled()
    #expect(Array(rows.snapshot).count == 10)
    #expect(Counted.Probe.lock.withLock { Counted.Probe.decodes } - before <= 20)
  }

  @Test func aRowIsDraggedAmongThoseThatTieBeforeTheRank() async throws {
    for id in [2, 4] { try await models.update(Job.self, id: id) { $0.isDone = true } }
    let list = FetchedDataSource(
      Job.self, in: models, sort: [.ascending(\.isDone), .ascending(\.rank)])
    for (id, row, ids) in [
      (1, 2, [3, 5, 1, 6, 2, 4]), (3, 3, [5, 1, 6, 3, 2, 4]), (4, 4, [5, 1, 6, 3, 4, 2]),
      (5, 5, [1, 6, 3, 5, 4, 2]), (2, 0, [1, 6, 3, 5, 2, 4]),
    ] {
      try await list.move(id, to: [0, row])
      #expect(list.snapshot.map(\.id) == ids)
    }
    #expect(list.snapshot.filter(\.isDone).map(\.id) == [2, 4])
  }

  @Test(arguments: 0..<6) func randomMovesEndWhereTheyWereAskedTo(seed: Int) async throws {
    var random = SeededRandom(seed: seed)
    func children(of parent: Int?) async throws -> [Int] {
      try await models.fetch(Job.self).filter { $0.parent?.id == parent }.map(\.id)
    }
    func picture(under parent: Int?, indent: String = "") async throws -> [String] {
      var lines: [String] = []
      for id in try await children(of: parent) {
        lines.append("\(indent)\(id)")
        if rows.expanded.contains(id) {
          lines += try await picture(under: id, indent: indent + "-")
        }
      }
      return lines
    }
    for round in 0..<50 {
      let stored = try await models.fetch(Job.self).map(\.id)
      let parent = random.pick([nil] + stored)
      let id = random.pick(stored + [100 + round])
      switch stored.contains(id) ? random.below(8) : -1 {
      case -1, 0:
        try await models.add(Job(id: 100 + round, parent: parent.map(Reference.init(id:))))
      case 1: try await models.delete(Job.self, id: id)
      case 2, 3: rows.expanded.formSymmetricDifference([id])
      default:
        var expected = try await children(of: parent).filter { $0 != id }
        let position = random.below(expected.count + 2)
        expected.insert(id, at: min(position, expected.count))
        do {
          try await outline.move(id, under: parent, at: position)
          #expect(try await children(of: parent) == expected)
        } catch let error as RosterError where error.code == .invalidValue {}
      }
      guard random.below(2) == 0 else { continue }
      try await rows.settled()
      #expect(try await rows.picture == picture(under: nil).joined(separator: " "))
    }
    #expect(table.violations == [] && rows.error == nil)
  }
}
