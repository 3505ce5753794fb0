import RosterList

/// One difference between two arrays: the elements in `old` were replaced by those in `new`. Either
/// range may be empty.
struct Hunk: Equatable {
  var old: Range<Int>
  var new: Range<Int>
}

/// Finds the differences between arrays, within a bound on the work of all its calls together.
///
/// Past the bound its results are still true, but coarse: a whole stretch is given as replaced.
final class Differ {
  /// The most edits that are searched for at once. The search takes their square in time and memory.
  private static let editLimit: Int = 1000
  /// What hashing an element costs, in steps of that search.
  private static let hashingCost: Int = 20

  private var stepsLeft: Int = 25_000_000

  /// The differences in order. Between any two stands at least one element that both arrays have.
  func hunks<T: Hashable>(from old: [T], to new: [T]) -> [Hunk] {
    guard let whole = trimmed(Hunk(old: old.indices, new: new.indices), old, new) else { return [] }
    if let hunks = fewestEdits(in: whole, old, new) { return hunks }
    // There are many differences. Cut the arrays where they surely agree, and try each part.
    let parts: [Hunk] = split(whole, old, new)
    guard parts.count > 1 else { return [whole] }
    return parts.compactMap { trimmed($0, old, new) }.flatMap {
      fewestEdits(in: $0, old, new) ?? [$0]
    }
  }

  /// The hunk without the elements that agree at its two ends. Nil if nothing is left.
  func trimmed<T: Equatable>(_ hunk: Hunk, _ old: [T], _ new: [T]) -> Hunk? {
    var before: Range<Int> = hunk.old
    var after: Range<Int> = hunk.new
    while !before.isEmpty, !after.isEmpty, old[before.lowerBound] == new[after.lowerBound] {
      before = before.lowerBound + 1..<before.upperBound
      after = after.lowerBound + 1..<after.upperBound
    }
    while !before.isEmpty, !after.isEmpty, old[before.upperBound - 1] == new[after.upperBound - 1] {
      before = before.lowerBound..<before.upperBound - 1
      after = after.lowerBound..<after.upperBound - 1
    }
    return before.isEmpty && after.isEmpty ? nil : Hunk(old: before, new: after)
  }

  /// The parts between the elements that stand once in each array, and in the same order.
  private func split<T: Hashable>(_ hunk: Hunk, _ old: [T], _ new: [T]) -> [Hunk] {
    let cost: Int = (hunk.old.count + hunk.new.count) * Differ.hashingCost
    guard cost <= stepsLeft else { return [hunk] }
    stepsLeft -= cost
    // An element that stands more than once has the place -1.
    func places(in array: [T], _ range: Range<Int>) -> [T: Int] {
      Dictionary(range.lazy.map { (array[$0], $0) }) { _, _ in -1 }
    }
    let oldPlaces: [T: Int] = places(in: old, hunk.old)
    var pairs: [(old: Int, new: Int)] = []
    for (element, place) in places(in: new, hunk.new) where place >= 0 {
      if let oldPlace = oldPlaces[element], oldPlace >= 0 { pairs.append((oldPlace, place)) }
    }
    pairs.sort { $0.new < $1.new }

    var parts: [Hunk] = []
    var rest: Hunk = hunk
    for index in longestIncreasingSubsequence(pairs.map(\.old)) {
      let pair: (old: Int, new: Int) = pairs[index]
      parts.append(Hunk(old: rest.old.lowerBound..<pair.old, new: rest.new.lowerBound..<pair.new))
      rest = Hunk(old: pair.old + 1..<hunk.old.upperBound, new: pair.new + 1..<hunk.new.upperBound)
    }
    return parts + [rest]
  }

  /// The fewest removals and insertions, by Eugene Myers' greedy search. Nil past the bounds.
  ///
  /// A path through the two arrays is on diagonal `k` once it has made `k` more removals than
  /// insertions. `reach[edits][i]` is how many old elements the best path with so many edits has
  /// passed, on diagonal `2 * i - edits`.
  private func fewestEdits<T: Equatable>(in hunk: Hunk, _ old: [T], _ new: [T]) -> [Hunk]? {
    guard !hunk.old.isEmpty, !hunk.new.isEmpty else { return [hunk] }
    var reach: [[Int]] = []
    for edits in 0...Differ.editLimit {
      var row: [Int] = []
      row.reserveCapacity(edits + 1)
      let previous: [Int] = reach.last ?? []
      for index in 0...edits {
        let start: Int = Differ.step(to: index, after: previous).passed
        var oldPlace: Int = hunk.old.lowerBound + start
        var newPlace: Int = hunk.new.lowerBound + start - (2 * index - edits)
        while oldPlace < hunk.old.upperBound, newPlace < hunk.new.upperBound,
          old[oldPlace] == new[newPlace]
        {
          oldPlace += 1
          newPlace += 1
        }
        row.append(oldPlace - hunk.old.lowerBound)
        stepsLeft -= 1 + row[index] - start
        if oldPlace == hunk.old.upperBound, newPlace == hunk.new.upperBound {
          return Differ.hunks(in: hunk, endingAt: index, after: reach)
        }
        guard stepsLeft > 0 else { return nil }
      }
      reach.append(row)
    }
    return nil
  }

  /// The edit by which a path best gets to an entry of the row after `previous`, and how many old
  /// elements it has then passed.
  private static func step(to index: Int, after previous: [Int]) -> (isRemoval: Bool, passed: Int) {
    guard index > 0 else { return (false, previous.first ?? 0) }
    let isRemoval: Bool = index == previous.count || previous[index - 1] >= previous[index]
    return (isRemoval, isRemoval ? previous[index - 1] + 1 : previous[index])
  }

  /// Follows the path that has reached the end back to the start, and joins its adjacent edits.
  private static func hunks(in whole: Hunk, endingAt last: Int, after reach: [[Int]]) -> [Hunk] {
    var hunks: [Hunk] = []
    var index: Int = last
    for edits in reach.indices.reversed() {
      let isRemoval: Bool = step(to: index, after: reach[edits]).isRemoval
      if isRemoval { index -= 1 }
      let oldPlace: Int = whole.old.lowerBound + reach[edits][index]
      let newPlace: Int = whole.new.lowerBound + reach[edits][index] - (2 * index - edits)
      var hunk = Hunk(
        old: oldPlace..<oldPlace + (isRemoval ? 1 : 0),
        new: newPlace..<newPlace + (isRemoval ? 0 : 1))
      if let next = hunks.last, next.old.lowerBound == hunk.old.upperBound {
        hunk = Hunk(old: oldPlace..<next.old.upperBound, new: newPlace..<next.new.upperBound)
        hunks.removeLast()
      }
      hunks.append(hunk)
    }
    return hunks.reversed()
  }
}

extension Differ {
  /// All the elements of both arrays, each array in its order. Those that they share stand once.
  func union<T: Hashable>(_ first: [T], _ second: [T]) -> [T] {
    var result: [T] = []
    var copied: Int = 0
    for hunk in hunks(from: first, to: second) {
      result += first[copied..<hunk.old.upperBound]
      result += second[hunk.new]
      copied = hunk.old.upperBound
    }
    return result + first[copied...]
  }
}
