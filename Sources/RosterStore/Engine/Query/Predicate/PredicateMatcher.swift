import Foundation

/// Tells whether two `#Predicate`s have the same expression tree, with equal captured values.
///
/// It walks the nodes by reflection, so it also covers those that have no form in SQL. Wherever it
/// cannot look inside a node, the answer is no.
struct PredicateMatcher {
  typealias VariableID = PredicateExpressions.VariableID

  /// Each predicate numbers its variables afresh, so they are paired in the order they are met.
  private var pairs: [(left: VariableID, right: VariableID)]

  /// Takes the two predicates' own variables, which stand for the model.
  init(pairing left: VariableID, with right: VariableID) { pairs = [(left, right)] }

  mutating func matches(_ left: Any, _ right: Any) -> Bool {
    guard type(of: left) == type(of: right) else { return false }
    if let value: Any = capturedValue(of: left), let other: Any = capturedValue(of: right) {
      return areEqualValues(value, other)
    }
    if let variable = left as? VariableID, let other = right as? VariableID {
      return pair(variable, with: other)
    }
    if let keyPath = left as? AnyKeyPath { return keyPath == right as? AnyKeyPath }
    // An operator, such as the `<` of a comparison.
    if left is any Equatable { return areEqualValues(left, right) }

    let node = Mirror(reflecting: left)
    guard node.displayStyle == .struct, !node.children.isEmpty else { return false }
    return node.children.elementsEqual(Mirror(reflecting: right).children) {
      matches($0.value, $1.value)
    }
  }

  private mutating func pair(_ left: VariableID, with right: VariableID) -> Bool {
    if let known = pairs.first(where: { $0.left == left || $0.right == right }) {
      return known == (left, right)
    }
    pairs.append((left, right))
    return true
  }

  private func capturedValue(of node: Any) -> Any? { (node as? any Capturing)?.capturedValue }
}

/// A node that may stand for one value, whatever the row.
private protocol Capturing {
  /// Nil if the value depends on the row, or is read from an object.
  var capturedValue: Any? { get }
}

extension PredicateExpressions.Value: Capturing {
  fileprivate var capturedValue: Any? { .some(value as Any) }
}

extension PredicateExpressions.NilLiteral: Capturing {
  /// Any constant will do, since two nil literals of one type are always the same.
  fileprivate var capturedValue: Any? { true }
}

/// `options.course` captures all of `options`, of which only the course matters.
extension PredicateExpressions.KeyPath: Capturing {
  fileprivate var capturedValue: Any? {
    guard !(Root.Output.self is AnyClass),
      let captured: Any = (root as? any Capturing)?.capturedValue,
      let owner = captured as? Root.Output
    else { return nil }
    return .some(owner[keyPath: keyPath] as Any)
  }
}
