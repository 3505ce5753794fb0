/// Takes back what a step did, as far as nobody has changed it since.
///
/// It works out every row's plannedRow first. Then it removes, edits and restores, in that order, so
/// that each unique key is free before it is needed. No delete rule runs and nothing is validated.
struct Reversal {
  /// A row as it is to be.
  private struct PlannedRow {
    let table: Table
    /// What the step found.
    let state: RowDifference.RowState
    /// Of a row that is to be restored, they lack what is in the history's file until it is written.
    let values: [SQLValue]
    /// The row as it is, unless it is to be restored.
    var current: Row?
    /// Whether it is removed and added again, to take its old place.
    var moves: Bool = false
  }

  private let step: RowDifferences
  private let writer: WriteContext
  private var plannedRows: [PlannedRow] = []
  /// The rows that the step added, and that can go again.
  private var removals: [RowName: (table: Table, row: Row)] = [:]
  /// The rows that the outcomes newly refer to, and whether each is there.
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
    guard let table = reader.tables[difference.table.name],
      table === difference.table || table.columns == difference.table.columns
    else { throw RosterError(changed: difference.table.name, in: writer.connection.path) }
    if let state = difference.before, difference.after == nil {
      // If the id is in use again, that row stands.
      guard try !reader.hasRow(withID: difference.id, in: table) else { return }
      var values: [SQLValue] = state.values.map(\.withoutReading)
      try dropLostReferences(from: &values, of: table, comparedTo: nil)
      return plannedRows.append(PlannedRow(table: table, state: state, values: values))
    }
    guard let current = try reader.row(withID: difference.id, in: table) else { return }
    guard let state = difference.before else {
      guard difference.isUntouched(current.values) else { return }
      // Just what the plan needs, as the rest may be large.
      let references: [SQLValue] = table.columns.indices.map {
        table.references.contains($0) ? current.values[$0] : .null
      }
      removals[difference.name] = (table, Row(number: current.number, values: references))
      return
    }
    var values: [SQLValue] = try values(of: current, in: table, undoing: difference)
    try dropLostReferences(from: &values, of: table, comparedTo: current.values)
    let moves: Bool = difference.isReplacement && current.number == difference.after?.key
    plannedRows.append(
      PlannedRow(table: table, state: state, values: values, current: current, moves: moves))
  }

  /// Each property goes back if it still holds what the step wrote. An array that has changed since
  /// gets back just its references to restored rows.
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

  /// Empties each reference that would come back to a row that has gone meanwhile.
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

  private mutating func mayRefer(to id: RowID, in table: Table) throws -> Bool {
    let name = RowName(id, in: table)
    if let known = targets[name] { return known }
    if step.missing.contains(name) { return true }
    let isThere: Bool = try step.hasRemoved(name) || reader.hasRow(withID: id, in: table)
    targets[name] = isThere
    return isThere
  }

  /// Takes each row out of `removals` that a row which stays will refer to.
  private mutating func keepRowsInUse() throws {
    guard !removals.isEmpty else { return }
    var inUse: [RowName] = Array(targets.keys)
    var planned: [RowName: [SQLValue]] = [:]
    for plannedRow in plannedRows where plannedRow.current != nil {
      planned[RowName(plannedRow.table.id(of: plannedRow.values), in: plannedRow.table)] =
        plannedRow.values
    }
    for (model, names) in Dictionary(grouping: removals.keys, by: \.model) {
      for (table, column) in reader.tables[model].map(writer.referrers) ?? [] {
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
      _ = try writer.remove(row: row.number, from: table)
    }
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
        edits.append(
          RowChange(table: table, row: row.number, old: row.values, new: values, columns: columns))
      }
    }
    try writer.replace(edits)
    for plannedRow in inOrder where plannedRow.current == nil || plannedRow.moves {
      try restore(plannedRow)
    }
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
      try writer.insert(checked: values, into: table, key: state.key)
    } catch let error as RosterError where error.code == .duplicate {
      // Another row may just have taken its place. If it has taken a unique key, this throws too.
      try writer.insert(checked: values, into: table)
    }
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
