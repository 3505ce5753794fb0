import RosterList

/// All matches of a term's words in one text. They are found in the folded text, and mapped back.
struct TextMatches {
  private typealias Found = (word: Int, match: WordMatch)

  private let text: String
  private let wordCount: Int
  private let foldedSize: Int
  /// In the order of their starts.
  private var found: [Found] = []
  /// The characters whose size folding has changed, in order. Between them, the two texts go byte
  /// for byte.
  private var resized: [(original: Range<Int>, folded: Range<Int>)] = []

  /// The text must be in native UTF-8, so that an offset in it is quick to find.
  init(of term: SearchTerm, in text: String) {
    self.text = text
    wordCount = term.words.count
    var bytes: [UInt8] = []
    var resized: [(original: Range<Int>, folded: Range<Int>)] = []
    if wordCount > 0 {
      bytes.reserveCapacity(text.utf8.count)
      text.appendFolded(to: &bytes) { if $0.count != $1.count { resized.append(($0, $1)) } }
    }
    self.resized = resized
    foldedSize = bytes.count
    bytes.withUnsafeBufferPointer { folded in
      let finder = WordFinder(folded)
      for (index, word) in term.words.enumerated() {
        for match in finder.matches(of: word) { found.append((index, match)) }
      }
    }
    if wordCount > 1 { found.sort { $0.match.range.lowerBound < $1.match.range.lowerBound } }
  }

  /// Whole characters of the text, in order. Matches that overlap are joined.
  var ranges: [Range<String.Index>] {
    var ranges: [Range<String.Index>] = []
    for (_, match) in found {
      let (first, last): (String.Index, String.Index) = ends(of: match.range)
      guard let previous = ranges.last, first < previous.upperBound else {
        ranges.append(characters(from: first, through: last))
        continue
      }
      if last >= previous.upperBound {
        ranges[ranges.count - 1] = previous.lowerBound..<text.index(after: last)
      }
    }
    return ranges
  }

  /// The run of matches, at most about `length` characters long, that has the most of the term's
  /// words. Of several it is the one whose words fit best, then the shortest, and then the first.
  func best(within length: Int) -> Range<String.Index>? {
    guard !found.isEmpty else { return nil }
    let bytesPerCharacter = Double(foldedSize) / Double(text.utf16.count)
    let widest = Double(length) * bytesPerCharacter
    var run = RunScore(wordCount: wordCount)
    var best: (score: Int, range: Range<Int>) = (0, 0..<0)
    var first = 0
    for (last, next) in found.enumerated() {
      run.add(next.match.fit, of: next.word, count: 1)
      // Drop matches from the run's start while they are too far back, or add nothing to it.
      while first < last {
        let (word, match): Found = found[first]
        let isTooFar: Bool = Double(next.match.range.upperBound - match.range.lowerBound) > widest
        guard isTooFar || run.hasAnother(of: word, asGoodAs: match.fit) else { break }
        run.add(match.fit, of: word, count: -1)
        first += 1
      }
      let range: Range<Int> = found[first].match.range.lowerBound..<next.match.range.upperBound
      if run.score > best.score || (run.score == best.score && range.count < best.range.count) {
        best = (run.score, range)
      }
    }
    let (start, end): (String.Index, String.Index) = ends(of: best.range)
    return characters(from: start, through: end)
  }

  /// A position inside the first of the original's characters that a folded range came from, and
  /// one inside the last.
  private func ends(of folded: Range<Int>) -> (String.Index, String.Index) {
    let first: Int = origin(of: folded.lowerBound).lowerBound
    let last: Int = origin(of: folded.upperBound - 1).upperBound - 1
    return (
      text.utf8.index(text.startIndex, offsetBy: first),
      text.utf8.index(text.startIndex, offsetBy: last)
    )
  }

  /// `index(after:)` takes a position inside a character for that character's start.
  private func characters(from first: String.Index, through last: String.Index)
    -> Range<String.Index>
  { text.index(before: text.index(after: first))..<text.index(after: last) }

  /// The bytes of the original that a folded byte came from.
  private func origin(of offset: Int) -> Range<Int> {
    let next: Int = resized.indices.firstWhereSorted { resized[$0].folded.lowerBound > offset }
    guard next > 0 else { return offset..<offset + 1 }
    let (original, folded): (Range<Int>, Range<Int>) = resized[next - 1]
    guard offset >= folded.upperBound else { return original }
    let start: Int = original.upperBound + offset - folded.upperBound
    return start..<start + 1
  }
}

/// How good a run of matches is. Each word counts once, by its best match, and one more word
/// outweighs any number of better fits.
private struct RunScore {
  private static let fitCount: Int = WordMatch.Fit.allCases.count

  private(set) var score: Int = 0
  /// How many matches the run has of each word with each fit.
  private var counts: [Int]

  init(wordCount: Int) { counts = [Int](repeating: 0, count: wordCount * RunScore.fitCount) }

  mutating func add(_ fit: WordMatch.Fit, of word: Int, count: Int) {
    score -= worth(of: word)
    counts[word * RunScore.fitCount + fit.rawValue] += count
    score += worth(of: word)
  }

  func hasAnother(of word: Int, asGoodAs fit: WordMatch.Fit) -> Bool {
    (0...fit.rawValue).reduce(0) { $0 + counts[word * RunScore.fitCount + $1] } > 1
  }

  private func worth(of word: Int) -> Int {
    let bestFit: Int? = (0..<RunScore.fitCount).first { counts[word * RunScore.fitCount + $0] > 0 }
    return bestFit.map { counts.count - $0 } ?? 0
  }
}
