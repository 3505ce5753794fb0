/// How well one row matches a term. It follows from the row and the term alone, so no other row's
/// edit can change it.
///
/// Give it the row's texts in the order of the searched properties. Each word is judged in the
/// first text that has it.
struct Relevance {
  /// What counts against a row, summed over the words. An earlier one outweighs all later ones.
  private struct Faults {
    /// How far down the searched properties a word stands.
    var property: Int = 0
    /// See `WordMatch.Fit`.
    var fit: Int = 0
    /// For each two words that follow each other in the term: 0 if they do so in the text too, 1 if
    /// they stand side by side the other way round, and 2 otherwise.
    var distance: Int = 0
    /// The bytes of the texts in which the words were judged.
    var length: Int = 0
  }

  /// The property at which a word counts if the row lacks it, as it can with a model's own search.
  private static let nowhere: Int = 255
  /// Two matches with more bytes than this between them never stand together. It matters for
  /// scripts that have no spaces.
  private static let widestGap: Int = 24

  private let words: [[UInt8]]
  private var isJudged: [Bool]
  private var faults: Faults = .init()

  init(to term: SearchTerm) {
    words = term.wordsAsTyped
    isJudged = words.map { _ in false }
    faults.distance = 2 * words.count
  }

  /// Whether later texts can make no difference.
  var isComplete: Bool { !isJudged.contains(false) }

  /// The best row has the lowest key.
  var key: Int64 {
    let missing: Int = isJudged.count { !$0 }
    let fields: [(value: Int, bits: Int64)] = [
      (faults.property + missing * Relevance.nowhere, 16), (faults.fit, 10), (faults.distance, 10),
      (faults.length, 27),
    ]
    return fields.reduce(0) { key, field in
      key << field.bits | min(Int64(field.value), (1 << field.bits) - 1)
    }
  }

  /// Judges the words that no earlier text had. `property` is an index of the searched properties.
  mutating func add(_ text: FoldedBytes, property: Int) {
    let finder = WordFinder(text)
    var previous: [WordMatch] = []
    var hasWord = false
    for index in words.indices {
      let matches: [WordMatch] = isJudged[index] ? [] : finder.matches(of: words[index])
      defer { previous = matches }
      guard let bestFit: Int = matches.lazy.map(\.fit.rawValue).min() else { continue }
      hasWord = true
      isJudged[index] = true
      faults.property += property
      faults.fit += bestFit
      if Relevance.isAny(of: matches, justAfter: previous, in: text) {
        faults.distance -= 2
      } else if Relevance.isAny(of: previous, justAfter: matches, in: text) {
        faults.distance -= 1
      }
    }
    if hasWord { faults.length += text.count }
  }

  /// Whether one of `later` follows one of `earlier`, with no other word between them.
  private static func isAny(
    of later: [WordMatch], justAfter earlier: [WordMatch], in text: FoldedBytes
  ) -> Bool {
    var passed = 0
    for match in later {
      let start: Int = match.range.lowerBound
      while passed < earlier.count, earlier[passed].range.upperBound <= start { passed += 1 }
      guard passed > 0 else { continue }
      let gap: Range<Int> = earlier[passed - 1].range.upperBound..<start
      // The gap may begin with the rest of the earlier word, which need not be typed in full.
      if gap.count <= widestGap, !gap.drop(while: text.isInWord).contains(where: text.isInWord) {
        return true
      }
    }
    return false
  }
}
