/// A stretch of the base that one side has changed, or both.
struct ChangedRegion {
  private(set) var base: Range<Int>
  private(set) var earlierHunks: [Hunk] = []
  private(set) var laterHunks: [Hunk] = []

  /// What the earlier side has in place of `base`. Nil if it has changed nothing here.
  var earlier: Range<Int>? { replacement(by: earlierHunks) }
  var later: Range<Int>? { replacement(by: laterHunks) }

  /// Groups the hunks that overlap, or that insert at one place. Those that only touch stay apart.
  static func all(earlier: [Hunk], later: [Hunk]) -> [ChangedRegion] {
    var hunks: [(hunk: Hunk, isLater: Bool)] =
      earlier.map { ($0, false) } + later.map { ($0, true) }
    hunks.sort {
      ($0.hunk.old.lowerBound, $0.hunk.old.count) < ($1.hunk.old.lowerBound, $1.hunk.old.count)
    }
    var regions: [ChangedRegion] = []
    for (hunk, isLater) in hunks {
      let last: Range<Int>? = regions.last?.base
      let joins: Bool = last == hunk.old || hunk.old.lowerBound < last?.upperBound ?? 0
      var region: ChangedRegion = joins ? regions.removeLast() : ChangedRegion(base: hunk.old)
      region.base = region.base.lowerBound..<max(region.base.upperBound, hunk.old.upperBound)
      if isLater { region.laterHunks.append(hunk) } else { region.earlierHunks.append(hunk) }
      regions.append(region)
    }
    return regions
  }

  private func replacement(by hunks: [Hunk]) -> Range<Int>? {
    guard let first = hunks.first, let last = hunks.last else { return nil }
    let keptBefore: Int = first.old.lowerBound - base.lowerBound
    let keptAfter: Int = base.upperBound - last.old.upperBound
    return first.new.lowerBound - keptBefore..<last.new.upperBound + keptAfter
  }
}
