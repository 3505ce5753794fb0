import Foundation

/// Splits a format string into tokens, and gives each placeholder its argument.
struct FormatLexer {
  private static let pairs: Set<String> = ["==", "!=", "<>", "<=", "=<", ">=", "=>", "&&", "||"]

  private let scalars: [Unicode.Scalar]
  private var arguments: ArraySlice<(any Sendable)?>
  private var offset: Int = 0

  /// The last token is `.end`.
  static func tokens(of format: String, _ arguments: [(any Sendable)?]) throws -> [FormatToken] {
    var lexer = FormatLexer(scalars: Array(format.unicodeScalars), arguments: arguments[...])
    var tokens: [FormatToken] = []
    while true {
      lexer.skipSpaces()
      let start: Int = lexer.offset
      guard let first = lexer.peek() else { break }
      tokens.append(FormatToken(content: try lexer.token(from: first), offset: start))
    }
    guard lexer.arguments.isEmpty else {
      throw FormatFault(
        at: lexer.offset,
        """
        Too many arguments: \(arguments.count) given, and the format takes \
        \(lexer.arguments.startIndex). A placeholder inside quotes is plain text.
        """)
    }
    return tokens + [FormatToken(content: .end, offset: lexer.offset)]
  }

  private func peek(_ distance: Int = 0) -> Unicode.Scalar? {
    offset + distance < scalars.count ? scalars[offset + distance] : nil
  }

  private func ahead(_ count: Int) -> String {
    String(String.UnicodeScalarView(scalars[offset...].prefix(count)))
  }

  private mutating func take(while test: (Unicode.Scalar) -> Bool) -> String {
    let text: String = ahead(scalars[offset...].prefix(while: test).count)
    offset += text.unicodeScalars.count
    return text
  }

  private mutating func skip(_ text: String) -> Bool {
    guard ahead(text.utf8.count) == text else { return false }
    offset += text.utf8.count
    return true
  }

  private mutating func token(from first: Unicode.Scalar) throws -> FormatToken.TokenContent {
    switch first {
    case "'", "\"": return .constant(try .init(quoted(by: first), at: offset))
    case "0"..."9": return .constant(try number())
    case "-", "+", ".":
      guard let next = peek(1), next == "." || ("0"..."9").contains(next) else { break }
      return .constant(try number())
    case "%": return peek(1) == "K" ? .path(try path()) : .constant(try placeholder())
    case "“", "”", "‘", "’": throw FormatFault(at: offset, "Use straight quotes, not curly ones.")
    case "#", "@", "_": return .path(try path())
    default: if first.properties.isXIDStart { return .path(try path()) }
    }
    let symbol: String = ahead(FormatLexer.pairs.contains(ahead(2)) ? 2 : 1)
    offset += symbol.unicodeScalars.count
    return .symbol(symbol)
  }

  private mutating func path() throws -> [PathName] {
    var names: [PathName] = []
    repeat {
      let start: Int = offset
      if skip("%K") {
        guard let path = try argument(at: start) as? String else {
          throw FormatFault(at: start, "%K takes a String that names a property.")
        }
        names += path.split(
          separator: ".", maxSplits: Limits.formatPath, omittingEmptySubsequences: false
        ).map { PathName(text: String($0), offset: start, isEscaped: true) }
      } else {
        let isEscaped: Bool = skip("#")
        let text: String = (skip("@") ? "@" : "") + take { $0.properties.isXIDContinue }
        guard !text.isEmpty else { throw FormatFault(at: start, "Expected a property's name.") }
        names.append(PathName(text: text, offset: start, isEscaped: isEscaped))
      }
      while names.count <= Limits.formatPath, let name = try bracketedName() { names.append(name) }
      guard names.count <= Limits.formatPath else {
        throw FormatFault(
          at: start, .limitExceeded, "The path is past the limit of \(Limits.formatPath) names.")
      }
    } while skip(".")
    return try names + (mask().map { [$0] } ?? [])
  }

  /// Reads a subscript, such as `[0]`, `[LAST]` or `['key']`. If anything else comes next, such as
  /// the options `[cd]`, this reads nothing and returns nil.
  private mutating func bracketedName() throws -> PathName? {
    let start: Int = offset
    guard skip("[") else { return nil }
    var name = PathName(text: "", offset: start, isEscaped: true)
    switch try constant() {
    case .value(.integer(let index), _) where index >= 0: name.selector = .element(Int(index))
    case .value(.text(let key), _): name.text = key
    case .some: throw FormatFault(at: start, "A subscript takes an index from 0 up, or a key.")
    case nil:
      switch take(while: { $0.properties.isXIDContinue }).uppercased() {
      case "FIRST": name.selector = .element(0)
      case "LAST": name.selector = .lastElement
      case "SIZE": name.text = "@count"
      default:
        offset = start
        return nil
      }
    }
    skipSpaces()
    guard skip("]") else { throw FormatFault(at: offset, "Expected a closing bracket.") }
    return name
  }

