/// What a user has typed into a search field, as folded words.
struct SearchTerm: Sendable {
  let text: String
  /// The distinct words, in their order. Empty for a term past the limit.
  let wordsAsTyped: [[UInt8]]
  /// The same words with the longest first, since that is likely to be the rarest.
  let words: [[UInt8]]
  private let isPastLimit: Bool

  init(_ text: String) {
    self.text = text
    isPastLimit = text.utf8.count > Limits.searchTerm
    var bytes: [UInt8] = []
    if !isPastLimit { text.appendFolded(to: &bytes) }
    var seen: Set<[UInt8]> = []
    wordsAsTyped = bytes.split(whereSeparator: \.isBlank).map(Array.init).filter {
      seen.insert($0).inserted
    }
    words = wordsAsTyped.sorted { $0.count > $1.count }
  }

  init(word: [UInt8]) {
    text = String(decoding: word, as: UTF8.self)
    wordsAsTyped = [word]
    words = [word]
    isPastLimit = false
  }

  func checkLimit() throws {
    guard isPastLimit else { return }
    throw RosterError(
      .limitExceeded, "The search term is past the limit of \(Limits.searchTerm) bytes.")
  }

  /// Whether every row that this term finds was also found by `earlier`, as when the user has typed
  /// one more letter.
  func narrows(_ earlier: SearchTerm) -> Bool {
    earlier.words.allSatisfy { old in words.contains { $0.firstRange(of: old) != nil } }
  }
}
