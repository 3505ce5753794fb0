import Foundation
import RosterList

/// Live totals as of one commit, as the rows and sections of a list. It never changes.
package struct TotalsVersion<M: Model>: ListStorage {
  let tally: Tally

  package var overall: GroupTotal<M> {
    GroupTotal(tally.overall, levels: [], measures: tally.plan.measures, where: tally.plan.filter)
  }

  package var count: Int { tally.sections.weight }
  package var sectionCount: Int { tally.sections.count }

  package func rows(inSection section: Int) -> Range<Int> {
    let location: Tree<Tally.Section>.Location = tally.sections[section]
    return location.weightBefore..<location.weightBefore + location.weight
  }

  package func id(ofSection section: Int) -> String { describe(section) { $0.id(of: $1) } ?? "" }

  package func title(ofSection section: Int) -> String {
    describe(section) { $0.title(of: $1) } ?? ""
  }

  package func indexTitle(ofSection section: Int) -> String? {
    describe(section) { $0.indexTitle(of: $1) }
  }

  package func id(at position: Int) -> String { tally[position: position]?.id ?? "" }

  package func row(at position: Int) -> (element: GroupTotal<M>, isBlank: Bool) {
    (tally[position: position].map { GroupTotal($0, of: tally.plan) } ?? .empty, false)
  }

  package func indexPath(of id: String) -> IndexPath? { tally.locate(id: id)?.indexPath }

  /// The batch from an earlier version with the same groupings. Only the `touched` groups may
  /// differ, or any if that is nil. With `updatesAll`, each group that stays is refreshed.
  ///
  /// - Complexity: O(k log g) for k such groups among g.
  func changes(from old: TotalsVersion, touched: [GroupAmounts]?, updatesAll: Bool) -> ListChanges {
    var rows = TouchedRows<GroupTotal<M>>()
    rows.placed = Set((touched ?? old.tally.all + tally.all).map(\.id))
    rows.changesSections = touched == nil
    for id in rows.placed {
      let before: GroupAmounts? = old.tally.locate(id: id)?.group
      let after: GroupAmounts? = tally.locate(id: id)?.group
      guard let before, let after else {
        rows.changesSections = true
        continue
      }
      let isRenamed: Bool =
        old.parentTitle(of: before.place.row, in: old.tally.plan.lists.last)
        != parentTitle(of: after.place.row, in: tally.plan.lists.last)
      if updatesAll || isRenamed || before.amounts != after.amounts { rows.updated.insert(id) }
    }
    if touched == nil { rows.headers = renamedSections(since: old) }
    let changes: ListChanges = rows.changes(from: ListSnapshot(old), to: ListSnapshot(self))
    return changes.editCount > ListChanges.mostAnimated ? .reload : changes
  }

  private func describe(_ section: Int, _ text: (TableGrouping, Group) -> String?) -> String? {
    guard tally.plan.levels.count == 2, let group = tally.sections[section].value?.group else {
      return nil
    }
    return text(tally.plan.levels[0].grouping, group)
  }

  /// Only a parent's title can change while its group stays.
  private func parentTitle(of group: Group, in list: ListPlan?) -> String? {
    group.value.stored.flatMap { list?.grouping?.sections?[$0]?.title }
  }

  private func renamedSections(since old: TotalsVersion) -> Set<String> {
    guard tally.plan.levels.count == 2 else { return [] }
    var ids: Set<String> = []
    tally.sections.walk { section, _ in
      let before: String? = parentTitle(of: section.group, in: old.tally.plan.lists.first)
      guard before != parentTitle(of: section.group, in: tally.plan.lists.first) else { return }
      ids.insert(tally.plan.levels[0].grouping.id(of: section.group))
    }
    return ids
  }
}
