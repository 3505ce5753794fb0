/// The test that a comparison with a constant applies to one value.
struct ValueTest: Sendable {
  let passes: @Sendable (SQLValue) throws -> Bool
  /// Makes the same test of a column as a condition that SQL can run, and so use an index for. Nil
  /// if only Swift can run the test.
  var condition: (@Sendable (Int) -> Condition)?

  static prefix func ! (test: ValueTest) -> ValueTest {
    var negated = ValueTest { try !test.passes($0) }
    if let condition = test.condition { negated.condition = { !condition($0) } }
    return negated
  }

  static func && (left: ValueTest, right: ValueTest) -> ValueTest {
    var both = ValueTest { try left.passes($0) && right.passes($0) }
    if let first = left.condition, let second = right.condition {
      both.condition = { first($0) && second($0) }
    }
    return both
  }
}

/// How the values of one comparison are compared: their type, and the options for text.
struct ValueComparer: Sendable {
  let codec: Codec
  private let options: TextOptions

  init(_ codec: Codec, _ options: TextOptions) {
    self.codec = codec
    self.options = codec.kind == .text || codec.kind == .url ? options : TextOptions()
  }

  var isText: Bool { [.text, .url, .uuid].contains(codec.kind) }
  /// Whether SQL compares the stored values as this does.
  var runsInSQL: Bool { options == TextOptions() && codec.kind != .json }

  func test(_ comparison: Comparison, _ right: SQLValue) -> ValueTest {
    let foldedRight: SQLValue = folded(right)
    var test = ValueTest { left in
      if codec.kind == .json, !left.isNull, !right.isNull { return codec.isSame(left, right) }
      return comparison.holds(folded(left), foldedRight, as: codec.kind)
    }
    if runsInSQL || right.isNull {
      test.condition = { .compare(.column($0), comparison, .value(right)) }
    }
    return test
  }

  func test(in values: [SQLValue]) -> ValueTest {
    guard codec.kind != .json else {
      return ValueTest { value in values.contains { codec.isSame(value, $0) } }
    }
    guard runsInSQL else {
      let set = ValueSet(values.map(folded), kind: codec.kind)
      return ValueTest { set.contains(folded($0)) }
    }
    let set = ValueSet(values.filter { !$0.isNull }, kind: codec.kind)
    let holdsNil: Bool = values.contains(where: \.isNull)
    return ValueTest(
      passes: { $0.isNull ? holdsNil : set.contains($0) },
      condition: { column in
        let member: Condition = .member(column, set)
        return holdsNil ? member || .compare(.column(column), .equal, .value(.null)) : member
      })
  }

  func test(_ operation: TextOperation, _ right: SQLValue) throws -> ValueTest {
    // A UUID is the same in either case, so case is always ignored.
    let options: TextOptions = codec.kind == .uuid ? TextOptions(ignoresCase: true) : options
    guard let test = try right.text.map({ try operation.test($0, options) }) else {
      return ValueTest { _ in false }
    }
    return ValueTest { try $0.text.map(test) ?? false }
  }

  /// The value without the case or the accents that the options ignore.
  private func folded(_ value: SQLValue) -> SQLValue {
    value.text.map { .text(options.fold($0)) } ?? value
  }
}
