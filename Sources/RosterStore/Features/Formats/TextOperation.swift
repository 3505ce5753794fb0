import Foundation

/// `[c]` and `[d]`.
struct TextOptions: Equatable, Sendable {
  var ignoresCase: Bool = false
  var ignoresAccents: Bool = false

  /// Foundation's folding, which `NSPredicate` uses, and not the wider one of Roster's search.
  func fold(_ text: String) -> String {
    guard self != TextOptions() else { return text }
    guard !text.isASCII else { return ignoresCase ? text.lowercased() : text }
    var options: String.CompareOptions = ignoresCase ? .caseInsensitive : []
    if ignoresAccents { options.insert(.diacriticInsensitive) }
    return text.composed.folding(options: options, locale: nil)
  }
}

enum TextOperation: Sendable {
  case beginsWith, endsWith, contains, like, matches

  /// The test of text against this right side.
  func test(_ right: String, _ options: TextOptions) throws -> @Sendable (String) throws -> Bool {
    if self == .like || self == .matches, right.utf8.count > Limits.formatLength {
      throw RosterError(
        .limitExceeded, "The pattern is past the limit of \(Limits.formatLength) bytes.")
    }
    let part: String = options.fold(right)
    switch self {
    case .matches: return try BoundedExpression(right, options).matches
    case .like:
      let pattern = Wildcards(part)
      return { pattern.matches(options.fold($0)) }
    // As in Foundation, empty text is found nowhere.
    case _ where part.isEmpty: return { _ in false }
    case .beginsWith: return { options.fold($0).hasPrefix(part) }
    case .endsWith: return { options.fold($0).hasSuffix(part) }
    case .contains: return { options.fold($0).holds(part) }
    }
  }
}

extension String {
  /// By whole characters, as `firstRange(of:)`, which is several times slower on plain ASCII.
  fileprivate func holds(_ part: String) -> Bool {
    guard isASCII, part.isASCII else { return firstRange(of: part) != nil }
    var text: String = self
    var part: String = part
    return text.withUTF8 { text in
      part.withUTF8 { part in
        stride(from: 0, through: text.count - part.count, by: 1).contains { start in
          text[start] == part[0] && text[start...].starts(with: part)
        }
      }
    }
  }
}
