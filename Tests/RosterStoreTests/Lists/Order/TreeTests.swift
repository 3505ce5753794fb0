import Testing

@testable import RosterStore

extension Tree {
  /// Every node is balanced, and what it has cached agrees with its children.
  func checkInvariants() {
    guard let node = root else { return }
    let (left, right) = (node.left, node.right)
    let isSound =
      abs(left.height - right.height) <= 1 && node.height == max(left.height, right.height) + 1
      && node.count == left.count + 1 + right.count
      && node.totalWeight == left.weight + node.weight + right.weight
    if !isSound { Issue.record("The node of \(node.value) is unbalanced or has stale totals.") }
    left.checkInvariants()
    right.checkInvariants()
  }

  var values: [Value] {
    var values: [Value] = []
    walk { value, _ in values.append(value) }
    return values
  }
}

@Suite struct TreeTests {
  private typealias Items = [(value: Int, weight: Int)]

  private func check(_ tree: Tree<Int>, holds items: Items) {
    tree.checkInvariants()
    var expected: [[Int?]] = []
    var before = 0
    for (index, item) in items.enumerated() {
      expected.append([index, before, item.value, item.weight])
      before += item.weight
    }
    expected.append([items.count, before, nil, 0])
    let found = (0...items.count).map { tree[$0] }.map {
      [$0.index, $0.weightBefore, $0.value, $0.weight]
    }
    #expect(found == expected && tree.values == items.map(\.value))
  }

  /// Visits each of the n! ways to build a tree by inserting.
  private func everyTree(
    upTo size: Int, from tree: Tree<Int> = Tree(), items: Items = [],
    _ body: (Tree<Int>, Items) -> Void
  ) {
    body(tree, items)
    guard items.count < size else { return }
    for index in 0...items.count {
      var (tree, items) = (tree, items)
      tree.insert(items.count, weight: items.count - 2, at: index)
      items.insert((items.count, items.count - 2), at: index)
      everyTree(upTo: size, from: tree, items: items, body)
    }
  }

  @Test func everyOrderOfInsertsGivesWhatAnArrayWould() {
    var trees = 0
    everyTree(upTo: 7) { tree, items in
      check(tree, holds: items)
      trees += 1
    }
    #expect(trees == 5914)
  }

  @Test func everyRemovalAndChangeOfWeightLeavesTheOriginalAlone() {
    everyTree(upTo: 6) { tree, items in
      for index in items.indices {
        var (smaller, fewer) = (tree, items)
        smaller.remove(at: index)
        fewer.remove(at: index)
        check(smaller, holds: fewer)
        var (heavier, weights) = (tree, items)
        heavier.addWeight(3, at: index)
        weights[index].weight += 3
        check(heavier, holds: weights)
      }
      check(tree, holds: items)
    }
  }

  /// Rotations at more than one level take a tree of 12 or more.
  @Test(arguments: 0...24) func aTreeStaysBalancedAsItIsEmptiedFromAnyPlace(count: Int) {
    for start in 0...count {
      var items: Items = (0..<count).map { ($0, $0 % 3) }
      var tree = Tree(items[...])
      check(tree, holds: items)
      while !items.isEmpty {
        tree.remove(at: start % items.count)
        items.remove(at: start % items.count)
        check(tree, holds: items)
      }
    }
  }
}
