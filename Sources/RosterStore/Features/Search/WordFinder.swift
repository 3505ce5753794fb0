/// One place where a word of a search term stands in a folded text.
struct WordMatch {
  /// How much of the text's word it is. The best comes first.
  enum Fit: Int, CaseIterable {
    case whole, start, middle
  }

  /// Offsets in the folded text.
  let range: Range<Int>
  let fit: Fit
}

/// Finds a term's words in a folded text, just where a search would.
///
/// A word that was typed with no apostrophe also matches across one, as `dont` does in "don't".
/// The finder is valid only as long as the text's bytes are.
struct WordFinder {
  let text: FoldedBytes
  /// The text without its apostrophes. Empty if it has none.
  private var bare: [UInt8] = []
  /// For each apostrophe, the offset in `bare` of the byte that follows it.
  private var gaps: [Int] = []

  init(_ text: FoldedBytes) {
    self.text = text
    var copied = 0
    while let found: Int = text.offset(of: .apostrophe, from: copied) {
      if copied == 0 { bare.reserveCapacity(text.count) }
      bare += FoldedBytes(rebasing: text[copied..<found])
      gaps.append(bare.count)
      copied = found + 1
    }
    if copied > 0 { bare += FoldedBytes(rebasing: text[copied...]) }
  }

  /// Whether a search for the word finds this text.
  static func finds(_ word: [UInt8], in text: String) -> Bool {
    text.withFoldedBytes { !WordFinder($0).matches(of: word).isEmpty }
  }

  /// The word's matches, in order. They do not overlap.
  /// - Complexity: O(n) in the text.
  func matches(of word: [UInt8]) -> [WordMatch] {
    guard !gaps.isEmpty, !word.contains(.apostrophe) else {
      return matches(of: word, in: text, skipping: [])
    }
    return bare.withUnsafeBufferPointer { matches(of: word, in: $0, skipping: gaps) }
  }

  private func matches(of word: [UInt8], in searched: FoldedBytes, skipping gaps: [Int])
    -> [WordMatch]
  {
    var gapsPassed = 0
    func offsetInText(_ offset: Int) -> Int {
      while gapsPassed < gaps.count, gaps[gapsPassed] <= offset { gapsPassed += 1 }
      return offset + gapsPassed
    }
    var matches: [WordMatch] = []
    var next = 0
    while let found: Int = searched.offset(of: word, from: next) {
      next = found + word.count
      let first: Int = offsetInText(found)
      let last: Int = offsetInText(next - 1)
      let fit: WordMatch.Fit =
        text.isInWord(at: first - 1) ? .middle : text.isInWord(at: last + 1) ? .start : .whole
      matches.append(WordMatch(range: first..<last + 1, fit: fit))
    }
    return matches
  }
}

extension String {
  func withFoldedBytes<T>(_ body: (FoldedBytes) -> T) -> T {
    var bytes: [UInt8] = []
    appendFolded(to: &bytes)
    return bytes.withUnsafeBufferPointer(body)
  }
}
