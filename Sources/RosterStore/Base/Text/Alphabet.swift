import Foundation

/// The letters of a language's phone book. The system's collation says what is filed under each.
struct Alphabet: Sendable {
  private struct Letter {
    let title: String
    /// Sorts before all that is filed under this letter.
    let start: String
  }

  private let locale: Locale
  /// In the language's order.
  private var letters: [Letter] = []
  /// Chinese is filed by its reading or its strokes.
  private var hanLetters: [Letter] = []
  /// What counts as one letter though it is several characters, in lower case and longest first.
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
      // The words of Hungarian's Á mingle with those of A.
      let isVariant: Bool = letters.last.map { precedes(title, $0.start + " ") } ?? false
      if !isVariant { letters.append(Letter(title: title, start: title)) }
    }
    // A mark that this collation does not have sorts after every character that is not assigned.
    if ["zh", "yue"].contains(language) {
      hanLetters = Alphabet.hanMarks.filter { precedes($0.start, "\u{378}") }
    }
  }

  /// Foundation puts a letter before the same with a mark, even where the language does not, as with
  /// Persian's آ. It asks the language once both go on.
  static func sortable(_ letter: String) -> String { letter + " " }

  /// As much of a text as decides its letter.
  func head(of text: String) -> String {
    let start: Substring = FirstLetter.start(of: text)
    let lower: String = start.prefix(3).lowercased()
    return String(start.prefix(digraphs.first(where: lower.hasPrefix)?.count ?? 1))
  }

  /// Whether the letter of a text that begins with this ASCII character may depend on the next.
  func mayBeginDigraph(_ byte: UInt8) -> Bool { digraphs.contains { $0.utf8.first == byte | 0x20 } }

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
    return first.properties.isCased && !begins(head, with: plain)
      ? FirstLetter.capital(first) : plain
  }

  // The space makes case and accents count for nothing.
  private func last(of letters: [Letter], notAfter head: String) -> Letter? {
    var (low, high) = (0, letters.count)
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

  /// The Chinese collations sort U+FDD0 with a Latin letter, a Zhuyin letter or a count of strokes
  /// just before the characters that are filed under it.
  private static let hanMarks: [Letter] =
    (latin + (0x3105...0x3129).map(text)).map { Letter(title: $0, start: text(0xFDD0) + $0) }
    + (1...48).map { Letter(title: "\($0)劃", start: text(0xFDD0) + text(0x2800 + $0)) }

  private static func text(_ scalar: Int) -> String {
    Unicode.Scalar(scalar).map(String.init) ?? ""
  }
}
