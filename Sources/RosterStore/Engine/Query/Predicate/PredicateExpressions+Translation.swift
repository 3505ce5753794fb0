import Foundation

/// A node of a `#Predicate` that may have a form in SQL.
protocol Translatable {
  typealias Term = PredicateTranslator.Term

  func term(_ translator: PredicateTranslator) -> Term?
}

/// An `&&`, whose sides can go to SQL one without the other.
protocol Conjoined {
  var sides: [Any] { get }
}

extension PredicateExpressions.Variable: Translatable {
  func term(_ translator: PredicateTranslator) -> Term? { translator.variables[key] }
}

extension PredicateExpressions.Value: Translatable {
  func term(_ translator: PredicateTranslator) -> Term? { .constant(unwrapped(value)) }
}

extension PredicateExpressions.NilLiteral: Translatable {
  func term(_ translator: PredicateTranslator) -> Term? { .constant(nil) }
}

extension PredicateExpressions.KeyPath: Translatable {
  func term(_ translator: PredicateTranslator) -> Term? {
    switch translator.term(root) {
    case .model: translator.coding.column(for: keyPath, use: .query).map(Term.column)
    case .constant(let value?):
      (value as? Root.Output).map { .constant(unwrapped($0[keyPath: keyPath])) }
    // A reference's one stored property is its id.
    case .column(let column)
    where Root.Output.self is any AnyReference.Type
      && MemoryLayout<Root.Output>.offset(of: keyPath) != nil && Output.self is any ModelID.Type:
      .column(column)
    default: nil
    }
  }
}

extension PredicateExpressions.OptionalFlatMap: Translatable {
  func term(_ translator: PredicateTranslator) -> Term? {
    guard case .column(let column) = translator.term(wrapped) else { return nil }
    var inner: PredicateTranslator = translator
    inner.variables[variable.key] = .column(column)
    guard case .column(column) = inner.term(transform) else { return nil }
    return .column(column)
  }
}

extension PredicateExpressions.NilCoalesce: Translatable {
  func term(_ translator: PredicateTranslator) -> Term? {
    guard case .column(let column) = translator.term(lhs),
      case .constant(let fallback) = translator.term(rhs)
    else { return nil }
    return .coalesced(column, fallback)
  }
}

extension PredicateExpressions.Conjunction: Translatable, Conjoined {
  var sides: [Any] { [lhs, rhs] }

  func term(_ translator: PredicateTranslator) -> Term? {
    guard let left = translator.condition(lhs) else { return nil }
    return translator.condition(rhs).map { .condition(left && $0) }
  }
}

extension PredicateExpressions.Disjunction: Translatable {
  func term(_ translator: PredicateTranslator) -> Term? {
    guard let left = translator.condition(lhs) else { return nil }
    return translator.condition(rhs).map { .condition(left || $0) }
  }
}

extension PredicateExpressions.Negation: Translatable {
  func term(_ translator: PredicateTranslator) -> Term? {
    translator.condition(wrapped).map { .condition(!$0) }
  }
}

extension PredicateExpressions.Equal: Translatable {
  func term(_ translator: PredicateTranslator) -> Term? {
    translator.compare(translator.term(lhs), .equal, translator.term(rhs)).map(Term.condition)
  }
}

extension PredicateExpressions.NotEqual: Translatable {
  func term(_ translator: PredicateTranslator) -> Term? {
    translator.compare(translator.term(lhs), .equal, translator.term(rhs)).map { .condition(!$0) }
  }
}

extension PredicateExpressions.Comparison: Translatable {
  func term(_ translator: PredicateTranslator) -> Term? {
    let comparisons: [PredicateExpressions.ComparisonOperator: Comparison] = [
      .lessThan: .less, .lessThanOrEqual: .lessOrEqual, .greaterThan: .greater,
      .greaterThanOrEqual: .greaterOrEqual,
    ]
    return comparisons[op]
      .flatMap { translator.compare(translator.term(lhs), $0, translator.term(rhs)) }
      .map(Term.condition)
  }
}

extension PredicateExpressions.SequenceContains: Translatable {
  func term(_ translator: PredicateTranslator) -> Term? {
    let fields: [Field] = translator.coding.fields
    switch (translator.term(sequence), translator.term(element)) {
    case (.constant(let values?), .column(let column)):
      // A range is a sequence too, and may be as long as an Int is large.
      guard fields[column].codec.kind != .json, !(values is any RangeExpression),
        let values = values as? LHS.Output
      else { return nil }
      let stored: [SQLValue?] = values.map { translator.stored(unwrapped($0), like: column) }
      guard !stored.contains(nil) else { return nil }
      return .condition(
        .member(column, ValueSet(stored.compactMap { $0 }, kind: fields[column].codec.kind)))
    case (.column(let column), .constant(let reference?)):
      guard fields[column].codec.kind == .json, fields[column].codec.target != nil,
        let codec = Codec.scalar(type(of: reference)), let id = try? codec.encode(reference)
      else { return nil }
      return .condition(.refers(column, RowID(id, as: codec.kind)))
    default: return nil
    }
  }
}

extension PredicateExpressions.SequenceStartsWith: Translatable {
  func term(_ translator: PredicateTranslator) -> Term? {
    guard Base.Output.self == String.self, case .column(let column) = translator.term(base),
      case .constant(let prefix as String) = translator.term(prefix)
    else { return nil }
    return .condition(.test(column) { $0.text?.starts(with: prefix) ?? false })
  }
}

extension PredicateExpressions.RangeExpressionContains: Translatable {
  func term(_ translator: PredicateTranslator) -> Term? {
    guard case .constant(let value?) = translator.term(range), let range = value as? any AnyRange
    else { return nil }
    let element: Term? = translator.term(element)
    let tests: [Condition] = range.limits.compactMap {
      translator.compare(element, $0, .constant($1))
    }
    return tests.count == range.limits.count ? .condition(.all(tests)) : nil
  }
}

extension PredicateExpressions.Range: Translatable {
  func term(_ translator: PredicateTranslator) -> Term? {
    translator.ends(lower, upper, as: LHS.Output.self).map { .constant($0.lower..<$0.upper) }
  }
}

extension PredicateExpressions.ClosedRange: Translatable {
  func term(_ translator: PredicateTranslator) -> Term? {
    translator.ends(lower, upper, as: LHS.Output.self).map { .constant($0.lower...$0.upper) }
  }
}

extension PredicateTranslator {
  /// Nil where making the range would trap, which the predicate's other terms may rule out.
  fileprivate func ends<T: Comparable>(_ lower: Any, _ upper: Any, as _: T.Type)
    -> (lower: T, upper: T)?
  {
    guard case .constant(let first?) = term(lower), case .constant(let last?) = term(upper),
      let low = first as? T, let high = last as? T, low <= high
    else { return nil }
    return (low, high)
  }
}
