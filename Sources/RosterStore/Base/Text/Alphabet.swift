import Foundation

/// The letters under which a language files words, as in a phone book. The system's collation
/// decides which letter a text belongs under.
struct Alphabet: Sendable {
  private struct Letter {
    let title: String
    /// A text that sorts before everything that is filed under this letter.
    let start: String
  }

  private let locale: Locale
  /// In the language's order.
  private var letters: [Letter] = []
  /// The headings for Chinese characters, which are filed by their reading or their number of
  /// strokes. Empty for other languages.
  private var hanLetters: [Letter] = []
  /// The sequences of characters that count as one letter, in lower case and longest first.
  private let digraphs: [String]

  init(_ locale: Locale) {
    self.locale = locale
    let language: String = locale.language.languageCode?.identifier ?? ""
    let variants: [String?] = [locale.language.script?.identifier, locale.region?.identifier]
    let names: [String] = variants.compactMap { $0.map { "\(language)_\($0)" } } + [language]
    let own: String = names.compactMap { Alphabet.lettersByLanguage[$0] }.first ?? ""
    let titles: [String] = Alphabet.latin + own.split(separator: " ").map(String.init)
    // Danish and Norwegian file Aa under Å.
    digraphs = (titles.filter { $0.count > 1 }.map { $0.lowercased() } + ["aa"])
      .sorted { $0.count > $1.count }
    for title in titles.sorted(by: precedes) {
      // Leave out a letter that the language sorts as a variant of the one before. In Hungarian,
      // for example, words with Á are mixed in with those with A.
      let isVariant: Bool = letters.last.map { precedes(title, $0.start + " ") } ?? false
      if !isVariant { letters.append(Letter(title: title, start: title)) }
    }
    // Keep only the marks that this locale's collation knows. An unknown mark sorts after the
    // unassigned code points, such as U+0378.
    if ["zh", "yue"].contains(language) {
      hanLetters = Alphabet.hanMarks.filter { precedes($0.start, "\u{378}") }
    }
  }

  /// A letter in a form that Foundation compares by the language's rules.
  ///
  /// Given bare letters, Foundation puts a letter before the same letter with a mark, even where
  /// the language does not, as with Persian's آ. It follows the language if another character comes
  /// after both, so this adds a space.
  static func sortable(_ letter: String) -> String { letter + " " }

  /// The start of a text that decides its letter: one character, or a digraph.
  func head(of text: String) -> String {
    let start: Substring = FirstLetter.start(of: text)
    let lower: String = start.prefix(3).lowercased()
    return String(start.prefix(digraphs.first(where: lower.hasPrefix)?.count ?? 1))
  }

  /// Whether the letter of a text that begins with this ASCII character may depend on the next.
  func mayBeginDigraph(_ byte: UInt8) -> Bool { digraphs.contains { $0.utf8.first == byte | 0x20 } }

  /// The heading under which this language files a text.
  func letter(of text: String) -> String {
    let head: String = head(of: text)
    let plain: String = FirstLetter.of(head)
    guard plain != FirstLetter.other, let first = head.composed.unicodeScalars.first else {
      return plain
    }
    if first.properties.isIdeographic {
      // Japanese is filed by its reading, which the characters do not give.
      if locale.language.languageCode == .japanese { return FirstLetter.other }
      if let letter = last(of: hanLetters, notAfter: head) { return letter.title }
    }
    if let letter = last(of: letters, notAfter: head),
      begins(head, with: letter.start) || Alphabet.areSyllables(plain, letter.start)
    {
      return letter.title
    }
    // The character is under none of the language's letters, so it gets a heading of its own.
    return first.properties.isCased && !begins(head, with: plain)
      ? FirstLetter.capital(first) : plain
  }

  // A binary search for the last letter that does not sort after `head`. With a space added, `head`
  // sorts after its own letter whatever its case and accents.
  private func last(of letters: [Letter], notAfter head: String) -> Letter? {
    var low = 0
    var high: Int = letters.count
    while low < high {
      let middle: Int = (low + high) / 2
      if precedes(letters[middle].start, head + " ") { low = middle + 1 } else { high = middle }
    }
    return low == 0 ? nil : letters[low - 1]
  }

  /// Whether a text sorts among the words that begin with a letter. Nothing sorts after U+FFFF.
  private func begins(_ head: String, with letter: String) -> Bool {
    precedes(letter, head + " ") && precedes(head, letter + Alphabet.text(0xFFFF))
  }

  private func precedes(_ left: String, _ right: String) -> Bool {
    Alphabet.sortable(left).compare(Alphabet.sortable(right), locale: locale) == .orderedAscending
  }

  /// In kana and in Ethiopic, one letter of the phone book stands for a row of syllables.
  private static func areSyllables(_ one: String, _ other: String) -> Bool {
    ["ぁ"..."ゖ", "\u{1200}"..."\u{135A}"].contains { $0.contains(one) && $0.contains(other) }
  }

  private static let latin: [String] = (0x41...0x5A).map(text)

  /// Every heading that a Chinese collation may have: Latin letters, Zhuyin letters and numbers of
  /// strokes.
  ///
  /// These collations define a marker for each heading: U+FDD0, followed by the letter or by U+2800
  /// plus the number of strokes. It sorts just before the characters under that heading.
  private static let hanMarks: [Letter] =
    (latin + (0x3105...0x3129).map(text)).map { Letter(title: $0, start: text(0xFDD0) + $0) }
    + (1...48).map { Letter(title: "\($0)劃", start: text(0xFDD0) + text(0x2800 + $0)) }

  private static func text(_ scalar: Int) -> String {
    Unicode.Scalar(scalar).map(String.init) ?? ""
  }
}
