extension Differ {
  /// The differences between two texts' lines, or their words.
  ///
  /// Blank lines and line breaks are all alike. If they counted as much as the rest, they could be
  /// matched at its cost, and a line that has stayed would seem to have moved. So they are matched
  /// afterwards, and only where they border on something that has stayed.
  func hunks(fromText old: [TextPiece], to new: [TextPiece]) -> [Hunk] {
    guard let whole = trimmed(Hunk(old: old.indices, new: new.indices), old, new) else { return [] }
    let oldPlaces: [Int] = whole.old.filter { !old[$0].isBlank }
    let newPlaces: [Int] = whole.new.filter { !new[$0].isBlank }
    let changes: [Hunk] = hunks(from: oldPlaces.map { old[$0] }, to: newPlaces.map { new[$0] })
    let end = Hunk(old: oldPlaces.count..<oldPlaces.count, new: newPlaces.count..<newPlaces.count)

    var result: [Hunk] = []
    var rest: Hunk = whole
    var passed: Int = 0
    for change in changes + [end] {
      for index in passed..<change.old.lowerBound {
        let oldPlace: Int = oldPlaces[index]
        let newPlace: Int = newPlaces[index - change.old.lowerBound + change.new.lowerBound]
        let gap = Hunk(old: rest.old.lowerBound..<oldPlace, new: rest.new.lowerBound..<newPlace)
        if let hunk = trimmed(gap, old, new) { result.append(hunk) }
        rest = Hunk(
          old: oldPlace + 1..<whole.old.upperBound, new: newPlace + 1..<whole.new.upperBound)
      }
      passed = change.old.upperBound
    }
    return trimmed(rest, old, new).map { result + [$0] } ?? result
  }

  /// Two sides' lines for one place. Those that both have stand once, unless all of them are blank:
  /// two new paragraphs each keep the blank line before them.
  func union(ofLines first: ArraySlice<TextPiece>, _ second: ArraySlice<TextPiece>) -> [TextPiece] {
    guard first != second else { return Array(first) }
    let united: [TextPiece] = union(Array(first), Array(second))
    let apart = [TextPiece](first + second)
    return united.count(where: { !$0.isBlank }) < apart.count(where: { !$0.isBlank })
      ? united : apart
  }
}
