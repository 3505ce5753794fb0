import Foundation
import RosterList
import RosterTesting
import TestSupport
import Testing

private struct Node: Identifiable, Equatable {
  var id: Int
  var version = 0
  var parts: [Node]?
}

extension [Node] {
  /// Each visible row with its depth, as a reader would list them.
  fileprivate func visible(_ expanded: Set<Int>, depth: Int = 0) -> [[Int]] {
    flatMap { node in
      [[node.id, depth]]
        + (expanded.contains(node.id) ? node.parts?.visible(expanded, depth: depth + 1) ?? [] : [])
    }
  }
}

@MainActor struct ExpandedOutlineTests {
  @Test func expandingAndCollapsingInsertAndDeleteTheRowsBelow() {
    let roots = ArrayDataSource([
      Node(id: 1, parts: [Node(id: 2, parts: [Node(id: 3)])]), Node(id: 4),
    ])
    let rows = ExpandedOutline(OutlineDataSource(roots, children: \.parts))
    let table = StrictTable(rows)
    rows.expanded = [2]
    #expect(table.batches == [] && rows.depth(of: 2) == nil)
    rows.expanded.insert(1)
    #expect([1, 2, 3, 4].map(rows.depth) == [0, 1, 2, 0])
    rows.expanded.remove(1)
    #expect(
      table.batches == [
        ListChanges(insertedRows: [[0, 1], [0, 2]], updatedRows: [[0, 0]]),
        ListChanges(deletedRows: [[0, 1], [0, 2]], updatedRows: [[0, 0]]),
      ])
  }

  @Test func anIDThatTwoLevelsHaveIsShownOnce() {
    let roots = ArrayDataSource([Node(id: 1, parts: [Node(id: 2), Node(id: 3)]), Node(id: 2)])
    let rows = ExpandedOutline(OutlineDataSource(roots, children: \.parts))
    let table = StrictTable(rows)
    rows.expanded = [1]
    #expect(rows.snapshot.map(\.id) == [1, 3, 2])
    roots.elements.removeLast()
    #expect(rows.snapshot.map(\.id) == [1, 2, 3] && table.violations == [])
  }

  @Test(arguments: 0..<12) func randomEditsShowTheVisibleRows(seed: Int) {
    var random = SeededRandom(seed: seed)
    // Each row's parent, in the order of the rows. A parent has a lower id than its child.
    var parents: [(id: Int, parent: Int?)] = []
    var versions: [Int: Int] = [:]
    func tree(under parent: Int?) -> [Node] {
      parents.filter { $0.parent == parent }.map { id, _ in
        let version = versions[id] ?? 0
        return Node(id: id, version: version, parts: version % 5 == 4 ? nil : tree(under: id))
      }
    }
    let roots = ArrayDataSource<Node>([], sectionTitle: { seed % 3 == 0 ? "\($0.id % 2)" : "" })
    let rows = ExpandedOutline(OutlineDataSource(roots, children: \.parts))
    let table = StrictTable(rows)
    for _ in 0..<150 {
      for _ in 0...random.below(3) {
        let id = random.below(20)
        switch random.below(6) {
        case 0: rows.expanded.remove(id)
        case 1: rows.expanded.formUnion([id, random.below(8), random.below(8)])
        case 2: versions[id, default: 0] += 1
        default:
          parents.removeAll { $0.id == id }
          let parent = id < 3 || random.below(4) == 0 ? nil : random.below(id)
          if random.below(6) > 0 {
            parents.insert((id, parent), at: random.below(parents.count + 1))
          }
        }
      }
      roots.elements = tree(under: nil)
      let expected = Array(roots.snapshot).visible(rows.expanded)
      #expect(rows.snapshot.map { [$0.id, rows.depth(of: $0.id) ?? -1] } == expected)
      #expect(expected.map { rows.indexPath(of: $0[0])?[1] } == Array(expected.indices))
    }
    #expect(table.violations == [] && !table.batches.contains(.reload))
  }
}
