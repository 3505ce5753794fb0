/// Reads tokens into a tree. `NOT` binds tighter than `AND`, and `AND` than `OR`.
struct FormatParser {
  private static let operations: [String: FormatComparison.Operation] = [
    "==": .compare(.equal), "=": .compare(.equal), "!=": .compare(.equal), "<>": .compare(.equal),
    "<": .compare(.less), "<=": .compare(.lessOrEqual), "=<": .compare(.lessOrEqual),
    ">": .compare(.greater), ">=": .compare(.greaterOrEqual), "=>": .compare(.greaterOrEqual),
    "BEGINSWITH": .text(.beginsWith), "ENDSWITH": .text(.endsWith), "CONTAINS": .text(.contains),
    "LIKE": .text(.like), "MATCHES": .text(.matches), "IN": .member, "BETWEEN": .between,
  ]

  private let tokens: [FormatToken]
  private var index: Int = 0
  private var depth: Int = 0

  init(_ tokens: [FormatToken]) { self.tokens = tokens }

  mutating func whole() throws -> FormatSyntax {
    let syntax: FormatSyntax = try disjunction()
    guard case .end = peek().content else { throw expected("AND, OR or the end of the format") }
    return syntax
  }

  private func peek(_ distance: Int = 0) -> FormatToken {
    tokens[min(index + distance, tokens.count - 1)]
  }

  private mutating func skip(_ spellings: String...) -> Bool {
    guard spellings.contains(peek().spelling) else { return false }
    index += 1
    return true
  }

  private func expected(_ what: String) -> FormatFault {
    let cause: String =
      switch peek().spelling {
      case "+", "-", "*", "/", "|", "^": "Arithmetic is not supported."
      case "&": "& must follow a property, as in (flags & 4) != 0."
      case "$": "Variables are not supported. Use %@ and an argument."
      default: "Expected \(what)."
      }
    return FormatFault(at: peek().offset, cause)
  }

  private mutating func disjunction() throws -> FormatSyntax {
    var alternatives: [FormatSyntax] = []
    repeat {
      var parts: [FormatSyntax] = []
      repeat { parts.append(try term()) } while skip("AND", "&&")
      alternatives.append(parts.count == 1 ? parts[0] : .all(parts))
    } while skip("OR", "||")
    return alternatives.count == 1 ? alternatives[0] : .any(alternatives)
  }

  private mutating func term() throws -> FormatSyntax {
    guard depth <= Limits.formatNesting else {
      throw FormatFault(
        at: peek().offset, .limitExceeded,
        "The format nests past the limit of \(Limits.formatNesting) levels.")
    }
    depth += 1
    defer { depth -= 1 }
    if skip("NOT", "!") { return .not(try term()) }
    if skip("TRUEPREDICATE") { return .all([]) }
    if skip("FALSEPREDICATE") { return .any([]) }
    // In `(flags & 4) != 0`, the parentheses enclose an operand, and not a condition.
    let opensOperand: Bool =
      peek(2).spelling == ")" && FormatParser.operations[peek(3).spelling] != nil
    guard !opensOperand, skip("(") else { return try comparison() }
    let inner: FormatSyntax = try disjunction()
    guard skip(")") else { throw expected("AND, OR or a closing parenthesis") }
    return inner
  }

  private mutating func comparison() throws -> FormatSyntax {
    let isNone: Bool = skip("NONE")
    let quantifier: FormatComparison.Quantifier? =
      isNone || skip("ANY", "SOME") ? .any : skip("ALL") ? .all : nil
    let left: FormatOperand = try operand()
    let token: FormatToken = peek()
    guard let operation = FormatParser.operations[token.spelling] else {
      throw expected(
        token.spelling == "NOT"
          ? "an operator. NOT goes before the whole comparison"
          : "an operator, such as ==, IN or CONTAINS")
    }
    index += 1
    let comparison = FormatComparison(
      quantifier: quantifier, left: left, operation: operation,
      isNegated: ["!=", "<>"].contains(token.spelling), options: try options(),
      right: try operand(), offset: token.offset)
    return isNone ? .not(.comparison(comparison)) : .comparison(comparison)
  }

  private mutating func options() throws -> TextOptions {
    guard skip("[") else { return TextOptions() }
    let letters: String = peek().spelling
    // `n` only promises that the text is normalized already.
    guard !letters.isEmpty, letters.allSatisfy("CDN".contains), peek(1).spelling == "]" else {
      throw expected("the options [c], [d] or [cd]")
    }
    index += 2
    return TextOptions(ignoresCase: letters.contains("C"), ignoresAccents: letters.contains("D"))
  }

  private mutating func operand() throws -> FormatOperand {
    let offset: Int = peek().offset
    guard let closer = skip("{") ? "}" : skip("(") ? ")" : nil else { return try item() }
    var items: [FormatOperand] = []
    if peek().spelling != closer {
      repeat { items.append(try item()) } while skip(",")
    }
    guard skip(closer) else { throw expected("a comma or \(closer)") }
    if closer == ")", items.count == 1 { return items[0] }
    let constants: [FormatConstant] = items.compactMap(\.constant)
    return FormatOperand(
      content: constants.count == items.count
        ? .constant(.list(constants.flatMap { $0.elements ?? [$0] })) : .list(items),
      offset: offset)
  }

  private mutating func item() throws -> FormatOperand {
    let token: FormatToken = peek()
    let content: FormatOperand.OperandContent
    switch (token.content, token.spelling) {
    case (.constant(let constant), _): content = .constant(constant)
    case (_, "NIL"), (_, "NULL"): content = .constant(.null)
    case (_, "TRUE"), (_, "YES"): content = .constant(try FormatConstant(true, at: token.offset))
    case (_, "FALSE"), (_, "NO"): content = .constant(try FormatConstant(false, at: token.offset))
    case (_, "AND"), (_, "OR"): throw expected("a property or a value")
    case (.path(let names), _):
      guard !["(", ":"].contains(peek(1).spelling) else {
        throw FormatFault(
          at: token.offset,
          token.spelling == "SUBQUERY"
            ? "SUBQUERY is not supported. Use Filter.having(_:where:), related(_:where:), or ANY."
            : "The function \(names[0].text) is not supported. Pass its result as an argument.")
      }
      content = .path(names)
    default: throw expected("a property or a value")
    }
    index += 1
    return FormatOperand(content: content, offset: token.offset)
  }
}
