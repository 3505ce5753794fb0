import Foundation

/// Turns a `#Predicate` into a condition. Wherever SQL might not agree with Swift, it gives up.
struct PredicateTranslator {
  /// What a part of the expression stands for.
  enum Term {
    case model
    case column(Int)
    /// Nil is an optional's nil.
    case constant(Any?)
    case condition(Condition)
    /// `column ?? fallback`.
    case coalesced(Int, Any?)
  }

  let coding: ModelCoding
  var variables: [PredicateExpressions.VariableID: Term]

  /// Translates each operand of the top-level `&&`. If some cannot be translated, the others narrow
  /// the rows in SQL, and Swift then evaluates the `whole` predicate. Evaluating only the rest
  /// would be unsafe: in `a != nil && a! > 1`, the second part relies on the first.
  func condition(for expression: Any, fallingBackOn whole: Condition) -> Condition {
    func parts(_ node: Any) -> [Any] { (node as? any Conjoined)?.sides.flatMap(parts) ?? [node] }
    let translated: [Condition?] = parts(expression).map(condition)
    let known: [Condition] = translated.compactMap { $0 }
    return .all(known.count == translated.count ? known : known + [whole])
  }

  func term(_ node: Any) -> Term? { (node as? any Translatable)?.term(self) }

  func condition(_ node: Any) -> Condition? {
    switch term(node) {
    case .condition(let condition): condition
    case .constant(let value): (value as? Bool).map(Condition.constant)
    case let term?: compare(term, .equal, .constant(true))
    case nil: nil
    }
  }

  func compare(_ left: Term?, _ comparison: Comparison, _ right: Term?) -> Condition? {
    switch (left, right) {
    case (.coalesced(let column, let fallback), .constant(let value)):
      guard let present = compare(.column(column), comparison, right),
        let whenNil = stored(fallback, like: column), let other = stored(value, like: column),
        !whenNil.isNull, !other.isNull
      else { return nil }
      let absent: Bool = comparison.holds(whenNil, other, as: coding.fields[column].codec.kind)
      let isNil: Condition = .compare(.column(column), .equal, .value(.null))
      return absent ? present || isNil : present && !isNil
    case (.column(let column), .constant(nil)), (.constant(nil), .column(let column)):
      return .compare(.column(column), comparison, .value(.null))
    case (.column(let column), _), (_, .column(let column)):
      let codec: Codec = coding.fields[column].codec
      // An enum's `<` need not follow its raw values.
      guard codec.kind != .json, comparison == .equal || codec.type is any Scalar.Type,
        let left = operand(left, like: column), let right = operand(right, like: column)
      else { return nil }
      return .compare(left, comparison, right)
    default: return nil
    }
  }

  /// A constant in a column's stored form. For a reference, an id serves too.
  func stored(_ value: Any?, like column: Int) -> SQLValue? {
    guard let value else { return .null }
    let codec: Codec = coding.fields[column].codec
    return (try? codec.stored(value)) ?? (try? codec.target?.idCodec?.stored(value))
  }

  private func operand(_ term: Term?, like column: Int) -> Operand? {
    switch term {
    case .column(let index): .column(index)
    case .constant(let value): stored(value, like: column).map(Operand.value)
    default: nil
    }
  }
}
