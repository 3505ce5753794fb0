import Foundation

/// Gathers how one transaction's writes change each summary, and later has a `SummaryWriter` store
/// the result. A parent is thus written once, however many of its children have changed.
final class Summarizer: RowObserver {
  /// One summary of one row.
  struct SummaryCell: Hashable {
    /// The summary's index in `summaries`.
    let summary: Int
    let id: RowID
  }

  struct Difference {
    /// What to add to a count or a sum.
    var amount: Decimal = 0
    /// For `last`, the integer keys of the rows that have come, gone or changed.
    var rows: [Int64] = []
    /// The ids of those rows, since one may have been removed and added under another key.
    var ids: [RowID] = []
    /// Whether it has to be worked out from all of the referring rows.
    var needsRecount: Bool = false

    var isEmpty: Bool { amount == 0 && rows.isEmpty && !needsRecount }
  }

  /// If more children than this have changed, it is quicker to find the last among all children
  /// than to compare the changed ones.
  private static let mostCompared: Int = 16

  private var differences: [SummaryCell: Difference] = [:]
  private let summaries: [Summary]

  init(_ summaries: [Summary]) { self.summaries = summaries }

  var hasPendingWrites: Bool { !differences.isEmpty }

  /// Stores the changed summaries. One summary may be a source of another, so storing it can note
  /// further differences, and this repeats until none is left.
  func writePending(with writer: WriteContext, mayRefuse: Bool) throws {
    while hasPendingWrites {
      for cell in Array(differences.keys) {
        guard let difference = differences[cell] else { continue }
        if !difference.isEmpty {
          try SummaryWriter(summary: summaries[cell.summary], writer: writer)
            .update(rowWithID: cell.id, by: difference, mayRefuse: mayRefuse)
        }
        differences[cell] = nil
      }
    }
  }

  /// Pending summaries are written before each call begins, so all that are left were noted inside
  /// the savepoint.
  func didRollBack(_ count: Int) { differences = [:] }

  func didWrite(_ change: RowChange) {
    for (index, summary) in summaries.enumerated() {
      if change.table === summary.parent, change.old == nil { recount(index, of: change.id) }
      guard change.table === summary.child, summary.sources.contains(where: change.touches) else {
        continue
      }
      if let old = change.old { note(old, ofRow: change.row, isLeaving: true, in: index) }
      if let new = change.new { note(new, ofRow: change.row, isLeaving: false, in: index) }
    }
  }

  func didRepair(_ row: Row, in table: Table) {
    for (index, summary) in summaries.enumerated() {
      if table === summary.parent { recount(index, of: table.id(of: row.values)) }
      guard table === summary.child else { continue }
      for id in table.targets(of: row.values, in: summary.reference) { recount(index, of: id) }
    }
  }

  private func recount(_ summary: Int, of id: RowID) {
    differences[SummaryCell(summary: summary, id: id), default: Difference()].needsRecount = true
  }

  /// Notes that a child with these values has joined or left its parents' summary. An edit is noted
  /// as the old values leaving, and the new ones joining.
  private func note(_ values: [SQLValue], ofRow row: Int64, isLeaving: Bool, in index: Int) {
    let summary: Summary = summaries[index]
    guard summary.filter.holds(for: values, of: summary.child) else { return }
    func add(to difference: inout Difference) {
      guard !difference.needsRecount else { return }
      if summary.kind == .last {
        difference.rows.append(row)
        difference.ids.append(summary.child.id(of: values))
        difference.needsRecount = difference.rows.count > Summarizer.mostCompared
        return
      }
      let amount: Decimal = summary.value.map { Decimal(number: values[$0]) ?? 0 } ?? 1
      difference.amount += isLeaving ? -amount : amount
      difference.needsRecount = !summary.addsExactly(amount, difference.amount)
    }
    let parents: [RowID] = summary.child.targets(of: values, in: summary.reference)
    // An array may hold one parent twice.
    for id in parents.count > 1 ? Array(Set(parents)) : parents {
      add(to: &differences[SummaryCell(summary: index, id: id), default: Difference()])
    }
  }
}

extension Summary {
  /// Whether two numbers can be added within the 38 digits of a `Decimal`. If their sum were
  /// rounded, subtracting one of them later would not give back the other, and the summary would
  /// drift.
  func addsExactly(_ one: Decimal, _ other: Decimal) -> Bool {
    parent.columns[column].kind == .integer
      || [one, other].allSatisfy { $0.exponent >= -20 && $0.magnitude < 100_000_000_000_000_000 }
  }
}
