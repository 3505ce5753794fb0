/// The sections of a list that is grouped by parents or by cases, including the empty ones.
///
/// A section's sort key is a label that this table gives it, and not its parent's values. So a
/// write to a parent moves no row, unless it changes the order of the parents. For example, with
/// numbers for labels:
///
///     parents at first       A: 1   B: 2     C: 3
///     A is renamed           A: 1   B: 2     C: 3   no row is placed again
///     C moves before B       A: 1   C: 1.5   B: 2   only C's rows are placed again
///
/// A table is immutable, so it needs no lock. A write makes a new one from the old. A section that
/// keeps its label also keeps its `Group` object, which is how the two tables are compared.
final class SectionTable: Sendable {
  struct Section: Sendable {
    /// Its value is the parent's id, or the case.
    let group: Group
    let label: SortRank
    /// The parent's title. Nil for a case.
    let title: String?
  }

  /// The section of the rows that belong to none of these. It comes first.
  static let rest: Group = .init(
    key: SortKey(parts: [SortKey.KeyPart(value: .stored(.null))]), value: .stored(.null))

  let sections: [Section]
  /// The index in `sections` of each value.
  private let places: [SQLValue: Int]

  /// Makes a section for each entry, in the order given.
  ///
  /// Sections keep the labels that they have in `old`, as far as the new order allows. `written`
  /// has the values that may have moved. If labels are out of order, those sections get new ones.
  ///
  /// - Complexity: O(n).
  init(
    _ entries: [(value: SQLValue, title: String?)], after old: SectionTable? = nil,
    written: Set<SQLValue> = []
  ) {
    // For each entry, the old label of the next entry that has not been written. A new label must
    // be less than that.
    var limits = [SortRank?](repeating: nil, count: entries.count)
    for place in entries.indices.dropLast().reversed() {
      let next: SQLValue = entries[place + 1].value
      limits[place] = (written.contains(next) ? nil : old?[next]?.label) ?? limits[place + 1]
    }
    var sections: [Section] = []
    var places: [SQLValue: Int] = [:]
    for ((value, title), limit) in zip(entries, limits) where places[value] == nil {
      places[value] = sections.count
      let previous: SortRank? = sections.last?.label
      // Keep the old label if it still comes after the previous one and, for a written entry,
      // before its limit.
      if let kept = old?[value], previous.map({ $0 < kept.label }) ?? true,
        !written.contains(value) || limit.map({ kept.label < $0 }) ?? true
      {
        sections.append(Section(group: kept.group, label: kept.label, title: title))
      } else {
        let isFirstTable: Bool = old?.sections.isEmpty != false
        let label: SortRank =
          isFirstTable ? SortRank(number: sections.count) : .dividing(previous, limit)
        let key = SortKey(parts: [SortKey.KeyPart(value: .stored(.blob(label.digits)))])
        sections.append(
          Section(group: Group(key: key, value: .stored(value)), label: label, title: title))
      }
    }
    self.sections = sections
    self.places = places
  }

  /// The section of a value, in its canonical spelling.
  subscript(value: SQLValue) -> Section? { places[value].map { sections[$0] } }

  /// The index of a group's section. Nil for `rest`, and for a section of an earlier table that has
  /// gone or moved since.
  func place(of group: Group) -> Int? {
    group.value.stored.flatMap { places[$0] }.flatMap { sections[$0].group === group ? $0 : nil }
  }

  /// The values whose sections have come, gone or moved since an earlier table.
  func displaced(since old: SectionTable) -> Set<SQLValue> {
    let changed: [Section] =
      sections.filter { old.place(of: $0.group) == nil }
      + old.sections.filter { place(of: $0.group) == nil }
    return Set(changed.compactMap(\.group.value.stored))
  }

  /// The sections that have another title than in an earlier table.
  func renamed(since old: SectionTable) -> [Group] {
    sections.filter { section in
      old.place(of: section.group).map { old.sections[$0].title != section.title } ?? false
    }.map(\.group)
  }
}
