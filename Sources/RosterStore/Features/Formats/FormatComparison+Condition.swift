extension FormatComparison {
  /// A condition that holds if at least one value on the left passes the comparison.
  ///
  /// `first` and `second` are the paths of the left and right sides. Nil means that the side is a
  /// constant.
  func conditionOnSomeValue(_ first: PropertyPath?, _ second: PropertyPath?) throws -> Condition {
    switch (first, second) {
    case (let first?, let second?): return try condition(between: first, second)
    case (let path?, nil):
      let path: PropertyPath = path.typed(like: right.constant?.firstCodec)
      return try path.condition(signed(test(right.constant ?? .null, comparer(path.codec))))
    case (nil, let path?):
      // Turn `5 < rating` into `rating > 5`, which SQL can run. A text operator has no mirror.
      var mirror: FormatComparison = self
      if case .compare(let comparison) = operation {
        mirror.exchangeSides(for: .compare(comparison.mirrored))
        return try mirror.conditionOnSomeValue(path, nil)
      }
      let path: PropertyPath = path.typed(like: left.constant?.codec)
      let test: PairTest = try pairTest(comparer(path.codec))
      let value: SQLValue = try text(left.constant ?? .null, at: left.offset)
      return try path.condition(ValueTest { try test(value, $0) })
    case (nil, nil):
      let constant: FormatConstant = left.constant ?? .null
      let other: FormatConstant = right.constant ?? .null
      // `%@ == nil` asks whether an argument was given, whatever it is.
      if case (.list, .null) = (constant, other), operation == .compare(.equal) {
        return .constant(isNegated)
      }
      let comparer: ValueComparer = try comparer(constant.codec ?? other.firstCodec)
      let value: SQLValue = try constant.stored(like: comparer.codec, at: left.offset)
      return .constant(try signed(test(other, comparer)).passes(value))
    }
  }

  private typealias PairTest = @Sendable (SQLValue, SQLValue) throws -> Bool

  /// The test, negated if the comparison is.
  private func signed(_ test: ValueTest) -> ValueTest { isNegated ? !test : test }

  /// A comparer for this type. Throws if the operation does not suit it. `codec` is nil only where
  /// the comparison is with nil, and then any type will do.
  private func comparer(_ codec: Codec?) throws -> ValueComparer {
    guard let codec = codec ?? Codec.scalar(String.self) else { throw Misfit() }
    let comparer = ValueComparer(codec, options)
    switch operation {
    case .compare(.equal), .member: break
    case .text:
      guard !comparer.isText else { break }
      throw FormatFault(at: offset, "This operator takes text, not \(codec.type).")
    case .compare, .between:
      guard codec.kind == .json else { break }
      throw FormatFault(at: offset, "\(codec.type) has no order.")
    }
    return comparer
  }

  private func text(_ constant: FormatConstant, at offset: Int) throws -> SQLValue {
    switch constant {
    case .null: return .null
    case .value(let value, let codec) where ValueComparer(codec, options).isText: return value
    default: throw FormatFault(at: offset, "This operator takes text, not \(constant.typeName).")
    }
  }

  /// The test of a value on the left against a constant on the right.
  private func test(_ constant: FormatConstant, _ comparer: ValueComparer) throws -> ValueTest {
    func stored(_ constant: FormatConstant) throws -> SQLValue {
      try constant.stored(like: comparer.codec, at: right.offset)
    }
    switch (operation, constant) {
    case (.compare(let comparison), _): return comparer.test(comparison, try stored(constant))
    case (.text(let operation), _):
      do {
        return try comparer.test(operation, text(constant, at: right.offset))
      } catch let error as RosterError {
        throw FormatFault(at: right.offset, error.code, error.description)
      }
    case (_, .range(let limits)) where comparer.codec.kind != .json:
      let tests: [ValueTest] = try limits.map { comparer.test($0, try stored($1)) }
      return tests.dropFirst().reduce(tests[0]) { $0 && $1 }
    case (.between, .list(let ends)) where ends.count == 2:
      return try test(.range([(.greaterOrEqual, ends[0]), (.lessOrEqual, ends[1])]), comparer)
    case (.between, _):
      throw FormatFault(at: right.offset, "BETWEEN takes two values, as in {1, 5}, or a range.")
    case (.member, .list(let elements)): return comparer.test(in: try elements.map(stored))
    case (.member, .null): return comparer.test(in: [])
    case (.member, .value(let whole, let codec)) where codec.kind == .text && comparer.isText:
      return ValueTest { try comparer.test(.contains, $0).passes(whole) }
    case (.member, _):
      throw FormatFault(at: right.offset, "IN takes a collection, not \(constant.typeName).")
    }
  }

  /// The test of a left value against a right one, for a right side that differs from row to row.
  private func pairTest(_ comparer: ValueComparer) throws -> PairTest {
    switch operation {
    case .compare(let comparison):
      return { [isNegated] in try comparer.test(comparison, $1).passes($0) != isNegated }
    case .text(let operation):
      return { [isNegated] in try comparer.test(operation, $1).passes($0) != isNegated }
    case .member, .between:
      throw FormatFault(at: right.offset, "Expected braces or a collection argument.")
    }
  }

  private func condition(between leftPath: PropertyPath, _ rightPath: PropertyPath) throws
    -> Condition
  {
    let first: PropertyPath = leftPath.typed(like: rightPath.codec)
    let second: PropertyPath = rightPath.typed(like: leftPath.codec)
    guard let one = first.codec, let other = second.codec, one.isComparable(with: other) else {
      throw FormatFault(at: offset, "These properties' types cannot be compared.")
    }
    let comparer: ValueComparer = try comparer(
      other.kind == .decimal || one.kind == .uuid ? other : one)
    let test: PairTest = try pairTest(comparer)
    let areOwnColumns: Bool = [first, second].allSatisfy { $0.hops.isEmpty && $0.steps.isEmpty }
    let runsInSQL: Bool = areOwnColumns && comparer.runsInSQL && one.kind == other.kind
    if case .compare(let comparison) = operation, runsInSQL {
      let inSQL: Condition = .compare(.column(first.column), comparison, .column(second.column))
      return isNegated ? !inSQL : inSQL
    }
    return .paths([first.columns, second.columns]) { reached in
      func values(_ path: PropertyPath, _ stored: [SQLValue], _ kind: ColumnKind) throws
        -> [SQLValue]
      {
        try path.values(inAll: stored).map {
          comparer.codec.kind.converting($0, from: kind) ?? .null
        }
      }
      let right: SQLValue = try values(second, reached[1], other.kind).first ?? .null
      return try values(first, reached[0], one.kind).contains { try test($0, right) }
    }
  }
}

