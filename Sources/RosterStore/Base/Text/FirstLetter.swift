import Foundation

/// The heading under which a text is filed where no language is given. `Alphabet` knows languages.
enum FirstLetter {
  /// For digits, symbols and empty text.
  static let other: String = "#"

  static func of(_ text: String) -> String {
    guard let first = start(of: text).first, let letter = plainLetter(first) else { return other }
    return capital(letter)
  }

  /// The text from the character that it is filed by. Thai and Lao write some vowels before that.
  static func start(of text: String) -> Substring {
    let text: String = text.withoutLeadingBlanks
    guard text.unicodeScalars.first?.properties.isLogicalOrderException == true, text.count > 1
    else { return text[...] }
    return text.dropFirst()
  }

  /// Georgian has capitals, but no word begins with one, so this is the title case.
  static func capital(_ letter: Unicode.Scalar) -> String {
    let capital: String = letter.properties.titlecaseMapping
    return capital.count == 1 ? capital : String(letter)
  }

  /// A character's letter without its case or marks. Nil if it is no letter.
  private static func plainLetter(_ character: Character) -> Unicode.Scalar? {
    let text = String(character)
    guard character.isLetter, !character.isSymbol, let folded = text.folded.unicodeScalars.first,
      folded.properties.isAlphabetic
    else { return nil }
    switch folded {
    // Folding takes Persian's and Urdu's letters for Arabic's, and keeps the voicing of kana.
    case "\u{600}"..."\u{6FF}":
      return text.decomposedStringWithCompatibilityMapping.unicodeScalars.first
    case "ぁ"..."ゖ": return String(folded).decomposedStringWithCanonicalMapping.unicodeScalars.first
    // A doubled consonant stands just after the single one.
    case "ㄲ", "ㄸ", "ㅃ", "ㅆ", "ㅉ": return Unicode.Scalar(folded.value - 1)
    default: return folded
    }
  }
}
