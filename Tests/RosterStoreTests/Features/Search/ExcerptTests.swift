import Foundation
import RosterList
import RosterStore
import TestSupport
import Testing

extension SearchExcerpt {
  /// The text, with each match between brackets.
  fileprivate var marked: String {
    pieces.map { $0.isMatch ? "[\($0.text)]" : $0.text }.joined()
  }
}

struct ExcerptTests {
  struct Page: TextSearchable {
    var id = 0
    var title = ""
    var tags: [String] = []
    static var searchedProperties: [PartialKeyPath<Self>] { [\.title, \.tags] }
  }

  @Test(arguments: [
    ("lodz", "In [Łódź]."), ("strasse", "Die [Straße] hier"), ("stras", "[Straß]e"),
    ("se", "Stra[ße]"), ("abc", "x[ＡＢＣ]y"), ("1914-18", "War, [1914–18]"),
    ("it's", "[It’s] its"), ("its", "[It’s] [its]"), ("2026", "[٢٠٢٦] م"),
    ("میخواهم", "من [می\u{200C}خواهم]"), ("かめら", "この[カメラ]は"), ("کتاب", "ال[كِتَاب]"),
    ("강ㄴ", "[강남]역"), ("삭", "[사과] 주스"), ("и", "й [И]"), ("か", "が[カ]"),
    ("cafe", "[cafe\u{301}]s"), ("fi", "[ﬁ]ne"), ("👩", "a[👩‍👩‍👧]b"), ("🇫", "🇩🇪[🇫🇷]🇩🇪"),
    ("obrien", "Mr [O'Brien]"), ("ab bc", "x[abc]x"), ("a", "[a][A]"), ("%", "5[%] _"),
    ("tea MILK", "[Milk], [tea], and [milk]"), (" ", "anything"), ("zz", "nothing"),
  ])
  func itMarksWhatTheSearchMatches(term: String, marked: String) {
    let text = String(marked.unicodeScalars.filter { $0 != "[" && $0 != "]" })
    let excerpt = SearchExcerpt(of: text, matching: term)
    #expect(excerpt.text == text && excerpt.marked == marked)
  }

  @Test func aLongTextIsCutBetweenWordsAroundItsBestMatch() {
    let filler = String(repeating: "lorem ipsum dolor ", count: 20)
    func excerpt(_ text: String, _ term: String, _ length: Int = 30) -> String {
      SearchExcerpt(of: text, matching: term, length: length).marked
    }
    #expect(
      excerpt("concatenate \(filler)the cat sat \(filler)", "cat")
        == "…the [cat] sat lorem ipsum…")
    #expect(
      excerpt("red \(filler)wine \(filler)some red wine\nhere \(filler)", "wine red")
        == "…some [red] [wine] here lorem…")
    #expect(excerpt("\(filler)the end", "end") == "…lorem ipsum dolor the [end]")
    #expect(excerpt(filler, "absent") == "lorem ipsum dolor lorem ipsum…")
    #expect(excerpt("short text", "text") == "short [text]")
    #expect(excerpt("an internationalization plan", "nation", 0) == "…inter[nation]alization…")
    let unspaced = String(repeating: "あいうえお", count: 40)
    #expect(excerpt("\(unspaced)東京\(unspaced)", "東京", 8) == "…えお[東京]あいうえ…")
    #expect(excerpt("", "a") == "" && excerpt("a", "a", .max) == "[a]")
  }

  @Test(arguments: 0..<4) func aRowIsFoundJustIfEachWordIsMarked(seed: Int) async throws {
    var random = SeededRandom(seed: seed)
    let bits = [
      "a", "s", "S", "ß", "e", "é", "e\u{301}", "'", "’", " ", " ", "\u{0C}", "\r\n", "\u{AD}", "Ł",
      "l", "사", "과", "ㄱ", "ｶﾞ", "が", "か", "ﬁ", "f", "İ", "i", "👩‍👧", "🇩🇪", "\0", "–", "-", "٢", "2",
    ]
    func text(_ most: Int) -> String {
      (0...random.below(most)).map { _ in random.pick(bits) }.joined()
    }
    let store = try openStore(Page.self)
    let pages = (0..<60).map { Page(id: $0, title: text(30), tags: [text(6), text(6)]) }
    try await store.add(contentsOf: pages)
    for _ in 0..<40 {
      let words = (0...random.below(2)).flatMap { _ in text(3).split(whereSeparator: \.isWhitespace)
      }
      .map(String.init).filter { $0.unicodeScalars.contains { $0 != "\u{AD}" } }
      let term = words.joined(separator: " ")
      let marked = pages.filter { page in
        words.allSatisfy { word in
          ([page.title] + page.tags).contains {
            !SearchExcerpt(of: $0, matching: word).matches.isEmpty
          }
        }
      }
      let found = try await store.fetch(Page.self, where: .matching(term))
      #expect(found.map(\.id) == marked.map(\.id), "\(term.debugDescription)")
      for page in found {
        let whole = SearchExcerpt(of: page.title, matching: term)
        let cut = SearchExcerpt(of: page.title, matching: term, length: random.below(12))
        #expect(cut.matches.isEmpty == whole.matches.isEmpty)
        #expect(cut.text.isEmpty || page.title.utf8.firstRange(of: cut.text.utf8) != nil)
        for excerpt in [whole, cut] {
          let ends = excerpt.matches.flatMap { [$0.lowerBound, $0.upperBound] }
          #expect(ends == ends.sorted() && !excerpt.matches.contains(where: \.isEmpty))
          #expect(Set(ends).isSubset(of: excerpt.text.indices + [excerpt.text.endIndex]))
        }
      }
    }
  }
}
