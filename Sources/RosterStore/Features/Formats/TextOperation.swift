import Foundation

/// The options `[c]` and `[d]` of a comparison.
struct TextOptions: Equatable, Sendable {
  var ignoresCase: Bool = false
  var ignoresAccents: Bool = false

  /// Removes the case or the accents that the options ignore. It uses Foundation's folding, as
  /// `NSPredicate` does, and not that of Roster's search, which ignores more.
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

  /// A function that tests a text on the operator's left against this text on its right.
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
  /// Whether `part` occurs in this text, by whole characters. ASCII is compared by bytes, since
  /// `firstRange(of:)` is several times slower.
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
