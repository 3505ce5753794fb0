/// Merges two edits of a text by line. Where both sides have changed a line, `WordMerge` takes over.
struct TextMerge {
  private let differ: Differ
  private var output: [UInt8] = []
  private var keptBothVersions: Bool = false

  /// Whether a text is merged, and not treated as one value: it has a line break, or it has 200
  /// characters and more than one word.
  static func isProse(_ text: String) -> Bool {
    var text: String = text
    guard text.utf8.count >= 200 else { return text.contains(where: \.isNewline) }
    guard !text.prefix(200).contains(where: \.isNewline) else { return true }
    guard text.prefix(200).count == 200 else { return false }
    return text.withUTF8 { bytes in
      bytes.contains(0x20)
        || TextPiece.words(in: [TextPiece(bytes: UnsafeRawBufferPointer(bytes))]).count > 1
    }
  }

  /// The merged text, and whether it has both versions of some line. With no base, it has every
  /// line of either side.
  static func merge(base: String?, earlier: String, later: String, with differ: Differ)
    -> (text: String, keptBothVersions: Bool)
  {
    // The last line counts as ended, so that a line added after it does not change it.
    let lineBreak: String = earlier.hasWindowsLineBreak || later.hasWindowsLineBreak ? "\r\n" : "\n"
    func withLines(of text: String, _ body: ([TextPiece]) -> Void) {
      var ended: String = text.isEmpty || text.endsLine ? text : text + lineBreak
      ended.withUTF8 { body(TextPiece.lines(in: UnsafeRawBufferPointer($0))) }
    }
    var merge = TextMerge(differ: differ)
    merge.output.reserveCapacity(max(earlier.utf8.count, later.utf8.count) + 256)
    withLines(of: earlier) { earlier in
      withLines(of: later) { later in
        guard let base else { return merge.unite(earlier, later) }
        withLines(of: base) { merge.merge(base: $0, earlier: earlier, later: later) }
      }
    }
    let endsLine: Bool = earlier.endsLine == base?.endsLine ? later.endsLine : earlier.endsLine
    if !endsLine, merge.output.last == .lineFeed {
      merge.output.removeLast(merge.output.suffix(2) == [0x0D, .lineFeed] ? 2 : 1)
    }
    return (String(decoding: merge.output, as: UTF8.self), merge.keptBothVersions)
  }

  private mutating func unite(_ earlier: [TextPiece], _ later: [TextPiece]) {
    let lines: [TextPiece] = differ.union(earlier, later)
    keptBothVersions = lines.count > max(earlier.count, later.count)
    append(lines[...])
  }

  private mutating func merge(base: [TextPiece], earlier: [TextPiece], later: [TextPiece]) {
    var earlier = LineEdit(from: base, to: earlier, with: differ)
    var later = LineEdit(from: base, to: later, with: differ)
    // A line that both have moved goes where the later side put it. One that a side has moved and
    // the other has removed is gone.
    let earlierMoves: [Int: Int] = earlier.moves
    let laterMoves: [Int: Int] = later.moves
    let earlierRemovals: Set<Int> = earlier.removals.subtracting(earlierMoves.keys)
    let takenByLater: Set<Int> = later.removals.union(laterMoves.keys)
    earlier.drop(earlierMoves.filter { takenByLater.contains($0.key) }.values)
    later.drop(laterMoves.filter { earlierRemovals.contains($0.key) }.values)

    var copied: Int = 0
    for region in ChangedRegion.all(earlier: earlier.hunks, later: later.hunks) {
      append(base[copied..<region.base.lowerBound])
      copied = region.base.upperBound
      let first: ArraySlice<TextPiece> = region.earlier.map { earlier.lines[$0] } ?? []
      let second: ArraySlice<TextPiece> = region.later.map { later.lines[$0] } ?? []
      if region.earlier == nil || region.later == nil || region.base.isEmpty {
        append(differ.union(ofLines: first, second)[...])
      } else if let parts = TextMerge.spliced(base[region.base], first, second) {
        for part in parts { output += part }
      } else {
        let words = WordMerge(base: base[region.base], earlier: first, later: second, with: differ)
        output += words.output
        if words.keptBothVersions { keptBothVersions = true }
      }
    }
    append(base[copied...])
  }

  /// A shortcut for one very long line, which would take long to split into words. If one side's
  /// changes all stand before the other's, with a space between, these are the parts of the result.
  private static func spliced(
    _ base: ArraySlice<TextPiece>, _ first: ArraySlice<TextPiece>, _ second: ArraySlice<TextPiece>
  ) -> [Slice<UnsafeRawBufferPointer>]? {
    let lines: [UnsafeRawBufferPointer] = [base, first, second].compactMap {
      $0.count == 1 ? $0.first?.bytes : nil
    }
    guard lines.count == 3, case let old = lines[0], old.count > 4096 else { return nil }
    for (front, back) in [(lines[1], lines[2]), (lines[2], lines[1])] {
      var keptAtEnd: Int = 0
      while keptAtEnd < min(old.count, front.count),
        old[old.count - 1 - keptAtEnd] == front[front.count - 1 - keptAtEnd]
      { keptAtEnd += 1 }
      var keptAtStart: Int = 0
      while keptAtStart < min(old.count, back.count), old[keptAtStart] == back[keptAtStart] {
        keptAtStart += 1
      }
      let gapStart: Int = old.count - keptAtEnd
      // Well apart, so that one change that both have made is not taken for two.
      guard keptAtStart > gapStart + 1024, old[gapStart..<keptAtStart].contains(0x20) else {
        continue
      }
      return [front[..<(front.count - keptAtEnd)], back[gapStart...]]
    }
    return nil
  }

  private mutating func append(_ lines: ArraySlice<TextPiece>) {
    for line in lines { output += line.bytes }
  }
}

extension String {
  fileprivate var endsLine: Bool { utf8.last == .lineFeed }

  /// Whether the first line break is a carriage return and a line feed.
  fileprivate var hasWindowsLineBreak: Bool {
    utf8.prefix(4096).prefix { $0 != .lineFeed }.last == 0x0D
  }
}
