import Foundation

/// Deals rows that arrive in sort order into sections.
///
/// Working out a row's group is much slower than reading its index entry. So it is done once for
/// each distinct value, and the rows with that value form a pile. Several piles may have the same
/// group, as "a" and "A" do by first letter. `finish` joins those, and puts the sections in order.
struct SectionBuilder {
  private let grouping: TableGrouping
  /// Each pile's group.
  private var groups: [Group] = []
  /// Each row's pile, as an index into `groups`.
  private var piles: [Int32]
  /// The pile of each value seen so far.
  private var known: [SQLValue: Int32] = [:]
  /// The periods seen so far, with their piles, by the number of a day that they overlap.
  private var periods: [Int64: [(seconds: Range<Double>, pile: Int32)]] = [:]
  /// The piles of some texts, found without making a `String`.
  private var recent: TextMemo = .init()
  private let readsFirstLetter: Bool
  /// For each byte, whether it alone decides the first letter of a text that goes on in ASCII.
  private var standsAlone: [Bool] = []

  /// Pass `count` to deal that many rows by position, in any order. Otherwise rows are appended.
  init(_ grouping: TableGrouping, count: Int = 0) {
    self.grouping = grouping
    piles = [Int32](repeating: 0, count: count)
    readsFirstLetter = if case .firstLetter = grouping.rule { true } else { false }
    guard readsFirstLetter else { return }
    standsAlone = (UInt8.min ... .max).map { byte in
      (0x21..<0x80).contains(byte) && grouping.alphabet?.mayBeginDigraph(byte) != true
    }
  }

  mutating func reserve(_ count: Int) { piles.reserveCapacity(count) }

  mutating func deal(_ value: SortValue) {
    piles.append(value.stored.map { pile(for: $0) } ?? newPile(for: value))
  }

  @inline(__always)
  mutating func deal(column: Int, of statement: Statement, at position: Int? = nil) {
    let pile: Int32 = pile(column: column, of: statement)
    if let position { piles[position] = pile } else { piles.append(pile) }
  }

  /// The section of the row that a statement stands on. The row is not dealt.
  mutating func group(column: Int, of statement: Statement) -> Group {
    let pile: Int32 = pile(forStored: statement[column])
    return groups[Int(pile)]
  }

  /// Reverses the order of a run of rows.
  mutating func reverse(_ run: Range<Int>) { piles[run].reverse() }

  /// Appends another builder's rows. `finish` makes one section of a group that both have seen.
  mutating func append(contentsOf other: SectionBuilder) {
    let offset = Int32(groups.count)
    groups += other.groups
    piles += other.piles.lazy.map { $0 + offset }
  }

  @inline(__always)
  private mutating func pile(column: Int, of statement: Statement) -> Int32 {
    guard var text = statement.utf8(column) else {
      return pile(forStored: statement[column])
    }
    // If the first byte decides the letter, look up that byte alone, so that all such texts share
    // one entry. The second byte must be ASCII (below 0x80), or it could start an accent that
    // combines with the first.
    if readsFirstLetter, text.count > 1, text[1] < 0x80, standsAlone[Int(text[0])] {
      text = UnsafeRawBufferPointer(rebasing: text[..<1])
    }
    return recent[text] ?? pile(forNew: text)
  }

  @inline(never)
  private mutating func pile(forNew text: UnsafeRawBufferPointer) -> Int32 {
    let pile: Int32 = pile(forStored: .text(String(decoding: text, as: UTF8.self)))
    recent.remember(pile, for: text)
    return pile
  }

  /// The rows' positions, section by section, and the sections in order.
  /// - Complexity: O(rows + piles × log piles).
  func finish() -> (positions: [Int32], sections: [(group: Group, count: Int)]) {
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

  private mutating func pile(forStored value: SQLValue) -> Int32 {
    pile(for: grouping.property.asRead(value))
  }

  private mutating func pile(for read: SQLValue) -> Int32 {
    // Asking `Calendar` is slow, so look among the known periods first. The bound on `seconds`
    // keeps the conversion to an integer from trapping.
    if case .period = grouping.rule, let seconds = read.number, abs(seconds) < 1e15 {
      let day = Int64(seconds / 86_400)
      if let found = periods[day]?.first(where: { $0.seconds.contains(seconds) }) {
        return found.pile
      }
      let period: DateInterval? = grouping.period(around: seconds)
      let pile: Int32 = newPile(of: grouping.group(of: period))
      if let period {
        let start: Double = period.start.timeIntervalSinceReferenceDate
        periods[day, default: []].append((start..<start + period.duration, pile))
      }
      return pile
    }
    let value: SQLValue = readsFirstLetter ? .text(head(of: read.text ?? "")) : read
    if let pile = known[value] { return pile }
    let pile: Int32 = newPile(for: .stored(value))
    known[value] = pile
    return pile
  }

  private func head(of text: String) -> String {
    grouping.alphabet?.head(of: text) ?? String(FirstLetter.start(of: text).prefix(1))
  }

  private mutating func newPile(for value: SortValue) -> Int32 {
    newPile(of: grouping.group(of: value))
  }

  private mutating func newPile(of group: Group) -> Int32 {
    groups.append(group)
    return Int32(groups.count - 1)
  }
}
