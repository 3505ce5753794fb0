import Foundation
import TestSupport
import Testing

@testable import RosterStore

private struct Word: Model {
  var id = 0
  var text: String?
  var parts: [Int] = []
  var reversed: String? { text.map { String($0.reversed()) } }
}

@Suite struct OrderTests {
  private func sorted(_ texts: [String?], by sort: Sort<Word>) async throws -> [String?] {
    let store = try openStore(Word.self)
    try await store.add(contentsOf: texts.enumerated().map { Word(id: $0, text: $1) })
    return try await store.fetch(Word.self, sort: [sort]).map(\.text)
  }

  @Test func textSortsAsInTheFinder() async throws {
    let order: [String?] = [
      nil, "", "_x", "2", "10", "100000000000000000000000", "item 2", "Item 10", "ｉｔｅｍ １１", "Lima",
      "Łódź", "London", "resume", "Resume", "résumé", "resumes", "Straße", "Strauss", "иж", "йа",
      "天",
    ]
    var random = SeededRandom(seed: 1)
    #expect(try await sorted(order.shuffled(using: &random), by: .ascending(\.text)) == order)
    #expect(try await sorted(order, by: .descending(\.text)) == order.reversed())
  }

  @Test(arguments: [
    ["Андрій", "Ганна", "Ґудзь", "Євген", "Ірина", "Київ", "Яна"],
    ["بهار", "پروین", "سارا", "کامران", "هادی"],
    ["がっこう", "かばん", "カメラ", "きた"],
    ["กา", "เกา", "ขา", "แขก"],
    ["가", "각", "강남", "까치", "나"],
    ["Anna", " Bo", "\u{200E}Cy", "\u{A0}\tDi", "Ed"],
    ["O'Brien", "O’Casey", "O'Neill"],
    ["cote", "Cote", "coté", "côte", "côté"],
    ["a 7", "a 07", "a 007", "a ٨", "a 9", "a १०"],
    ["-", "😀", "$", "1", "a", "α", "я", "一", "\u{E000}"],
  ])
  func textFollowsUnicodesDefaultOrder(order: [String]) async throws {
    #expect(try await sorted(order.reversed(), by: .ascending(\.text)) == order)
  }

  @Test func aLocaleIgnoresLeadingBlanksToo() async throws {
    let order = ["Anna", " Bo", "\u{200E}Cy", "Ed", " Åsa"]
    let sort = Sort<Word>.ascending(\.text, locale: Locale(identifier: "sv"))
    #expect(try await sorted(order.reversed(), by: sort) == order)
  }

  @Test(.enabled(if: !CountryNames.languages.isEmpty, "Debian's iso-codes is not installed"))
  func countriesStandAsFoundationPutsThemInEachLanguage() throws {
    let english = Locale(identifier: "en_US")
    for language in CountryNames.languages {
      let names = try CountryNames.names(in: language).map { (NaturalKey.of($0), $0) }
        .sorted { $0.0.lexicographicallyPrecedes($1.0) }.map(\.1)
      let wrong = zip(names, names.dropFirst()).filter {
        $0.compare($1, options: .numeric, locale: english) == .orderedDescending
      }
      #expect(wrong.count * 100 <= max(names.count - 1, 0), "\(language): \(wrong)")
    }
  }

  @Test func theQuickWayToComposeAgreesWithFoundation() {
    for scalar in (0x80...0xD7FF).compactMap(Unicode.Scalar.init) {
      // These compose with whatever can follow a Latin letter, a kana or a Hangul syllable.
      let text = "e\(scalar)か\(scalar)가\(scalar)"
      guard text.composed.utf8.elementsEqual(text.utf8) else { continue }
      #expect(text.precomposedStringWithCanonicalMapping.utf8.elementsEqual(text.utf8))
    }
  }

  @Test(arguments: [(nil, "aäz"), ("de", "aäz"), ("sv", "azä")])
  func aLocaleHasItsOwnOrder(identifier: String?, order: String) async throws {
    let sort = Sort<Word>.ascending(\.text, locale: identifier.map(Locale.init(identifier:)))
    #expect(try await sorted(["a", "z", "ä"], by: sort).compactMap { $0 }.joined() == order)
  }

  @Test func aComputedPropertySortsAndAnUnorderedOneIsAnError() async throws {
    #expect(try await sorted(["az", nil, "ba"], by: .ascending(\.reversed)) == [nil, "ba", "az"])
    await expectError(.invalidQuery, naming: "Comparable") {
      try await sorted([], by: .ascending(\.parts))
    }
  }

  @Test func onlyEqualStringsShareAKey() {
    var random = SeededRandom(seed: 2)
    let pieces = [
      "a", "A", "0", "1", "00", " ", "\0", "\u{1}", "é", "e\u{301}", "e", "ß", "ss", "ｅ",
      "\u{FEFF}", "\u{212A}", "K", "\t", "٠", "가", "\u{1100}", "\u{1161}", "\u{323}", "\u{301}",
    ]
    var seen: [[UInt8]: String] = [:]
    var keys: [String: [UInt8]] = [:]
    for _ in 0..<20_000 {
      let text = (0..<random.below(5)).map { _ in random.pick(pieces) }.joined()
      let key = NaturalKey.of(text)
      #expect(seen.updateValue(text, forKey: key) ?? text == text)
      #expect(keys.updateValue(key, forKey: text) ?? key == key)
    }
  }

  @Test func uuidTextIsReadAsFoundationReadsIt() {
    let uuid = UUID()
    #expect(UUID(stored: .text(uuid.uuidString.lowercased())) == uuid)
    for byte in UInt8(1)..<128 {
      let text = "0123456\(Unicode.Scalar(byte))-89AB-CDEF-abcd-ef0123456789"
      #expect(
        UUID(stored: .text(text))
          == (Character(Unicode.Scalar(byte)).isHexDigit ? UUID(uuidString: text) : nil))
    }
  }
}
