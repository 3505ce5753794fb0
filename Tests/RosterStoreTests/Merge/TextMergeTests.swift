import Foundation
import TestSupport
import Testing

@testable import RosterStore

struct TextMergeTests {
  private func merged(_ base: String?, _ earlier: String, _ later: String)
    -> (text: String, keptBothVersions: Bool)
  { TextMerge.merge(base: base, earlier: earlier, later: later, with: Differ()) }

  @Test(arguments: [
    ["one\ntwo", "one\ntwo\nthree\nfour", "One\ntwo", "One\ntwo\nthree\nfour"],
    ["milk", "milk\neggs", "milk\nbread", "milk\neggs\nbread"],
    ["milk\n", "milk\neggs", "milk\nbread", "milk\neggs\nbread"],
    ["milk", "milk\r\neggs", "milk\r\nbread", "milk\r\neggs\r\nbread"],
    ["milk", "milk\neggs\ntea", "milk\ntea\njam", "milk\neggs\ntea\njam"],
    ["milk", "milk x\neggs", "milk y\nbread", "milk x y\neggs\nbread"],
    ["a", "a\n\nfirst", "a\n\nsecond", "a\n\nfirst\n\nsecond"],
    ["a\n\nz", "a\nb\nz", "a\nc\nz", "a\nb\nc\nz"],
    ["", "first\n", "second\n", "first\nsecond\n"],
    ["メモ\n今日は晴れです", "メモ\n今日は雨です", "メモ\n明日は晴れです", "メモ\n明日は雨です"],
    ["a b c d\n", "a c d\n", "a d\n", "a d\n"],
    ["a b\n", "b\n", "a x b\n", "x b\n"],
    ["hello\n", "oh hello\n", "Hi\n", "oh Hi\n"],
    ["a b\n", "  a b\n", "a c\n", "  a c\n"],
    ["a\nb\nc\nd\ne\n", "b\nc\na\nd\ne\n", "b\nc\nd\ne\na\n", "b\nc\nd\ne\na\n"],
    ["e\u{301} 👩‍👩‍👧 x\n", "e\u{301} 👩‍👩‍👧 y\n", "É 👩‍👩‍👧 x\n", "É 👩‍👩‍👧 y\n"],
  ]) func editsOfDifferentWordsBothStand(texts: [String]) {
    #expect(merged(texts[0], texts[1], texts[2]) == (texts[3], false))
  }

  @Test(arguments: [
    ["x\nPay 100\ny", "x\nPay 150\ny", "x\nPay 200\ny", "x\nPay 150\nPay 200\ny"],
    ["Pay 1,000\n", "Pay 2,000\n", "Pay 1,500\n", "Pay 2,000\nPay 1,500\n"],
    ["a\ndo call\nz", "a\nz", "a\ndo NOT call\nz", "a\ndo NOT call\nz"],
    ["a\ncall\nz", "a\nz", "a\nNOT call\nz", "a\nNOT call\nz"],
    ["a\ncall\nz", "a\ncall NOT\nz", "a\nz", "a\ncall NOT\nz"],
    ["a 1\nb 1\nc 1", "A 1\nb 2\nC 1", "a 3\nb 3\nc 3", "A 3\nb 2\nb 3\nC 3"],
  ]) func editsOfTheSameWordsKeepBothVersionsOfThatLine(texts: [String]) {
    #expect(merged(texts[0], texts[1], texts[2]) == (texts[3], true))
  }

  @Test func withNoBaseEveryLineStays() {
    #expect(merged(nil, "a\nb\nc", "a\nx\nc\nd") == ("a\nb\nx\nc\nd", true))
    #expect(merged(nil, "a\nb", "a\nb\nc") == ("a\nb\nc", false))
  }

  @Test func proseHasALineBreakOrManyWords() {
    let prose = ["a\nb", String(repeating: "a ", count: 100), String(repeating: "雨", count: 200)]
    let plain = ["Plan A", String(repeating: "a", count: 900), String(repeating: "雨", count: 199)]
    #expect(prose.allSatisfy(TextMerge.isProse) && !plain.contains(where: TextMerge.isProse))
  }

  @Test func thousandsOfChangedLinesStillMergeWithATypo() {
    let lines = (0..<4000).map { "line \($0) is \($0.isMultiple(of: 2) ? "old" : "fine")" }
    let base = lines.joined(separator: "\n")
    let replaced = base.replacing("old", with: "new")
    let result = merged(base, replaced, base.replacing("line 2000 ", with: "Line 2000 "))
    #expect(result == (replaced.replacing("line 2000 ", with: "Line 2000 "), false))
  }

