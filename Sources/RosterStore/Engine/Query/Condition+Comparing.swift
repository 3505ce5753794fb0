extension Condition {
  /// Whether `other` was written in the same way, with the same values. It then passes the same rows.
  /// A bare closure is never the same, even as itself, since closures cannot be compared.
  ///
  /// - Complexity: O(n) in the size of the condition and its values.
  func isSame(as other: Condition) -> Bool {
    switch (self, other) {
    case (.all(let parts), .all(let others)), (.any(let parts), .any(let others)):
      parts.elementsEqual(others) { $0.isSame(as: $1) }
    case (.not(let inner), .not(let otherInner)):
      inner.isSame(as: otherInner)
    case (.compare(let left, let sign, let right), .compare(let first, let otherSign, let second)):
      left == first && sign == otherSign && right == second
    case (.member(let column, let set), .member(let otherColumn, let otherSet)):
      column == otherColumn && set.values == otherSet.values
    case (.refers(let column, let id), .refers(let otherColumn, let otherID)):
      column == otherColumn && id == otherID
    case (.related(let column, let inner), .related(let otherColumn, let otherInner)):
      column == otherColumn && inner.isSame(as: otherInner)
    case (.having(let reference, let inner), .having(let otherReference, let otherInner)):
      reference.property == otherReference.property && inner.isSame(as: otherInner)
    case (.unresolved(let unresolved), .unresolved(let otherUnresolved)):
      unresolved.isSame(as: otherUnresolved)
    default: false
    }
  }
}

extension UnresolvedCondition {
  fileprivate func isSame(as other: UnresolvedCondition) -> Bool {
    switch (self, other) {
    case (.predicate(let tree, let variable, _), .predicate(let otherTree, let otherVariable, _)):
      var matcher = PredicateMatcher(pairing: variable, with: otherVariable)
      return matcher.matches(tree, otherTree)
    case (.id(let id), .id(let otherID)):
      return areEqualValues(id, otherID)
    case (.refers(let property, let id), .refers(let otherProperty, let otherID)):
      return property == otherProperty && areEqualValues(id, otherID)
    case (.related(let property, let inner), .related(let otherProperty, let otherInner)):
      return property == otherProperty && inner.isSame(as: otherInner)
    case (.custom(let custom), .custom(let otherCustom)):
      return custom.isSame(as: otherCustom)
    case (.onListedModel(let inner), .onListedModel(let otherInner)):
      return inner.isSame(as: otherInner)
    default: return false
    }
  }
}

/// Whether two values are of one `Equatable` type, and equal. Objects never are, because an object
/// may have changed since a query last read it.
func areEqualValues(_ left: Any, _ right: Any) -> Bool {
  func equalsRight<T: Equatable>(_ value: T) -> Bool { value == right as? T }
  let leftType: Any.Type = type(of: left)
  guard leftType == type(of: right), !(leftType is AnyClass), let value = left as? any Equatable
  else { return false }
  return equalsRight(value)
}
