/// Merges, by word, some lines that both sides have changed.
///
/// It goes from one line break that both sides have kept to the next. If both have changed the same
/// words in such a stretch, the result has both sides' versions of its lines. It never goes by
/// character: "100", made "150" and "200", must not become "250".
struct WordMerge {
  private(set) var output: [UInt8] = []
  private(set) var keptBothVersions: Bool = false

  private let differ: Differ
  private let base: [TextPiece]
  private let earlier: [TextPiece]
  private let later: [TextPiece]
  /// The next word of the base and of each side, and the length of the output.
  private var place: WordPlace = .init()
  /// Where the present stretch began.
  private var stretchStart: WordPlace = .init()
  private var stretchClashes: Bool = false
  /// Whether the output ends in a word that a space must follow.
  private var needsSpace: Bool = false

  private struct WordPlace {
    var base: Int = 0
    var earlier: Int = 0
    var later: Int = 0
    var output: Int = 0
  }

  /// Merges at once. The arguments are lines, each with its line break.
  init(
    base: ArraySlice<TextPiece>, earlier: ArraySlice<TextPiece>, later: ArraySlice<TextPiece>,
    with differ: Differ
  ) {
    self.differ = differ
    self.base = TextPiece.words(in: base)
    self.earlier = TextPiece.words(in: earlier)
    self.later = TextPiece.words(in: later)
    let regions: [ChangedRegion] = ChangedRegion.all(
      earlier: hunks(to: self.earlier), later: hunks(to: self.later))
    for region in regions {
      keepWords(upTo: region.base.lowerBound)
      merge(region)
    }
    keepWords(upTo: self.base.count)
    endStretch()
  }

  /// One side's differences, cut at the line breaks that it has kept. So where it has both changed
  /// the end of a line and added lines after it, the other side's words stay in their line.
  private func hunks(to side: [TextPiece]) -> [Hunk] {
    differ.hunks(fromText: base, to: side).flatMap { hunk -> [Hunk] in
      let startsLine: Bool = hunk.old.lowerBound == 0 || base[hunk.old.lowerBound - 1].isLineBreak
      let endsLine: Bool = hunk.old.upperBound < base.count && base[hunk.old.upperBound].isLineBreak
      let ownBreak: Int = endsLine && !startsLine ? 1 : 0
      var old: ArraySlice<TextPiece> = base[hunk.old.lowerBound..<hunk.old.upperBound + ownBreak]
      var new: ArraySlice<TextPiece> = side[hunk.new.lowerBound..<hunk.new.upperBound + ownBreak]
      var parts: [Hunk] = []
      while let oldBreak = old.firstIndex(where: \.isLineBreak),
        let newBreak = new.firstIndex(where: \.isLineBreak)
      {
        parts.append(Hunk(old: old.startIndex..<oldBreak, new: new.startIndex..<newBreak))
        old = old[(oldBreak + 1)...]
        new = new[(newBreak + 1)...]
      }
      parts.append(Hunk(old: old.indices, new: new.indices))
      return parts.filter { !$0.old.isEmpty || !$0.new.isEmpty }
    }
  }

  /// Copies the words that all three have. Each takes the spaces of the side that changed them.
  private mutating func keepWords(upTo end: Int) {
    while place.base < end {
      let isAsInBase: Bool = compareBytes(later[place.later].spaces, base[place.base].spaces) == 0
      let word: TextPiece = isAsInBase ? earlier[place.earlier] : later[place.later]
      append(word)
      place.base += 1
      place.earlier += 1
      place.later += 1
      if word.isLineBreak { endStretch() }
    }
  }

  private mutating func merge(_ region: ChangedRegion) {
    let first: ArraySlice<TextPiece> = region.earlier.map { earlier[$0] } ?? []
    let second: ArraySlice<TextPiece> = region.later.map { later[$0] } ?? []
    let onlyRemoves: Bool = (region.earlierHunks + region.laterHunks).allSatisfy(\.new.isEmpty)
    if onlyRemoves {
      // The other side may have just put words at the start of a line that goes here.
      let startsLine: Bool = base[region.base.lowerBound].startsLine
      let removesLine: Bool = startsLine && base[region.base].contains(where: \.isLineBreak)
      if removesLine, !isAtLineStart { stretchClashes = true }
    } else if region.earlier == nil || region.later == nil || first == second {
      append(second.isEmpty ? first : second)
    } else if region.base.isEmpty {
      insert(first, second)
    } else {
      stretchClashes = true
    }
    place.base = region.base.upperBound
    place.earlier += region.earlier?.count ?? region.base.count
    place.later += region.later?.count ?? region.base.count
    // Whole lines that one side has added or removed are a stretch of their own.
    let ends: [Bool] = [earlier[..<place.earlier], later[..<place.later]].map {
      $0.last?.isLineBreak ?? true
    }
    if ends == [true, true], isAtLineStart, !stretchClashes { endStretch() }
  }

  /// Both sides have put words in at one place, and neither has changed any.
  private mutating func insert(_ first: ArraySlice<TextPiece>, _ second: ArraySlice<TextPiece>) {
    if first.starts(with: second) { return append(first) }
    if second.starts(with: first) { return append(second) }
    let isBlankLine: Bool = isAtLineStart && place.base < base.count && base[place.base].isLineBreak
    // Whole lines go before words that begin the next line.
    let secondLeads: Bool = second.last?.isLineBreak == true && first.last?.isLineBreak == false
    append(secondLeads ? second : first)
    // Two people who write on one blank line get a line each.
    if isBlankLine, !isAtLineStart { append(base[place.base]) }
    append(secondLeads ? first : second)
  }

  private mutating func endStretch() {
    if stretchClashes || !isAtLineStart {
      keptBothVersions = true
      output.removeSubrange(stretchStart.output...)
      let first: ArraySlice<TextPiece> = lines(of: earlier[stretchStart.earlier..<place.earlier])
      let second: ArraySlice<TextPiece> = lines(of: later[stretchStart.later..<place.later])
      for line in differ.union(ofLines: first, second) { output += line.bytes }
    }
    stretchClashes = false
    needsSpace = false
    place.output = output.count
    stretchStart = place
  }

  /// The lines that these words make up, as their side has them.
  private func lines(of words: ArraySlice<TextPiece>) -> ArraySlice<TextPiece> {
    guard let start = words.first?.spaces.baseAddress, let last = words.last?.bytes,
      let lastStart = last.baseAddress
    else { return [] }
    let count: Int = lastStart - start + last.count
    return TextPiece.lines(in: UnsafeRawBufferPointer(start: start, count: count))[...]
  }

  private var isAtLineStart: Bool { output.last ?? .lineFeed == .lineFeed }

  private mutating func append(_ words: ArraySlice<TextPiece>) {
    for word in words { append(word) }
  }

  /// A word may have other neighbours here than on its side, so its spaces are checked: it must
  /// neither run into the word before, nor indent a line that it did not.
  private mutating func append(_ word: TextPiece) {
    if word.indent > 0, word.startsLine || word.isLineBreak || !isAtLineStart {
      output += word.spaces
    } else if needsSpace, word.needsSpaces {
      output.append(0x20)
    }
    output += word.bytes
    needsSpace = word.needsSpaces
  }
}