  @Test func editsFarApartInOneLongLineBothStand() {
    let base = (0..<2000).map { "w\($0)" }.joined(separator: " ")
    let (first, second) = (
      base.replacing(" w7 ", with: " "), base.replacing(" w900 ", with: " x y ")
    )
    let both = first.replacing(" w900 ", with: " x y ")
    #expect(
      merged(base, first, second) == (both, false) && merged(base, second, first) == (both, false))
    #expect(merged(base, first, both) == (both, false))
  }

  @Test func pastTheBoundBothVersionsStay() {
    var random = SeededRandom(seed: 1)
    let texts = (0..<3).map { _ in
      (0..<6000).map { _ in random.pick(["a", "b", "c"]) }.joined(separator: " ") + "\n"
    }
    let result = merged("top\n" + texts[0], "top\n" + texts[1], "top\n" + texts[2])
    #expect(result == ("top\n" + texts[1] + texts[2], true))
  }

  @Test func theDifferencesRebuildTheNewArrayAndAreTheFewest() {
    var random = SeededRandom(seed: 2)
    for _ in 0..<500 {
      let old = (0..<random.below(12)).map { _ in random.below(4) }
      let new = (0..<random.below(12)).map { _ in random.below(4) }
      let hunks = Differ().hunks(from: old, to: new)
      var rebuilt = old
      for hunk in hunks.reversed() { rebuilt.replaceSubrange(hunk.old, with: new[hunk.new]) }
      #expect(rebuilt == new)
      #expect(
        hunks.reduce(0) { $0 + $1.old.count + $1.new.count } == new.difference(from: old).count)
    }
  }

  @Test func eachTypedWordStandsOnceAndEachRemovedOneIsGone() {
    var random = SeededRandom(seed: 3)
    var marks = 0
    func edited(_ text: [String], times: Int) -> [String] {
      var text = text
      for _ in 0..<times {
        let place = random.below(text.count + 1)
        marks += 1
        switch random.below(6) {
        case 0: text.insert("\n", at: place)
        case 1: text.removeSubrange(place..<min(place + 1 + random.below(3), text.count))
        default: text.insert("w\(marks)", at: place)
        }
      }
      return text
    }
    for _ in 0..<1500 {
      let base = edited([], times: random.below(20))
      let sides = [
        edited(base, times: 1 + random.below(4)), edited(base, times: 1 + random.below(4)),
      ]
      let texts = ([base] + sides).map {
        $0.joined(separator: " ").replacing(#/ ?\n ?/#, with: "\n")
      }
      let result = merged(texts[0], texts[1], texts[2])
      let found = result.text.split(whereSeparator: \.isWhitespace).map(String.init)
      let written = Set(sides.joined()).subtracting(["\n"])
      let kept = written.filter { word in
        !base.contains(word) || sides.allSatisfy { $0.contains(word) }
      }
      if result.keptBothVersions {
        #expect(kept.isSubset(of: found) && written.isSuperset(of: found), "\(texts)")
      } else {
        #expect(found.sorted() == kept.sorted(), "\(texts)")
      }
    }
  }

  #if os(Linux)
    private struct TypedTogether: Decodable {
      let kind: String
      let base: String
      let a: String
      let b: String
      let expected: String
    }

    @Test(
      .enabled(if: sharedData("merges") != nil, "../shared/data/merges is absent"),
      .enabled(if: hasShell, "Unpacking it takes a shell"))
    func twoRealTypistsLoseNoWord() throws {
      let scratch = try Scratch()
      let file = try #require(sharedData("merges/friendsforever.json.gz"))
      try shell(scratch["none"], ".system sh -c 'gzip -dc \(file.path) >\(scratch["json"].path)'")
      let cases = try JSONDecoder().decode(
        [TypedTogether].self, from: Data(contentsOf: scratch["json"]))
      func words(_ text: String) -> Set<Substring> {
        Set(text.split(whereSeparator: \.isWhitespace))
      }
      var exact: [String: Int] = [:]
      for typed in cases {
        let results = [merged(typed.base, typed.a, typed.b), merged(typed.base, typed.b, typed.a)]
        if results.allSatisfy({ $0.text == typed.expected }) { exact[typed.kind, default: 0] += 1 }
        let written = words(typed.a).union(words(typed.b))
        for result in results {
          #expect(words(typed.expected).intersection(written).subtracting(words(result.text)) == [])
          #expect(words(result.text).subtracting(written) == [])
        }
      }
      #expect(cases.count == 200 && exact["real"] == 100)
    }
  #endif
}
