/// Checks a parsed format against a model, and turns it into a condition.
struct FormatTranslator {
  private let finder: PropertyPathFinder

  init(_ model: any Model.Type) { finder = PropertyPathFinder(model) }

  func condition(_ syntax: FormatSyntax) throws -> Condition {
    switch syntax {
    case .all(let parts): .all(try parts.map(condition))
    case .any(let parts): .any(try parts.map(condition))
    case .not(let inner): !(try condition(inner))
    case .comparison(let comparison): try condition(comparison)
    }
  }

  /// Rewrites the comparison so that any side with many values is on the left, under a quantifier,
  /// and then translates it.
  private func condition(_ written: FormatComparison) throws -> Condition {
    if case .list(let items) = written.right.content { return try spread(written, over: items) }
    var comparison: FormatComparison = written
    var left: PropertyPath? = try path(of: written.left)
    var right: PropertyPath? = try path(of: written.right)
    if written.quantifier != nil {
      guard let path = left else {
        throw FormatFault(at: written.left.offset, "ANY, ALL and NONE must precede a property.")
      }
      // The quantifier ranges over the path's elements. A path of unknown type is taken for an
      // array.
      if path.isCollection || (path.codec == nil && path.arrayCount == 0) {
        left = try finder.elements(of: path)
      }
      if written.asksForElement(left?.codec) { comparison.operation = .compare(.equal) }
    } else if written.operation == .text(.contains), written.left.isPlural(left) {
      // `tags CONTAINS x` is `x IN tags`, which is rewritten next.
      comparison.exchangeSides(for: .member)
      swap(&left, &right)
    }
    // `x IN tags` is `ANY tags == x`, and `x IN text` is `text CONTAINS x`.
    if comparison.operation == .member, comparison.quantifier == nil, let path = right {
      let isPlural: Bool = comparison.right.isPlural(path) || path.codec == nil
      comparison.exchangeSides(for: isPlural ? .compare(.equal) : .text(.contains))
      comparison.quantifier = isPlural ? .any : nil
      right = left
      left = isPlural && (path.isCollection || !path.isMany) ? try finder.elements(of: path) : path
    }
    try check(left, comparison.left, isQuantified: comparison.quantifier != nil)
    try check(right, comparison.right, isQuantified: false)
    // `ALL` holds where no value fails.
    comparison.isNegated = comparison.isNegated != (comparison.quantifier == .all)
    let some: Condition = try comparison.conditionOnSomeValue(left, right)
    return comparison.quantifier == .all ? !some : some
  }

  private func path(of operand: FormatOperand) throws -> PropertyPath? {
    switch operand.content {
    case .path(let names): try finder.path(of: names)
    case .constant: nil
    case .list: throw FormatFault(at: operand.offset, "Expected a property or a value.")
    }
  }

  private func check(_ path: PropertyPath?, _ operand: FormatOperand, isQuantified: Bool) throws {
    guard path?.hops.count(where: \.isList) ?? 0 <= Limits.formatArrays else {
      throw FormatFault(
        at: operand.offset, .limitExceeded,
        "The path is past the limit of \(Limits.formatArrays) arrays of references.")
    }
    guard path?.isMany == true, !isQuantified else { return }
    throw FormatFault(
      at: operand.offset, "This path has many values. Put it first, after ANY, ALL or NONE.")
  }

  /// Expands `x IN {a, b}` or `x BETWEEN {a, b}` into one comparison for each item, where the
  /// braces hold properties.
  private func spread(_ comparison: FormatComparison, over items: [FormatOperand]) throws
    -> Condition
  {
    func part(_ operation: Comparison, _ item: FormatOperand) throws -> Condition {
      var part: FormatComparison = comparison
      part.operation = .compare(operation)
      part.right = item
      return try condition(part)
    }
    switch (comparison.operation, comparison.quantifier) {
    case (.member, nil), (.member, .any): return .any(try items.map { try part(.equal, $0) })
    case (.between, nil) where items.count == 2:
      return try part(.greaterOrEqual, items[0]) && part(.lessOrEqual, items[1])
    default: throw FormatFault(at: comparison.right.offset, "These braces can hold only values.")
    }
  }
}

extension FormatComparison {
  /// Whether `CONTAINS` means `==` here. Core Data reads `ANY folders CONTAINS %@` as
  /// `ANY folders == %@`, unless both sides are text.
  fileprivate func asksForElement(_ element: Codec?) -> Bool {
    guard quantifier == .any, operation == .text(.contains), let element else { return false }
    return !ValueComparer(element, options).isText || right.constant?.codec?.target != nil
  }

  mutating func exchangeSides(for operation: Operation) {
    swap(&left, &right)
    self.operation = operation
  }
}

extension FormatOperand {
  /// Whether this side is a collection. `path` is nil if it is a constant.
  fileprivate func isPlural(_ path: PropertyPath?) -> Bool {
    switch constant {
    case .list, .range: true
    default: path?.isMany == true || path?.isCollection == true
    }
  }
}
