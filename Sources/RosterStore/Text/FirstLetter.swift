import Foundation

/// The heading under which a text is filed.
enum FirstLetter {
  /// For digits, symbols and empty text.
  static let other: String = "#"

  static func of(_ text: String, locale: Locale?) -> String {
    guard let first = text.first.map(String.init)?.composed,
      let plain = first.folded.unicodeScalars.first, plain.properties.isAlphabetic,
      first.unicodeScalars.first?.properties.generalCategory != .otherSymbol
    else { return other }
    // Hangul is filed by its leading consonant, and kana without its voicing.
    let head: Unicode.Scalar? = String(plain).decomposedStringWithCanonicalMapping.unicodeScalars
      .first
    let base = String(plain.value < 0x3040 ? plain : hiragana(head ?? plain))
    guard let locale else { return capital(base, locale: nil) }
    let letter: String = first.lowercased(with: locale)
    return capital(isOwnLetter(letter, beside: base, in: locale) ? letter : base, locale: locale)
  }

  /// A letter is its own where its words do not mingle with the base letter's: Swedish `ä`.
  private static func isOwnLetter(_ letter: String, beside base: String, in locale: Locale) -> Bool
  {
    func precedes(_ left: String, _ right: String) -> Bool {
      left.compare(right, options: .caseInsensitive, locale: locale) == .orderedAscending
    }
    return base.isASCII
      && (precedes(base + "z", letter + "a") || precedes(letter + "z", base + "a"))
  }

  private static func capital(_ letter: String, locale: Locale?) -> String {
    let capital: String = locale.map { letter.uppercased(with: $0) } ?? letter.uppercased()
    return capital.count == 1 ? capital : letter
  }

  private static func hiragana(_ scalar: Unicode.Scalar) -> Unicode.Scalar {
    (0x30A1...0x30F6).contains(scalar.value)
      ? Unicode.Scalar(scalar.value - 0x60) ?? scalar : scalar
  }
}
