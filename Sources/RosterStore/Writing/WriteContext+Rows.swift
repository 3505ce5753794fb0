/// The three ways in which a row is written. Each gives one `RowChange`.
extension WriteContext {
  func insert(_ values: consuming [SQLValue], into table: Table) throws {
    try prepare(&values, for: table)
    let values = values
    do {
      try connection.withStatement(table.sqlInsert) { statement in
        try statement.bind(values)
        for (index, column) in table.derivedColumns.enumerated() {
          try statement.bind(column.value(values), at: values.count + index + 1)
        }
        _ = try statement.step()
      }
    } catch let error as RosterError where error.code == .duplicate {
      guard try reader.hasRow(withID: values[table.id], in: table) else { throw error }
      throw RosterError(
        .duplicate,
        "Duplicate id: the \(table.name) with id \(values[table.id].label) is already stored.")
    }
    try didWrite(RowChange(table: table, row: connection.lastRowID, new: values))
  }

  /// Writes the columns that differ. False, with nothing written, if none does.
  @discardableResult
  func replace(_ row: Row, with values: consuming [SQLValue], in table: Table) throws -> Bool {
    try prepare(&values, for: table)
    let values = values
    let changed: [Int] = values.indices.filter { column in
      let (old, new) = (row.values[column], values[column])
      return old != new && table.coding?.fields[column].codec.isSame(old, new) != true
    }
    guard !changed.isEmpty else { return false }
    let change = RowChange(
      table: table, row: row.number, old: row.values, new: values, columns: changed)
    let derived: [DerivedColumn] = table.derivedColumns.filter {
      $0.sources.contains(where: changed.contains)
    }
    for observer in observers { try observer.willWrite(change) }
    try set(changed, and: derived, ofRow: row.number, in: table, from: values)
    try didWrite(change)
    return true
  }

  /// Removes a row and applies no delete rule. Nil if there was no such row.
  func remove(row: Int64, from table: Table) throws -> RowChange? {
    guard let old = try reader.values(ofRow: row, in: table) else { return nil }
    let change = RowChange(table: table, row: row, old: old)
    for observer in observers { try observer.willWrite(change) }
    try connection.run("DELETE FROM \(table.sqlName) WHERE \(table.sqlRow) = ?", [.integer(row)])
    try didWrite(change)
    return change
  }

  /// Sets some of a row's own and derived columns, and tells nobody.
  func set(
    _ columns: [Int], and derived: [DerivedColumn], ofRow row: Int64, in table: Table,
    from values: [SQLValue]
  ) throws {
    let names: [String] = columns.map { table.sqlColumns[$0] } + derived.map(\.name)
    guard !names.isEmpty else { return }
    let arguments: [SQLValue] = columns.map { values[$0] } + derived.map { $0.value(values) }
    try connection.run(table.sqlUpdate(names), arguments + [.integer(row)])
  }

  /// Passes a change on to the observers and to the table's derived data.
  private func didWrite(_ change: RowChange) throws {
    changedTables.insert(change.table.name)
    for observer in observers { try observer.didWrite(change) }
    for data in change.table.derived { try data.apply(change, in: reader) }
    for column in change.table.references where change.touches(column) {
      try notePendingReferences(in: column, of: change)
    }
  }

  /// Only ids that are new to the row must exist, so one left dangling by another writer may stay.
  private func notePendingReferences(in column: Int, of change: RowChange) throws {
    guard let new = change.new else { return }
    let table: Table = change.table
    let target: Table = try reader.target(of: column, in: table)
    let old: [SQLValue] = table.targets(of: change.old?[column] ?? .null, in: column)
    let kept = Set<SQLValue>(old.map(target.idKind.canonical))
    for id in table.targets(of: new[column], in: column)
    where try !kept.contains(id) && !reader.hasRow(withID: id, in: target) {
      pendingReferences.append(.init(table: table, row: change.row, column: column, id: id))
    }
  }

  /// Refuses a value that is too large, and spells ids and keys one way.
  private func prepare(_ values: inout [SQLValue], for table: Table) throws {
    for column in values.indices {
      let size: Int =
        switch values[column] {
        case .text(let text): text.utf8.count
        case .blob(let bytes): bytes.count
        default: 0
        }
      guard size <= Limits.valueSize else {
        throw RosterError(
          .limitExceeded,
          """
          \(table.name).\(table.columns[column].name) is past the limit of \
          \(Limits.valueSize >> 20) MiB for one value. Keep it in a file of its own.
          """)
      }
    }
    table.canonicalize(&values)
  }
}
