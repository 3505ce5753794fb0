import Foundation

/// The heading under which a text is filed where no language is given. `Alphabet` knows languages.
enum FirstLetter {
  /// For digits, symbols and empty text.
  static let other: String = "#"

  static func of(_ text: String) -> String {
    guard let first = start(of: text).first, let letter = plainLetter(first) else { return other }
    return capital(letter)
  }

  /// The text from the character that it is filed under. This skips leading blanks, and the vowels
  /// that Thai and Lao write before a word's first consonant.
  static func start(of text: String) -> Substring {
    let text: String = text.withoutLeadingBlanks
    guard text.unicodeScalars.first?.properties.isLogicalOrderException == true, text.count > 1
    else { return text[...] }
    return text.dropFirst()
  }

  /// The letter in title case. Upper case would be wrong for Georgian, which has capitals but
  /// begins no word with one.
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
    // Folding turns Persian and Urdu letters into Arabic ones, so go back to the original text.
    case "\u{600}"..."\u{6FF}":
      return text.decomposedStringWithCompatibilityMapping.unicodeScalars.first
    // Folding keeps the voicing mark of kana. Decomposing separates it from the letter.
    case "ぁ"..."ゖ": return String(folded).decomposedStringWithCanonicalMapping.unicodeScalars.first
    // A doubled Korean consonant is filed under the single one, which is the code point before it.
    case "ㄲ", "ㄸ", "ㅃ", "ㅆ", "ㅉ": return Unicode.Scalar(folded.value - 1)
    default: return folded
    }
  }
}
