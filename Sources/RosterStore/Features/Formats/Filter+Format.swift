extension Filter {
  /// The rows that an `NSPredicate` with this format would take, as in
  /// `Filter(format: "name BEGINSWITH[cd] %@ AND rating >= %d", "creme", 4)`.
  ///
  /// Arguments are values, never part of the format. An unknown property, a wrong argument or a
  /// syntax error throws here, and the error shows the place.
  public init(format: String, _ arguments: (any Sendable)?...) throws {
    try self.init(format: format, argumentArray: arguments)
  }

  /// Like `init(format:_:)`, for arguments that are already in an array.
  public init(format: String, argumentArray arguments: [(any Sendable)?]) throws {
    guard format.utf8.count <= Limits.formatLength else {
      throw RosterError(
        .limitExceeded,
        """
        The format is past the limit of \(Limits.formatLength) bytes. \
        Pass long text and lists as arguments.
        """)
    }
    // The lexer makes tokens, the parser makes a tree of them, and the translator checks the tree
    // against the model and makes a condition.
    do {
      var parser = FormatParser(try FormatLexer.tokens(of: format, arguments))
      let condition: Condition = try FormatTranslator(M.self).condition(parser.whole())
      let holdsClosures: Bool = !condition.isSame(as: condition)
      let written = FormatCondition(format: format, arguments: arguments, translated: condition)
      self.init(holdsClosures ? .unresolved(.custom(written)) : condition)
    } catch let fault as FormatFault {
      throw fault.error(in: format)
    }
  }
}

/// The condition of a format that runs Swift code. Closures cannot be compared, so it keeps the
/// format and the arguments that they were made from.
private struct FormatCondition: CustomCondition {
  let format: String
  let arguments: [(any Sendable)?]
  let translated: Condition

  func condition(in coding: ModelCoding) -> Condition { translated }

  func narrows(_ earlier: any CustomCondition) -> Bool { false }

  func isSame(as other: any CustomCondition) -> Bool {
    guard let other = other as? FormatCondition, format == other.format else { return false }
    return arguments.elementsEqual(other.arguments) { left, right in
      guard let left, let right else { return left == nil && right == nil }
      return areEqualValues(left, right)
    }
  }
}

/// What is wrong with a format string, and where.
struct FormatFault: Error {
  /// The position in the format, in Unicode scalars.
  let offset: Int
  let code: RosterError.Code
  let cause: String

  init(at offset: Int, _ cause: String) { self.init(at: offset, .invalidQuery, cause) }

  init(at offset: Int, _ code: RosterError.Code, _ cause: String) {
    self.offset = offset
    self.code = code
    self.cause = cause
  }

  /// An error that gives the cause, and below it the nearby part of the format, with a caret under
  /// the position.
  func error(in format: String) -> RosterError {
    let scalars: [Unicode.Scalar] = format.unicodeScalars.map { $0.value < 0x20 ? " " : $0 }
    let before = String(String.UnicodeScalarView(scalars.prefix(offset)))
    let after = String(String.UnicodeScalarView(scalars.dropFirst(offset).prefix(40)))
    let shown: Substring = before.suffix(40)
    return RosterError(
      code,
      """
      \(cause) At character \(before.count + 1) of the format:
        \(shown)\(after)
        \(String(repeating: " ", count: shown.count))^
      """)
  }
}
