import Foundation
import RosterList
import TestSupport
import Testing

@MainActor struct StepsTests {
  func steps(_ source: ArrayDataSource<Item>, to elements: [Item]) -> [ListStep] {
    let old = FlatList(source.snapshot)
    var steps: [ListStep] = []
    let observation = source.observe { steps = $0.steps(from: old, to: FlatList(source.snapshot)) }
    source.elements = elements
    observation.cancel()
    return steps
  }

  /// A header shows its rows too, as one with a total would.
  func lines(_ snapshot: ListSnapshot<Item>) -> [(id: String, text: String)] {
    FlatList(snapshot).map { entry in
      switch entry {
      case .header(let index):
        let section = snapshot.sections[index]
        return ("#" + section.id, section.map { "\($0.id).\($0.version)" }.joined())
      case .row(let path): return (snapshot[path].id, "\(snapshot[path].version)")
      }
    }
  }

  @Test func headersAreEntriesExceptForAnUntitledFirstSection() {
    let flat = FlatList(list("a X:b,c").snapshot)
    #expect(Array(flat) == [.row([0, 0]), .header(section: 1), .row([1, 0]), .row([1, 1])])
    #expect(flat.position(of: [1, 1]) == 3)
    #expect((-1...4).map { flat.element(at: $0)?.id } == [nil, "a", nil, "b", "c", nil])
  }

  @Test func aRotationIsOneStep() {
    #expect(steps(list("a,b,c"), to: items("c,a,b")) == [.move(from: 2, to: 0)])
  }

  @Test func aWholeSectionIsOneStepAndEditedHeadersAreRefreshed() {
    #expect(
      steps(list("X:a,b,c Y:d Z:e"), to: items("Y:d Z:f,g,e*"))
        == [.remove(0..<4), .insert(3..<5), .refresh(2), .refresh(5)])
  }

  @Test func aReloadRemovesEverythingAndThenInsertsEverything() {
    let (old, new) = (FlatList(list("a").snapshot), FlatList(list("X:a,b").snapshot))
    #expect(ListChanges.reload.steps(from: old, to: new) == [.remove(0..<1), .insert(0..<3)])
  }

  @Test(arguments: [[""], ["A", "B"], ["", "A", "B", "C"]], 0..<3)
  func randomStepsAreRightOneAfterAnother(groups: [String], seed: Int) {
    var random = SeededRandom(seed: seed)
    let source = list("")
    var shown = lines(source.snapshot)
    for _ in 0..<150 {
      let steps = steps(source, to: random.edited(source.elements, groups: groups))
      let expected = lines(source.snapshot)
      for step in steps {
        let before = shown
        switch step {
        case .remove(let range): shown.removeSubrange(range)
        case .move(let from, let to): shown.insert(shown.remove(at: from), at: to)
        case .insert(let range): shown.insert(contentsOf: expected[range], at: range.lowerBound)
        case .refresh(let position): shown[position].text = expected[position].text
        }
        #expect(
          before.indices.allSatisfy { old in
            step.newPosition(of: old).map { shown[$0].id } ?? before[old].id == before[old].id
          })
      }
      #expect(shown.elementsEqual(expected, by: ==))
    }
  }
}

extension ListStep {
  /// Where the entry at `position` stands after this step, or nil if the step removes it.
  fileprivate func newPosition(of position: Int) -> Int? {
    switch self {
    case .remove(let range):
      if range.contains(position) { return nil }
      return position < range.lowerBound ? position : position - range.count
    case .move(let from, let to):
      if position == from { return to }
      let closed = position > from ? position - 1 : position
      return closed >= to ? closed + 1 : closed
    case .insert(let range):
      return position < range.lowerBound ? position : position + range.count
    case .refresh:
      return position
    }
  }
}
