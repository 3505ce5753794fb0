/// Deals rows that arrive in sort order into sections.
///
/// Each row goes on one of a `GroupFinder`'s piles. `finish` joins the piles that have the same
/// group, and puts the sections in order.
struct SectionBuilder {
  private var finder: GroupFinder
  /// Each row's pile.
  private var piles: [Int32]

  /// Pass `count` to deal that many rows by position, in any order. Otherwise rows are appended.
  init(_ grouping: TableGrouping, count: Int = 0) {
    finder = GroupFinder(grouping)
    piles = [Int32](repeating: 0, count: count)
  }

  mutating func reserve(_ count: Int) { piles.reserveCapacity(count) }

  mutating func deal(_ value: SortValue) {
    piles.append(finder.pile(of: value))
  }

  @inline(__always)
  mutating func deal(column: Int, of statement: Statement, at position: Int? = nil) {
    let pile: Int32 = finder.pile(column: column, of: statement)
    if let position { piles[position] = pile } else { piles.append(pile) }
  }

  /// The section of the row that a statement stands on. The row is not dealt.
  mutating func group(column: Int, of statement: Statement) -> Group {
    let pile: Int32 = finder.pile(forStored: statement[column])
    return finder.groups[Int(pile)]
  }

  /// Reverses the order of a run of rows.
  mutating func reverse(_ run: Range<Int>) { piles[run].reverse() }

  /// Appends another builder's rows. `finish` makes one section of a group that both have seen.
  mutating func append(contentsOf other: SectionBuilder) {
    let offset: Int32 = finder.append(contentsOf: other.finder)
    piles += other.piles.lazy.map { $0 + offset }
  }

  /// The rows' positions, section by section, and the sections in order.
  /// - Complexity: O(rows + piles × log piles).
  func finish() -> (positions: [Int32], sections: [(group: Group, count: Int)]) {
    let groups: [Group] = finder.groups
    var sections: [(group: Group, count: Int)] = []
    var sectionOfPile = [Int](repeating: 0, count: groups.count)
    for pile in groups.indices.sorted(by: { groups[$0].key < groups[$1].key }) {
      if sections.last?.group.key != groups[pile].key { sections.append((groups[pile], 0)) }
      sectionOfPile[pile] = sections.count - 1
    }
    // A counting sort, which keeps the rows' order within each section. `next` first holds each
    // section's count, and then the position for its next row.
    var next = [Int](repeating: 0, count: sections.count)
    for pile in piles { next[sectionOfPile[Int(pile)]] += 1 }
    var start = 0
    for section in sections.indices {
      sections[section].count = next[section]
      next[section] = start
      start += sections[section].count
    }
    var positions = [Int32](repeating: 0, count: piles.count)
    for position in piles.indices {
      let section: Int = sectionOfPile[Int(piles[position])]
      positions[next[section]] = Int32(position)
      next[section] += 1
    }
    return (positions, sections)
  }

}