  /// Reads a bit mask after a path, such as `& 4`, if one comes next.
  private mutating func mask() throws -> PathName? {
    skipSpaces()
    let start: Int = offset
    guard ahead(2) != "&&", skip("&") else { return nil }
    guard case .value(.integer(let bits), _) = try constant() else {
      throw FormatFault(at: start, "& takes an integer or an option set, as in (flags & 4) != 0.")
    }
    return PathName(text: "&", offset: start, selector: .mask(bits))
  }

  /// The literal or the placeholder that comes next, if one does.
  private mutating func constant() throws -> FormatConstant? {
    skipSpaces()
    guard let first = peek(), "0123456789-'\"%".unicodeScalars.contains(first), ahead(2) != "%K",
      case .constant(let constant) = try token(from: first)
    else { return nil }
    return constant
  }

  private mutating func skipSpaces() { _ = take { $0.properties.isWhitespace } }

  private mutating func argument(at start: Int) throws -> Any? {
    guard let argument = arguments.popFirst() else {
      throw FormatFault(
        at: start, "Too few arguments: \(arguments.endIndex) given, and none is left for this one.")
    }
    return argument.flatMap { unwrapped($0) }
  }

  private mutating func placeholder() throws -> FormatConstant {
    let start: Int = offset
    offset += 1
    // Skip a length modifier, as in `%lld`.
    _ = take { "hlqzjtL".unicodeScalars.contains($0) }
    let kinds: [ColumnKind]?
    switch peek() {
    case "@": kinds = nil
    case "d", "i", "u", "x", "o", "D", "U", "X", "O": kinds = [.integer, .boolean]
    case "f", "g", "e", "a", "F", "G", "E", "A": kinds = [.integer, .real, .decimal]
    case "s": kinds = [.text]
    default: throw FormatFault(at: start, "Unknown placeholder. Use %@, %K, %d or %f.")
    }
    offset += 1
    let constant = try FormatConstant(argument(at: start), at: start)
    if case .null = constant { return constant }
    guard let kinds, !kinds.contains(where: { $0 == constant.codec?.kind }) else { return constant }
    throw FormatFault(at: start, "This placeholder does not take \(constant.typeName). Use %@.")
  }

  private mutating func number() throws -> FormatConstant {
    let start: Int = offset
    // A sign may stand at the start or after an exponent's `e`, so begin as if after one.
    var previous: Unicode.Scalar = "e"
    let text: String = take { scalar in
      defer { previous = scalar }
      return scalar == "." || scalar.properties.isXIDContinue
        || ((scalar == "-" || scalar == "+") && (previous == "e" || previous == "E"))
    }
    let hexadecimal: Int64? = text.hasPrefix("0x") ? Int64(text.dropFirst(2), radix: 16) : nil
    if let integer = Int64(text) ?? hexadecimal { return try FormatConstant(integer, at: start) }
    guard let real = Double(text) else { throw FormatFault(at: start, "This is not a number.") }
    // Prefer a `Decimal`, which keeps every digit for a comparison with a `Decimal` property. Use a
    // `Double` if the number is beyond its range.
    guard let decimal = Decimal(stored: .text(text)), Double(decimal.description) == real else {
      return try FormatConstant(real, at: start)
    }
    return try FormatConstant(decimal, at: start)
  }

  private mutating func quoted(by quote: Unicode.Scalar) throws -> String {
    let start: Int = offset
    // UTF-16, as two `\u` escapes may make one character.
    var units: [UInt16] = []
    offset += 1
    while let scalar = peek() {
      offset += 1
      if scalar == quote { return String(decoding: units, as: UTF16.self) }
      units += scalar == "\\" ? [escape()] : Array(scalar.utf16)
    }
    throw FormatFault(at: start, "This quote is never closed.")
  }

  /// Reads what follows a backslash. If that is no known escape, the backslash itself is returned,
  /// since a `LIKE` or `MATCHES` pattern may need it.
  private mutating func escape() -> UInt16 {
    let plain: [Unicode.Scalar: UInt16] = [
      "n": 0x0A, "r": 0x0D, "t": 0x09, "\\": 0x5C, "'": 0x27, "\"": 0x22,
    ]
    if let unit = peek().flatMap({ plain[$0] }) {
      offset += 1
      return unit
    }
    let digits: Substring = ahead(5).dropFirst()
    guard peek() == "u" || peek() == "U", digits.count == 4, digits.allSatisfy(\.isHexDigit),
      let unit = UInt16(digits, radix: 16)
    else { return 0x5C }
    offset += 5
    return unit
  }
}
