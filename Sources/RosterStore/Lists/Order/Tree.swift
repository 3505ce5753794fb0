/// A sequence of values, each with an integer weight, kept as an AVL tree. A search can go by
/// value, by index, or by the total weight before a value.
///
/// Nodes are immutable. An edit copies the path to the root, so a copy of a tree shares its nodes.
///
/// - Complexity: O(log n) for each operation, unless it says otherwise.
struct Tree<Value: Sendable>: Sendable {
  /// Where a value stands. Past the last value, `value` is nil.
  struct Location {
    var index: Int = 0
    var weightBefore: Int = 0
    var value: Value?
    var weight: Int = 0
  }

  final class Node: Sendable {
    let value: Value
    let weight: Int
    let left: Tree
    let right: Tree
    let count: Int
    let totalWeight: Int
    let height: Int

    init(_ left: Tree, _ value: Value, _ weight: Int, _ right: Tree) {
      self.value = value
      self.weight = weight
      self.left = left
      self.right = right
      count = left.count + 1 + right.count
      totalWeight = left.weight + weight + right.weight
      height = max(left.height, right.height) + 1
    }
  }

  private(set) var root: Node?

  init() {}

  /// - Complexity: O(n).
  init(_ items: ArraySlice<(value: Value, weight: Int)>) {
    guard !items.isEmpty else { return }
    let middle: Int = items.startIndex + items.count / 2
    root = Node(
      Tree(items[..<middle]), items[middle].value, items[middle].weight,
      Tree(items[(middle + 1)...]))
  }

  var count: Int { root?.count ?? 0 }
  var weight: Int { root?.totalWeight ?? 0 }
  var height: Int { root?.height ?? 0 }

  subscript(index: Int) -> Location { first { _, location in location.index >= index } }

  /// The first location that passes the test, by binary search. Every location that fails must come
  /// before every location that passes.
  @inline(__always)
  func first(where test: (Value, (index: Int, weightBefore: Int, weight: Int)) -> Bool) -> Location
  {
    var found: (index: Int, weightBefore: Int, node: Node?) = (count, weight, nil)
    var passed: (count: Int, weight: Int) = (0, 0)
    var next: Node? = root
    while let node = next {
      let index: Int = passed.count + node.left.count
      let before: Int = passed.weight + node.left.weight
      if test(node.value, (index, before, node.weight)) {
        found = (index, before, node)
        next = node.left.root
      } else {
        passed = (index + 1, before + node.weight)
        next = node.right.root
      }
    }
    return Location(
      index: found.index, weightBefore: found.weightBefore, value: found.node?.value,
      weight: found.node?.weight ?? 0)
  }

  /// - Complexity: O(n).
  func walk(_ body: (Value, _ weight: Int) -> Void) {
    guard let root else { return }
    root.left.walk(body)
    body(root.value, root.weight)
    root.right.walk(body)
  }

  mutating func insert(_ value: Value, weight: Int = 0, at index: Int) {
    assert((0...count).contains(index))
    guard let node = root else {
      self = Tree(self, value, weight, self)
      return
    }
    var left: Tree = node.left
    var right: Tree = node.right
    if index <= left.count {
      left.insert(value, weight: weight, at: index)
    } else {
      right.insert(value, weight: weight, at: index - left.count - 1)
    }
    self = .balanced(left, node.value, node.weight, right)
  }

  mutating func remove(at index: Int) {
    assert((0..<count).contains(index))
    guard let node = root else { return }
    var left: Tree = node.left
    var right: Tree = node.right
    var top: (value: Value, weight: Int) = (node.value, node.weight)
    if index < left.count {
      left.remove(at: index)
    } else if index > left.count {
      right.remove(at: index - left.count - 1)
    } else {
      // This node goes, and the first value on its right takes its place.
      let successor: Location = right[0]
      guard let value = successor.value else {
        self = left
        return
      }
      top = (value, successor.weight)
      right.remove(at: 0)
    }
    self = .balanced(left, top.value, top.weight, right)
  }

  mutating func addWeight(_ amount: Int, at index: Int) {
    guard let node = root else { return }
    var left: Tree = node.left
    var right: Tree = node.right
    if index < left.count { left.addWeight(amount, at: index) }
    if index > left.count { right.addWeight(amount, at: index - left.count - 1) }
    self = Tree(left, node.value, node.weight + (index == left.count ? amount : 0), right)
  }

  private init(_ left: Tree, _ value: Value, _ weight: Int, _ right: Tree) {
    root = Node(left, value, weight, right)
  }

  /// Joins two sides whose heights differ by at most two, with AVL rotations.
  private static func balanced(_ left: Tree, _ value: Value, _ weight: Int, _ right: Tree) -> Tree {
    if left.height > right.height + 1, let high = left.root {
      guard high.right.height > high.left.height, let inner = high.right.root else {
        return Tree(high.left, high.value, high.weight, Tree(high.right, value, weight, right))
      }
      return Tree(
        Tree(high.left, high.value, high.weight, inner.left), inner.value, inner.weight,
        Tree(inner.right, value, weight, right))
    }
    if right.height > left.height + 1, let high = right.root {
      guard high.left.height > high.right.height, let inner = high.left.root else {
        return Tree(Tree(left, value, weight, high.left), high.value, high.weight, high.right)
      }
      return Tree(
        Tree(left, value, weight, inner.left), inner.value, inner.weight,
        Tree(inner.right, high.value, high.weight, high.right))
    }
    return Tree(left, value, weight, right)
  }
}
