/// What a user has typed into a search field, as folded words.
struct SearchTerm: Sendable {
  /// The distinct words, longest first, since the longest is likely to be the rarest. Empty for a
  /// term past the limit.
  let words: [[UInt8]]
  private let isPastLimit: Bool

  init(_ text: String) {
    isPastLimit = text.utf8.count > Limits.searchTerm
    var bytes: [UInt8] = []
    if !isPastLimit { text.appendFolded(to: &bytes) }
    // Folding leaves no other white space.
    let words: [ArraySlice<UInt8>] = bytes.split { $0 == 0x20 || (0x09...0x0D).contains($0) }
    self.words = Set(words.map(Array.init)).sorted { $0.count > $1.count }
  }

  init(word: [UInt8]) {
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
