import RosterList

extension SearchExcerpt {
  /// Finds what a search for `term` matches in a text.
  ///
  /// ```swift
  /// let excerpt = SearchExcerpt(of: "A week in Łódź", matching: "lodz")
  /// let marked = excerpt.matches.map { excerpt.text[$0] }  // ["Łódź"]
  /// ```
  ///
  /// With a `length`, it keeps about that many characters around the best match, cut between words.
  /// If nothing matches, those are the first characters. Nil keeps the whole text.
  ///
  /// - Complexity: O(n) in the length of the text.
  public init(of text: String, matching term: String, length: Int? = nil) {
    var whole: String = text
    whole.makeContiguousUTF8()
    let term = SearchTerm(term)
    guard let length = length.map({ max($0, 1) }) else {
      self.init(whole, matches: TextMatches(of: term, in: whole).ranges)
      return
    }
    let best: Range<String.Index>? = TextMatches(of: term, in: whole).best(within: length)
    let kept: Range<String.Index> = whole.words(
      around: best ?? whole.startIndex..<whole.startIndex, length: length)
    let part = String(whole[kept])
    self.init(
      part, matches: TextMatches(of: term, in: part).ranges,
      cuts: Cuts(start: kept.lowerBound > whole.startIndex, end: kept.upperBound < whole.endIndex))
  }
}

extension String {
  /// How many characters an excerpt may grow by, to take in the whole of a word that it must show.
  private static let longestWord: Int = 24

  /// About `length` characters that include `core`, with no word cut at either end. Text with no
  /// spaces is cut between characters.
  fileprivate func words(around core: Range<Index>, length: Int) -> Range<Index> {
    func moving(_ from: Index, by distance: Int) -> Index {
      let limit: Index = distance < 0 ? startIndex : endIndex
      return index(from, offsetBy: distance, limitedBy: limit) ?? limit
    }
    // A label cuts off the end of a long line, so most of the room goes after the match. At the
    // text's end, what is left over goes before it.
    let room: Int = Swift.max(length - self[core].count, 0)
    let lead: Int = self[moving(core.lowerBound, by: -(room / 3))..<core.lowerBound].count
    var end: Index = moving(core.upperBound, by: room - lead)
    var start: Index = moving(core.lowerBound, by: self[core.upperBound..<end].count - room)

    if start > startIndex, !self[index(before: start)].isWhitespace {
      let before: Substring = self[moving(start, by: -Self.longestWord)..<start]
      start =
        self[start..<core.lowerBound].firstIndex(where: \.isWhitespace)
        ?? before.lastIndex(where: \.isWhitespace)
        ?? (before.startIndex == startIndex ? startIndex : start)
    }
    if end < endIndex, !self[end].isWhitespace {
      let after: Substring = self[end..<moving(end, by: Self.longestWord)]
      end =
        self[core.upperBound..<end].lastIndex(where: \.isWhitespace)
        ?? after.firstIndex(where: \.isWhitespace) ?? (after.endIndex == endIndex ? endIndex : end)
    }
    // Drop the white space at each cut.
    while start > startIndex, start < core.lowerBound, self[start].isWhitespace {
      formIndex(after: &start)
    }
    while end < endIndex, end > core.upperBound, self[index(before: end)].isWhitespace {
      formIndex(before: &end)
    }
    return start..<end
  }
}
