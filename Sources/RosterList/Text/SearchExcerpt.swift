/// The part of a text that shows why a search found it.
///
/// Make one with `init(of:matching:length:)`. Each adapter module can show it with its matches in
/// bold.
public struct SearchExcerpt: Equatable, Sendable {
  /// At which of its ends an excerpt leaves some of the text out.
  package struct Cuts: Equatable, Sendable {
    let start: Bool
    let end: Bool

    package init(start: Bool, end: Bool) {
      self.start = start
      self.end = end
    }
  }

  /// The text, or a part of it, just as it was written.
  public let text: String
  /// The matches in `text`, in order. They never overlap, and never split a character.
  public let matches: [Range<String.Index>]
  /// Nil if it was made with no `length`.
  private let cuts: Cuts?

  package init(_ text: String, matches: [Range<String.Index>], cuts: Cuts? = nil) {
    self.text = text
    self.matches = matches
    self.cuts = cuts
  }

  /// What a label shows, piece by piece. An excerpt that was made with a `length` is put on one
  /// line, and has an ellipsis at each cut.
  package var pieces: [(text: String, isMatch: Bool)] {
    func plain(_ range: Range<String.Index>) -> String {
      guard cuts != nil else { return String(text[range]) }
      return text[range].split(omittingEmptySubsequences: false, whereSeparator: \.isNewline)
        .joined(separator: " ")
    }
    var pieces: [(text: String, isMatch: Bool)] = [(cuts?.start == true ? "…" : "", false)]
    var next: String.Index = text.startIndex
    for match in matches {
      pieces.append((plain(next..<match.lowerBound), false))
      pieces.append((String(text[match]), true))
      next = match.upperBound
    }
    pieces.append((plain(next..<text.endIndex) + (cuts?.end == true ? "…" : ""), false))
    return pieces.filter { !$0.text.isEmpty }
  }
}
