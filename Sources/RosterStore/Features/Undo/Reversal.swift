/// Takes back what a step did, except for what someone else has changed since.
///
/// It has three stages:
///
/// 1. `plan` decides what becomes of each row. One that the step removed comes back, unless its id
///    is in use again. One that it added goes, unless it has been edited since. In one that it
///    edited, each property goes back if it still holds what the step wrote.
/// 2. `keepRowsInUse` spares each row that was to go, if a row that stays refers to it.
/// 3. `write` removes rows, then edits, then restores, so that each unique key is free before it is
///    needed.
///
/// For example, a step changes a recipe's name and rating, and sync then changes the rating again.
/// Undo puts the old name back, and leaves the rating alone.
///
/// No delete rule runs and no `validate()` is called. A redo is the reversal of an undo.
struct Reversal {
  /// A row that the undo will edit or restore.
  private struct PlannedRow {
    let table: Table
    /// The row as it was before the step.
    let state: RowDifference.RowState
    /// The values to write. In a row that is to be restored, those that are in the `UndoFile` are
    /// NULL here, and are read only when the row is written.
    let values: [SQLValue]
    /// The row as it is stored now. Nil for one that is to be restored.
    var current: Row?
    /// Whether the row has to be removed and added again, to get back its old integer key, or its
    /// values in an app's own columns.
    var moves: Bool = false
  }

  private let step: RowDifferences
  private let writer: WriteContext
  private var plannedRows: [PlannedRow] = []
  /// The rows that the step added, and that the undo will remove.
  private var removals: [RowName: (table: Table, row: Row)] = [:]
  /// The rows to which the undo brings back a reference, and whether each is stored or will be.
  private var targets: [RowName: Bool] = [:]

  private var reader: ReadContext { writer.reader }

  static func undo(_ step: RowDifferences, in writer: WriteContext) throws {
    var reversal = Reversal(step: step, writer: writer)
    for difference in step.rows.values { try reversal.plan(difference) }
    try reversal.keepRowsInUse()
    try writer.withoutCheckingReferences(reversal.write)
  }

  // MARK: Planning

  private mutating func plan(_ difference: RowDifference) throws {
    // The kept values are by column, so they are of no use if the columns have changed since.
    guard let table = reader.tables[difference.table.name],
      table === difference.table || table.columns == difference.table.columns
    else { throw RosterError(changed: difference.table.name, in: writer.connection.path) }
    if let state = difference.before, difference.after == nil {
      // The step removed the row. If its id is in use again, the newer row stays.
      guard try !reader.hasRow(withID: difference.id, in: table) else { return }
      var values: [SQLValue] = state.values.map(\.withoutReading)
      try dropLostReferences(from: &values, of: table, comparedTo: nil)
      return plannedRows.append(PlannedRow(table: table, state: state, values: values))
    }
    guard let current = try reader.row(withID: difference.id, in: table) else { return }
    guard let state = difference.before else {
      // The step added the row. It stays if someone has edited it since.
      guard difference.isUntouched(current.values) else { return }
      // Keep only the references, which `keepRowsInUse` needs. The other values may be large.
      let references: [SQLValue] = table.columns.indices.map {
        table.references.contains($0) ? current.values[$0] : .null
      }
      removals[difference.name] = (table, Row(number: current.number, values: references))
      return
    }
    // The step edited the row, or replaced it with another of the same id.
    var values: [SQLValue] = try values(of: current, in: table, undoing: difference)
    try dropLostReferences(from: &values, of: table, comparedTo: current.values)
    let moves: Bool = difference.isReplacement && current.number == difference.after?.key
    plannedRows.append(
      PlannedRow(table: table, state: state, values: values, current: current, moves: moves))
  }

  /// The row's values with the step's edit undone. A property goes back only if it still holds what
  /// the step wrote. An array of references that has changed since keeps that change, and regains
  /// only its references to rows that the step removed.
  private func values(of row: Row, in table: Table, undoing difference: RowDifference) throws
    -> [SQLValue]
  {
    var values: [SQLValue] = row.values
    for column in difference.columns {
      if .inMemory(values[column]) == difference.after?.values[column] {
        values[column] = try difference.before?.values[column].read() ?? .null
      } else if table.columns[column].isList {
        let target: Table = try reader.target(of: column, in: table)
        values[column] = difference.list(values[column], in: column) {
          step.hasRemoved(RowName($0, in: target))
        }
      }
    }
    // A hand-written decoder may refuse a mixture of old and new values.
    if let coding = table.coding, (try? coding.checkReadable(row.values)) != nil {
      try coding.checkReadable(values)
    }
    return values
  }

  /// Leaves out each reference that the undo would bring back, if its target has since been
  /// deleted. Throws if such a reference is required.
  private mutating func dropLostReferences(
    from values: inout [SQLValue], of table: Table, comparedTo current: [SQLValue]?
  ) throws {
    for column in table.ownReferences where values[column] != current?[column] {
      let target: Table = try reader.target(of: column, in: table)
      let change = RowChange(table: table, row: 0, old: current, new: values)
      let lost: [RowID] = try change.targets(in: column).added
        .filter { try !mayRefer(to: $0, in: target) }
      guard let first = lost.first else { continue }
      guard table.columns[column].isOptional || table.columns[column].isList else {
        throw RosterError(
          .missingReference,
          """
          The \(table.name) with id \(values[table.id].label) cannot go back, since its \
          \(table.columns[column].name), the \(target.name) with id \(first.label), has been deleted.
          """)
      }
      values[column] = table.releasing(
        Set(lost), from: values[column], in: column)
    }
  }