extension PropertyPath {
  /// Gives a path whose type is unknown the type of what it is compared with. Any number is read as
  /// a `Double`, since the nested value may have a fraction.
  fileprivate func typed(like other: Codec?) -> PropertyPath {
    var path: PropertyPath = self
    let isNumber: Bool = other?.kind == .integer || other?.kind == .decimal
    path.codec = codec ?? (isNumber ? Codec.scalar(Double.self) : other)
    return path
  }

  /// True where some value at the end of this path passes.
  fileprivate func condition(_ test: ValueTest) throws -> Condition {
    guard aggregate == nil else {
      return .paths([columns]) { try values(inAll: $0[0]).contains(where: test.passes) }
    }
    var condition: Condition =
      (steps.isEmpty ? test.condition?(column) : nil)
      ?? .test(column) { try values(in: $0).contains(where: test.passes) }
    // Wrap the condition in each reference, from the last to the first. Behind a nil reference,
    // every property counts as nil and every array as empty. If that passes the test, ask instead
    // that no referenced row fails it, which also holds where there is no such row.
    var takesMissingRow: Bool = try values(in: .null).contains(where: test.passes)
    for hop in hops.reversed() {
      takesMissingRow = takesMissingRow && !hop.isList
      let inner: Condition = takesMissingRow ? !condition : condition
      let listed: Condition = .unresolved(.onListedModel(inner))
      condition = takesMissingRow ? !.related(hop.column, listed) : .related(hop.column, listed)
    }
    return condition
  }
}
