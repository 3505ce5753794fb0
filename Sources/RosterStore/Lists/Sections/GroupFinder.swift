import Foundation

/// Finds the groups of many rows.
///
/// Working out a row's group is much slower than reading its index entry. So it is done once for
/// each distinct value, and the rows with that value form a pile. Several piles may have the same
/// group, as "a" and "A" do by first letter.
struct GroupFinder {
  private let grouping: TableGrouping
  /// Each pile's group. A pile is known by its index here.
  private(set) var groups: [Group] = []
  /// The pile of each value seen so far.
  private var known: [SQLValue: Int32] = [:]
  /// The periods seen so far, with their piles, by the number of a day that they overlap.
  private var periods: [Int64: [(seconds: Range<Double>, pile: Int32)]] = [:]
  /// The period that was found last. Rows often come in the order of their dates.
  private var lastPeriod: (seconds: Range<Double>, pile: Int32) = (0..<0, 0)
  /// The piles of some texts, found without making a `String`.
  private var recent: TextMemo = .init()
  private let readsFirstLetter: Bool
  /// For each byte, whether it alone decides the first letter of a text that goes on in ASCII.
  private var standsAlone: [Bool] = []

  init(_ grouping: TableGrouping) {
    self.grouping = grouping
    readsFirstLetter = if case .firstLetter = grouping.rule { true } else { false }
    guard readsFirstLetter else { return }
    standsAlone = (UInt8.min ... .max).map { byte in
      (0x21..<0x80).contains(byte) && grouping.alphabet?.mayBeginDigraph(byte) != true
    }
  }

  /// A value that is only `Comparable` cannot be looked up, and gets a pile of its own.
  mutating func pile(of value: SortValue) -> Int32 {
    value.stored.map { pile(for: $0) } ?? newPile(for: value)
  }

  /// Takes over another finder's piles, and returns the number to add to their indexes.
  mutating func append(contentsOf other: GroupFinder) -> Int32 {
    defer { groups += other.groups }
    return Int32(groups.count)
  }

  /// The pile of the row that a statement stands on.
  @inline(__always)
  mutating func pile(column: Int, of statement: Statement) -> Int32 {
    guard var text = statement.utf8(column) else {
      let value: SQLValue = statement[column]
      if case .real(let seconds) = value, lastPeriod.seconds.contains(seconds) {
        return lastPeriod.pile
      }
      return pile(forStored: value)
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

  mutating func pile(forStored value: SQLValue) -> Int32 {
    pile(for: grouping.property.asRead(value))
  }

  private mutating func pile(for read: SQLValue) -> Int32 {
    // Asking `Calendar` is slow, so look among the known periods first. The bound on `seconds`
    // keeps the conversion to an integer from trapping.
    if case .period = grouping.rule, let seconds = read.number, abs(seconds) < 1e15 {
      let day = Int64(seconds / 86_400)
      if let found = periods[day]?.first(where: { $0.seconds.contains(seconds) }) {
        lastPeriod = found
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