  /// Whether a reference to this row may come back: the row is stored, or this undo restores it, or
  /// the reference was dangling even before the step.
  private mutating func mayRefer(to id: RowID, in table: Table) throws -> Bool {
    let name = RowName(id, in: table)
    if let known = targets[name] { return known }
    if step.missing.contains(name) { return true }
    let isThere: Bool = try step.hasRemoved(name) || reader.hasRow(withID: id, in: table)
    targets[name] = isThere
    return isThere
  }

  /// Takes a row out of `removals` if, after the undo, a row that stays will refer to it.
  private mutating func keepRowsInUse() throws {
    guard !removals.isEmpty else { return }
    var inUse: [RowName] = Array(targets.keys)
    var planned: [RowName: [SQLValue]] = [:]
    for plannedRow in plannedRows where plannedRow.current != nil {
      planned[RowName(plannedRow.table.id(of: plannedRow.values), in: plannedRow.table)] =
        plannedRow.values
    }
    // Find the stored rows that refer to one of the removals, and are not removed themselves.
    for (model, names) in Dictionary(grouping: removals.keys, by: \.model) {
      guard let target: Table = reader.tables[model] else { continue }
      for (table, column) in writer.referrers(of: target) {
        for key in try TableQuery(table, in: reader).rows(
          whose: column, refersTo: names.map(\.id.stored))
        {
          guard let values = try reader.values(ofRow: key, in: table) else { continue }
          let name = RowName(table.id(of: values), in: table)
          if removals[name] == nil {
            inUse += try references(of: planned[name] ?? values, in: table)
          }
        }
      }
    }
    // A row that is spared in turn keeps the rows that it refers to.
    while let name = inUse.popLast() {
      guard let kept = removals.removeValue(forKey: name) else { continue }
      inUse += try references(of: kept.row.values, in: kept.table)
    }
  }

  private func references(of values: [SQLValue], in table: Table) throws -> [RowName] {
    try table.ownReferences.flatMap { column in
      let target: Table = try reader.target(of: column, in: table)
      return table.targets(of: values, in: column).map { RowName($0, in: target) }
    }
  }

  // MARK: Writing

  private func write() throws {
    for (table, row) in removals.values.sorted(by: { $0.row.number < $1.row.number }) {
      _ = try writer.remove(row: row.number, from: table, cause: cause(ofRemoving: row, in: table))
    }
    // In the order of their old keys, so that rows which need new keys keep their order.
    let keys: [Int64] = plannedRows.map(\.state.key)
    let inOrder: [PlannedRow] = keys.indices.sorted { keys[$0] < keys[$1] }.map { plannedRows[$0] }
    var edits: [RowChange] = []
    for plannedRow in inOrder {
      guard let row = plannedRow.current else { continue }
      let table: Table = plannedRow.table
      let values: [SQLValue] = plannedRow.values
      let columns: [Int] = values.indices.filter { values[$0] != row.values[$0] }
      if plannedRow.moves {
        _ = try writer.remove(row: row.number, from: table)
      } else if !columns.isEmpty {
        var change = RowChange(
          table: table, row: row.number, old: row.values, new: values, columns: columns)
        change.cause = try cause(of: change)
        edits.append(change)
      }
    }
    try writer.replace(edits)
    for plannedRow in inOrder where plannedRow.current == nil || plannedRow.moves {
      try restore(plannedRow)
    }
  }

  /// A redo of a delete removes the cascade's rows itself, and says so as the rule did.
  private func cause(ofRemoving row: Row, in table: Table) throws -> WriteCause {
    for column in table.ownReferences where table.columns[column].onDelete == .cascade {
      let target: Table = try reader.target(of: column, in: table)
      let parent: RowID? = table.targets(of: row.values, in: column).first
      if let parent, removals[RowName(parent, in: target)] != nil { return .deleteRule(target) }
    }
    return .app
  }

  /// Likewise for an edit that only lets go of rows which are removed.
  private func cause(of change: RowChange) throws -> WriteCause {
    var cause: WriteCause = .app
    for column in change.columns ?? [] {
      guard change.table.columns[column].onDelete == .nullify else { return .app }
      let target: Table = try reader.target(of: column, in: change.table)
      let (added, removed) = change.targets(in: column)
      let followsRule: Bool = removed.allSatisfy { removals[RowName($0, in: target)] != nil }
      guard added.isEmpty, !removed.isEmpty, followsRule else { return .app }
      cause = .deleteRule(target)
    }
    return cause
  }

  private func restore(_ plannedRow: PlannedRow) throws {
    let table: Table = plannedRow.table
    let state: RowDifference.RowState = plannedRow.state
    var values: [SQLValue] = plannedRow.values
    for (column, kept) in state.values.enumerated()
    where plannedRow.current == nil && kept.filedSize > 0 {
      values[column] = try kept.read()
    }
    table.clearComputed(in: &values)
    do {
      try writer.insert(checked: values, into: table, key: state.key, cause: .undo)
    } catch let error as RosterError where error.code == .duplicate {
      // Another row may have taken the integer key, so try a new one. If the clash was over a
      // unique key, this throws too.
      try writer.insert(checked: values, into: table, cause: .undo)
    }
    // Put back the values in the columns that an app's own SQL has added, where those still exist.
    guard !state.appValues.isEmpty else { return }
    let names: [String] = try table.appColumns(on: writer.connection).filter(
      state.appValues.keys.contains)
    guard !names.isEmpty, let key = try reader.key(ofRowWithID: table.id(of: values), in: table)
    else {
      return
    }
    let arguments: [SQLValue] =
      try names.compactMap { try state.appValues[$0]?.read() } + [.integer(key)]
    try writer.withoutTriggers {
      try writer.connection.run(table.sqlUpdate(names.map(\.quoted)), arguments)
    }
  }
}
