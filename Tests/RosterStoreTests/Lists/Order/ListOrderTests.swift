import Testing

@testable import RosterStore

extension ListOrder {
  /// The trees are sound and sorted, and they agree with each other and with the loaded rows.
  func checkInvariants() {
    sections.checkInvariants()
    edits.checkInvariants()
    addedByRow.checkInvariants()
    addedByID.checkInvariants()
    func ascends<T: Comparable>(_ values: [T]) -> Bool {
      zip(values, values.dropFirst()).allSatisfy { $0 < $1 }
    }
    let added = edits.values.compactMap(\.added)
    let removed = edits.values.filter { $0.added == nil }.map(\.gap)
    let gaps = edits.values.map(\.gap)
    let rules = [
      "sections ascend": ascends(sections.values.map(\.key)),
      "no section is empty": (0..<sections.count).allSatisfy { sections[$0].weight > 0 },
      "the counts agree": count == loaded.rows.count + added.count - removed.count,
      "an edit weighs what it adds": edits.weight == added.count - removed.count,
      "edits ascend": gaps == gaps.sorted() && gaps.allSatisfy { $0 <= loaded.rows.count },
      "a row is removed once": ascends(removed) && !removed.contains(loaded.rows.count),
      "added rows ascend": zip(added, added.dropFirst()).allSatisfy {
        ($0.group, $0.key) < ($1.group, $1.key)
      },
      "added rows are found by key": addedByRow.values.map(\.row) == added.map(\.row).sorted(),
      "added rows are found by id": addedByID.values.map(\.id) == added.map(\.id).sorted(),
    ]
    for (rule, holds) in rules where !holds { Issue.record("It is not so that \(rule).") }
  }
}

/// Every small order, after every short run of edits, against a sorted array.
@Suite struct ListOrderTests {
  private struct Item {
    let row: Int64
    let section: Int64
    let rank: Int64

    var id: RowID { .text("id \(9 - row)") }
    var key: SortKey { Self.key(rank, row) }
    var group: Group { Group(key: Self.key(section), value: .stored(.integer(section))) }
    var placement: PlacedRow {
      PlacedRow(row: row, id: id, place: RowPlace(group: group, key: key))
    }

    static func key(_ numbers: Int64...) -> SortKey {
      SortKey(parts: numbers.map { SortKey.KeyPart(value: .stored(.integer($0))) })
    }
  }

  /// Where a row can be: nowhere, or at one of two ranks in one of two sections.
  private func states(ofRow row: Int64) -> [Item?] {
    [nil] + (0..<4).map { Item(row: row, section: $0 / 2, rank: $0 % 2) }
  }

  private func sorted(_ items: [Item?]) -> [Item] {
    items.compactMap { $0 }.sorted { ($0.section, $0.rank, $0.row) < ($1.section, $1.rank, $1.row) }
  }

  private func load(_ items: [Item?]) -> ListOrder {
    var rows = RowList(idKind: .text)
    for item in sorted(items) { rows.append(item.row, id: item.id) }
    let sections = Dictionary(grouping: sorted(items), by: \.section).sorted { $0.key < $1.key }
    return ListOrder(rows: rows, sections: sections.map { ($1[0].group, $1.count) })
  }

  private func check(_ order: ListOrder, holds items: [Item?]) {
    order.checkInvariants()
    let expected = sorted(items)
    let found = (0..<order.count).map(order.entry)
    let positions = items.indices.map { row in expected.firstIndex { $0.row == row } }
    let sections = found.indices.map { order.section(holding: $0).value?.value.stored?.integer }
    #expect(
      found.map(\.row) == expected.map(\.row) && found.map(\.id) == expected.map(\.id)
        && sections == expected.map(\.section)
        && items.indices.map { order.position(ofRow: Int64($0)) } == positions
        && items.indices.map { order.position(of: .text("id \(9 - $0)")) } == positions)
  }

  private func tryEveryEdit(of order: ListOrder, holding items: [Item?], depth: Int) throws {
    check(order, holds: items)
    guard depth > 0 else { return }
    check(order.flattened(), holds: items)
    check(order.flattened(keeping: RowFinder([0, 2])), holds: [items[0], nil, items[2]])
    for row in items.indices {
      for state in states(ofRow: Int64(row)) {
        var (order, items) = (order, items)
        items[row] = state
        try order.remove(row: Int64(row))
        if let state {
          try order.insert(state.placement, group: state.group) { items[Int($0)]?.key }
        }
        try tryEveryEdit(of: order, holding: items, depth: depth - 1)
      }
    }
  }

  @Test func everyOrderOfThreeRowsTakesEveryEdit() throws {
    for first in states(ofRow: 0) {
      for second in states(ofRow: 1) {
        for third in states(ofRow: 2) {
          let items = [first, second, third]
          try tryEveryEdit(of: load(items), holding: items, depth: 1)
        }
      }
    }
  }

  @Test(arguments: [[0, 0, 0], [1, 1, 1], [4, 2, 3]])
  func everyRunOfThreeEditsGivesWhatSortingWould(choices: [Int]) throws {
    let items = choices.enumerated().map { states(ofRow: Int64($0))[$1] }
    try tryEveryEdit(of: load(items), holding: items, depth: 3)
  }

  @Test func aRowThatTheStoreNoLongerHasIsOutOfStep() {
    var order = load([Item(row: 0, section: 0, rank: 0)])
    let item = Item(row: 1, section: 0, rank: 1)
    #expect(throws: ListOrder.OutOfStep.self) {
      try order.insert(item.placement, group: item.group) { _ in nil }
    }
  }
}
