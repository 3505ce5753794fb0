import Foundation
import TestSupport
import Testing

@testable import RosterStore

struct FoldingTests {
  @Test(arguments: [
    ("tin-whistle", "Tin\u{2010}whistle"), ("1914-18", "1914–18"), ("-5", "−5"), ("a-b", "a—b"),
    ("\"it's\"", "„it’s“"), ("\"oui\"", "«oui»"), ("hawai'i", "Hawaiʻi"), ("5'11\"", "5′11″"),
    ("it's", "it´s"), ("wait...", "wait…"), ("1/2", "½"), ("2x4", "2×4"), ("a b", "a\u{202F}b"),
    ("2026", "٢٠٢٦"), ("2026", "۲۰۲۶"), ("2026", "२०२६"), ("2026", "２０２６"), ("office", "oﬃce"),
    ("hyphen", "hy\u{AD}phen"), ("かめら", "カメラ"), ("がっこう", "ｶﾞｯｺｳ"), ("ぱん", "ハ\u{309A}ン"),
    ("کتاب", "كتاب"), ("علی", "علي"), ("میخواهم", "می\u{200C}خواهم"), ("محمد", "مُحَمَّد"),
    ("احمد", "أحمد"), ("مدرسه", "مدرسة"), ("שלום", "שָׁלוֹם"), ("צה\"ל", "צה״ל"), ("जमीन", "ज़मीन"),
    ("елка", "Ёлка"), ("й", "И\u{306}"), ("istanbul", "İSTANBUL"), ("lodz", "Łódź"),
    ("viet", "Vie\u{323}\u{302}t"), ("οδοσ", "Οδός"), ("ตุ่น", "ต\u{E48}\u{E38}น"),
  ])
  func whatAKeyboardTypesIsWhatATypographerSet(typed: String, set: String) {
    #expect(Array(typed.folded.utf8) == Array(set.folded.utf8))
  }

  @Test(arguments: [("и", "й"), ("か", "が"), ("は", "ぱ"), ("ไม่", "ไม้"), ("कि", "की"), ("가", "까")])
  func marksThatSpellAnotherWordStay(one: String, other: String) {
    #expect(!SearchTerm(other).narrows(SearchTerm(one)))
  }

  @Test(arguments: [
    ["ㄱ", "가", "강", "강ㄴ", "강나", "강남", "강남ㅇ", "강남여", "강남역"],
    ["ㅅ", "사", "삭", "사고", "사과"], ["ㄷ", "다", "달", "닭", "달갸", "달걀"],
    ["ㅇ", "으", "의", "읫", "의사"], ["ㅇ", "어", "업", "없", "없ㅇ", "없어"], ["ㅂ", "바", "밖", "바꾸"],
  ])
  func eachKeystrokeOfAKoreanWordNarrowsTheLast(steps: [String]) {
    for (earlier, later) in zip(steps, steps.dropFirst()) {
      #expect(later.folded.utf8.starts(with: earlier.folded.utf8), "\(earlier) \(later)")
    }
  }

  @Test func everySpellingOfACharacterFoldsAlike() {
    for scalar in (0x80...0x2FA1D).compactMap(Unicode.Scalar.init) {
      guard
        scalar.properties.changesWhenNFKCCaseFolded || (0xAC00...0xAFFF).contains(scalar.value)
          || scalar.value < 0x3100, scalar.properties.age?.major ?? 99 <= 14
      else { continue }
      let text = String(scalar)
      let folded = Array(text.folded.utf8)
      for other in [text.decomposedStringWithCanonicalMapping, text.lowercased(), text.folded] {
        #expect(Array(other.folded.utf8) == folded, "U+\(String(scalar.value, radix: 16))")
      }
    }
  }

  @Test func aLongTextFoldsAsItsPiecesDo() {
    var random = SeededRandom(seed: 1)
    let pieces = ["A", "plain text ", "’", "Й", "и", "ガ", "木", "\u{AD}", "😀", "강", "\0"]
    for _ in 0..<500 {
      let text = (0..<random.below(20)).map { _ in random.pick(pieces) }
      #expect(Array(text.joined().folded.utf8) == text.flatMap(\.folded.utf8))
    }
  }
}
