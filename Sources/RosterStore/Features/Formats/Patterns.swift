import Foundation

/// A `LIKE` pattern: `*` is any run of characters, `?` is any one, and a backslash escapes.
struct Wildcards: Sendable {
  private enum PatternPart: Equatable {
    case run, one
    case literal(Character)
  }

  private var parts: [PatternPart] = []

  init(_ pattern: String) {
    var rest: Substring = pattern[...]
    while let character = rest.popFirst() {
      switch character {
      case "*": parts.append(.run)
      case "?": parts.append(.one)
      case "\\": parts.append(.literal(rest.popFirst() ?? character))
      default: parts.append(.literal(character))
      }
    }
  }

  /// - Complexity: O(pattern × text), since only the latest `*` is ever tried again.
  func matches(_ text: String) -> Bool {
    var rest: Substring = text[...]
    var next = 0
    var retry: (next: Int, rest: Substring)?
    while let character = rest.first {
      let part: PatternPart? = next < parts.count ? parts[next] : nil
      if part == .run {
        next += 1
        if next == parts.count { return true }
        retry = (next, rest)
      } else if part == .one || part == .literal(character) {
        next += 1
        rest.removeFirst()
      } else if let last = retry {
        // No match here, so let the latest `*` take one more character, and try again.
        next = last.next
        rest = last.rest.dropFirst()
        retry = (next, rest)
      } else {
        return false
      }
    }
    return parts[next...].allSatisfy { $0 == .run }
  }
}

/// A `MATCHES` pattern: an ICU regular expression for the whole text, with a limit on its work.
struct BoundedExpression: Sendable {
  private let expression: NSRegularExpression
  private let accents: TextOptions

  init(_ pattern: String, _ options: TextOptions) throws {
    accents = TextOptions(ignoresAccents: options.ignoresAccents)
    let pattern: String = accents.fold(pattern).composed
    var flags: NSRegularExpression.Options = [.dotMatchesLineSeparators, .anchorsMatchLines]
    if options.ignoresCase { flags.insert(.caseInsensitive) }
    // Compile the pattern by itself first, since `a)(b` would be valid inside the parentheses.
    guard pattern.isEmpty || (try? NSRegularExpression(pattern: pattern)) != nil,
      let whole = try? NSRegularExpression(pattern: "(?:\(pattern))\\z", options: flags)
    else { throw RosterError(.invalidQuery, "The pattern is not a regular expression.") }
    expression = whole
  }

  @Sendable func matches(_ text: String) throws -> Bool {
    let text: String = accents.fold(text).composed
    let length: Int = text.utf16.count
    // ICU reports progress about every 10,000 steps.
    var reportsLeft: Int = 200 + length / 100
    var isMatch = false
    expression.enumerateMatches(
      in: text, options: [.anchored, .reportProgress, .reportCompletion],
      range: NSRange(location: 0, length: length)
    ) { match, flags, stop in
      isMatch = isMatch || match != nil
      reportsLeft = flags.contains(.internalError) ? -1 : reportsLeft - 1
      if isMatch || reportsLeft < 0 { stop.pointee = true }
    }
    guard isMatch || reportsLeft >= 0 else {
      throw RosterError(
        .limitExceeded,
        "A MATCHES pattern backtracks too much on one row. Avoid nested repeats such as (a+)+.")
    }
    return isMatch
  }
}
