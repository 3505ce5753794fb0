import Foundation
import Roster
import RosterTesting
import Testing

private struct Line: Equatable, Sortable {
  var id = 0
  var computedID: Int { id + 0 }

  static var defaultSort: [Sort<Line>] { [.ascending(\.id)] }
}

/// Each test runs on a window, and on a list that has to hold all of its rows.
@MainActor struct PagingTests {
  let store: ModelController

  init() async throws {
    store = try await ModelController(.temporary, models: [Line.self])
    try await add(0..<1_000)
  }

  private func add(_ ids: Range<Int>) async throws {
    try await store.add(contentsOf: ids.map { Line(id: $0) })
  }

  private func open(inSwift: Bool, _ configure: (FetchedDataSource<Line>) -> Void) async throws
    -> FetchedDataSource<Line>
  {
    let list = FetchedDataSource(
      Line.self, in: store, sort: inSwift ? [.ascending(\.computedID)] : nil)
    list.limit = 50
    configure(list)
    try await list.settled()
    return list
  }

  private func shown(_ list: FetchedDataSource<Line>) async throws -> Range<Int> {
    try await list.settled()
    let ids = Array(list.sections[0].ids)
    #expect(list.limit == ids.count)
    return ids[0]..<ids[ids.count - 1] + 1
  }

  @Test(arguments: [false, true]) func loadedRowsStayWhenMessagesArrive(inSwift: Bool) async throws
  {
    let list = try await open(inSwift: inSwift) { $0.limitsFromEnd = true }
    let table = StrictTable(list)
    for _ in 0..<2 { list.raiseLimit(by: 50, ifNear: [0, 0]) }
    #expect(try await shown(list) == 900..<1_000)
    try await add(1_000..<1_030)
    #expect(try await shown(list) == 900..<1_030)
    list.raiseLimit(by: 50, ifNear: [0, 0])
    #expect(try await shown(list) == 850..<1_030)
    #expect(table.batches.allSatisfy { $0.deletedRows.isEmpty && !$0.isReload })
    try await add(1_030..<5_000)
    #expect(try await shown(list) == 850..<5_000)
    list.limit = 50
    try await add(5_000..<5_010)
    #expect(try await shown(list) == 4_960..<5_010 && table.violations == [])
  }

  @Test(arguments: [false, true]) func aFeedKeepsItsLoadedEnd(inSwift: Bool) async throws {
    let list = try await open(inSwift: inSwift) { _ in }
    list.raiseLimit(by: 50, ifNear: [0, 49])
    try await list.settled()
    try await add(-30..<0)
    #expect(try await shown(list) == -30..<100)
    try await store.delete(Line.self, where: #Predicate { $0.id < 20 })
    #expect(try await shown(list) == 20..<120)
  }

  @Test(arguments: [false, true]) func afterAJumpItGrowsAtTheEndThatIsNear(inSwift: Bool)
    async throws
  {
    let list = try await open(inSwift: inSwift) { $0.limitsAround = 500 }
    #expect(try await shown(list) == 475..<525)
    list.raiseLimit(by: 50, ifNear: [0, 0])
    #expect(try await shown(list) == 425..<525)
    list.raiseLimit(by: 20, ifNear: [0, 99])
    #expect(try await shown(list) == 425..<545)
    list.limitsAround = 200
    #expect(try await shown(list) == 140..<260)
  }
}
