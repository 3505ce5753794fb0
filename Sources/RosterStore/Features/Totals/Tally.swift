import Foundation

/// The amounts of every group, in order, and of all rows together.
///
/// The groups are kept in persistent trees. So a copy is cheap, and changing one group takes
/// O(log g) for g groups.
///
/// A group stays while it has rows, and a section while one of its groups has. A grouping that
/// includes empty groups keeps them all, with amounts of zero.
struct Tally: Sendable {
  struct Section: Sendable {
    let group: Group
    var rows: Tree<GroupAmounts> = .init()
    /// How many of `rows` are not empty.
    var filledCount: Int = 0
  }

  let plan: TotalsPlan
  private(set) var overall: GroupAmounts
  /// Each weighs as much as it has rows.
  private(set) var sections: Tree<Section> = .init()
  /// The places of all groups, in the order of their ids.
  private var places: Tree<(id: String, place: GroupPlace)> = .init()
  /// The groups of the first of two groupings, and of the last, that are there even with no rows.
  private let fixed: (sections: SectionTable?, rows: SectionTable?)
  /// The errors of the groups that lack a sum, by id.
  private var errors: [String: RosterError] = [:]

  /// The tally of no rows.
  init(_ plan: TotalsPlan) {
    self.plan = plan
    fixed = (
      plan.levels.count == 2 ? plan.lists[0].fixedSections : nil, plan.lists.last?.fixedSections
    )
    overall = GroupAmounts(
      id: "", place: .overall, amounts: Amounts(plan.measures), of: plan.measures)
    for group in fixedSections { insert(newSection(of: group), at: sections.count) }
  }

  /// The same amounts under a plan whose parents have changed. No row may be counted in a section
  /// that has gone or moved.
  func replanned(as plan: TotalsPlan) throws -> Tally {
    var tally = Tally(plan)
    tally.overall = overall
    for group in all where group.amounts.count > 0 {
      try tally.add(group.amounts, sign: 1, at: group.place)
    }
    return tally
  }

  /// Why some group lacks a sum.
  var error: RosterError? { errors.min { $0.key < $1.key }?.value }

  /// - Complexity: O(g).
  var all: [GroupAmounts] {
    var all: [GroupAmounts] = []
    sections.walk { section, _ in section.rows.walk { group, _ in all.append(group) } }
    return all
  }

  subscript(place: GroupPlace) -> GroupAmounts? { locate(place)?.group }

  /// The group at a position among those of all sections.
  subscript(position position: Int) -> GroupAmounts? {
    let section: Tree<Section>.Location = sections.first { _, location in
      location.weightBefore + location.weight > position
    }
    return section.value?.rows[position - section.weightBefore].value
  }

  func locate(id: String) -> (group: GroupAmounts, indexPath: IndexPath)? {
    let found: (id: String, place: GroupPlace)? = places.first { entry, _ in entry.id >= id }.value
    return found.flatMap { $0.id == id ? locate($0.place) : nil }
  }

  mutating func addOverall(_ amounts: Amounts, sign: Int) throws {
    let sum: Amounts = try overall.amounts.adding(amounts, sign: sign, of: plan.measures)
    overall = GroupAmounts(id: "", place: .overall, amounts: sum, of: plan.measures)
  }

  /// Adds amounts to one group, or subtracts them if `sign` is -1. Returns that group.
  @discardableResult
  mutating func add(_ amounts: Amounts, sign: Int, at place: GroupPlace) throws -> GroupAmounts {
    let (sectionIndex, found): (Int, Section?) = sections.find(place.section, by: \.group)
    var section: Section = found ?? newSection(of: place.section)
    let (index, old): (Int, GroupAmounts?) = section.rows.find(place.row, by: \.place.row)
    let before: Amounts = old?.amounts ?? Amounts(plan.measures)
    let after: Amounts = try before.adding(amounts, sign: sign, of: plan.measures)
    let kept = GroupPlace(section: section.group, row: old?.place.row ?? place.row)
    let new = GroupAmounts(
      id: old?.id ?? id(of: kept), place: kept, amounts: after, of: plan.measures)
    errors[new.id] = new.error

    let stays: Bool = after.count > 0 || fixed.rows?.place(of: place.row) != nil
    if old != nil { section.rows.remove(at: index) }
    if stays { section.rows.insert(new, at: index) }
    if old == nil { register(new) } else if !stays { unregister(new) }
    section.filledCount += after.count.signum() - before.count.signum()

    if found != nil { sections.remove(at: sectionIndex) }
    let isFixedSection: Bool =
      plan.levels.count == 2 ? fixed.sections?.place(of: section.group) != nil : !fixedRows.isEmpty
    if section.filledCount > 0 || isFixedSection {
      insert(section, at: sectionIndex)
    } else {
      section.rows.walk { group, _ in unregister(group) }
    }
    return new
  }

  private func locate(_ place: GroupPlace) -> (group: GroupAmounts, indexPath: IndexPath)? {
    guard case (let section, let found?) = sections.find(place.section, by: \.group),
      case (let row, let group?) = found.rows.find(place.row, by: \.place.row)
    else { return nil }
    return (group, [section, row])
  }

  private func id(of place: GroupPlace) -> String {
    let row: String = plan.levels[plan.levels.count - 1].grouping.id(of: place.row)
    guard plan.levels.count == 2 else { return row }
    // The length shows where the first id ends, whatever it holds.
    let section: String = plan.levels[0].grouping.id(of: place.section)
    return "\(section.count):\(section)/\(row)"
  }

  private mutating func insert(_ section: Section, at index: Int) {
    sections.insert(section, weight: section.rows.count, at: index)
  }

  private mutating func register(_ group: GroupAmounts) {
    places.insert(
      (group.id, group.place), at: places.first { entry, _ in entry.id >= group.id }.index)
  }

  private mutating func unregister(_ group: GroupAmounts) {
    places.remove(at: places.first { entry, _ in entry.id >= group.id }.index)
  }

  // MARK: Empty groups

  /// The groups that every section has, even with no rows.
  private var fixedRows: [SectionTable.Section] { fixed.rows?.sections ?? [] }

  /// The sections that are there even with no rows.
  private var fixedSections: [Group] {
    guard plan.levels.count == 2 else { return fixedRows.isEmpty ? [] : [.whole] }
    return fixed.sections?.sections.map(\.group) ?? []
  }

  private mutating func newSection(of group: Group) -> Section {
    var section = Section(group: group)
    for row in fixedRows {
      let place = GroupPlace(section: group, row: row.group)
      let empty = GroupAmounts(
        id: id(of: place), place: place, amounts: Amounts(plan.measures), of: plan.measures)
      section.rows.insert(empty, at: section.rows.count)
      register(empty)
    }
    return section
  }
}

extension Tree {
  /// In a tree that is in the order of its values' groups: the index at which a group belongs, and
  /// its value if it is there.
  func find(_ group: Group, by groupOf: (Value) -> Group) -> (index: Int, value: Value?) {
    let location: Location = first { value, _ in groupOf(value).key >= group.key }
    return (location.index, location.value.flatMap { groupOf($0).key == group.key ? $0 : nil })
  }
}
