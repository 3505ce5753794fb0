/// The three ways in which a row is written. Each gives one `RowChange`.
extension WriteContext {
  func insert(_ values: consuming [SQLValue], into table: Table) throws {
    try table.prepare(&values)
    try table.coding?.checkReadable(values)
    try standIns.refuse(values, in: table)
    try insert(checked: values, into: table)
  }

  /// Inserts values that have been prepared, and found to be readable.
  ///
  /// `key` is the integer key to give the row, and is ignored if the id is an integer. Without it
  /// the row gets the next key, and so sorts after all rows that it ties with.
  func insert(
    checked values: [SQLValue], into table: Table, key: Int64? = nil, cause: WriteCause = .app
  ) throws {
    if !reader.brokenKeys.isEmpty { try checkBrokenKeys(in: values, of: table, change: nil) }
    do {
      try connection.withStatement(table.sqlInsert) { statement in
        try statement.bind(values)
        for (index, column) in table.derivedColumns.enumerated() {
          try statement.bind(column.value(values), at: values.count + index + 1)
        }
        if !table.hasIntegerID {
          let last: Int = values.count + table.derivedColumns.count + 1
          try statement.bind(key.map(SQLValue.integer) ?? .null, at: last)
        }
        _ = try statement.step()
      }
    } catch let error as RosterError where error.code == .duplicate {
      guard try reader.hasRow(withID: table.id(of: values), in: table) else { throw error }
      throw RosterError(
        .duplicate,
        "Duplicate id: the \(table.name) with id \(values[table.id].label) is already stored.")
    }
    try didWrite(RowChange(table: table, row: connection.lastRowID, new: values, cause: cause))
  }

  /// Writes those of `columns` that differ. False, with nothing written, if none does.
  @discardableResult
  func replace(
    _ row: Row, with values: [SQLValue], columns: [Int]? = nil, in table: Table,
    cause: WriteCause = .app
  ) throws -> Bool {
    guard var change = try change(of: row, to: values, columns: columns, in: table) else {
      return false
    }
    change.cause = cause
    try replace([change])
    return true
  }

  /// What `replace` would write, or nil if that is nothing.
  func change(of row: Row, to values: consuming [SQLValue], columns: [Int]?, in table: Table) throws
    -> RowChange?
  {
    try table.prepare(&values)
    let values = values
    let changed: [Int] = (columns ?? Array(values.indices)).filter {
      values[$0] != row.values[$0] && !table.computed.contains($0)
    }
    guard !changed.isEmpty else { return nil }
    var new: [SQLValue] = row.values
    for column in changed { new[column] = values[column] }
    return RowChange(table: table, row: row.number, old: row.values, new: new, columns: changed)
  }

  /// Writes several rows as if at once, so that they may exchange unique keys.
  func replace(_ changes: [RowChange]) throws {
    for change in changes {
      for observer in observers { try observer.willWrite(change) }
    }
    if changes.count > 1 { try withoutTriggers { try changes.forEach(vacateUniqueKeys) } }
    for change in changes {
      try checkBrokenKeys(in: change.new ?? [], of: change.table, change: change)
      let derived: [DerivedColumn] = change.table.derivedColumns.filter {
        $0.sources.contains(where: change.touches)
      }
      try set(
        change.columns ?? [], and: derived, ofRow: change.row, in: change.table,
        from: change.new ?? [])
      try didWrite(change)
    }
  }

  /// Sets the changed columns of the row's unique keys to NULL, which conflicts with nothing, so
  /// that another row of the same call can take their values.
  private func vacateUniqueKeys(of change: RowChange) throws {
    let table: Table = change.table
    let keys: [Int] = table.layout.uniqueKeys.joined().compactMap(table.column(named:))
    let nulls: [SQLValue] = table.columns.map { _ in .null }
    try set(
      Set(keys).filter(change.touches).sorted(), and: [], ofRow: change.row, in: table, from: nulls)
  }

  /// Removes a row and applies no delete rule. Nil if there was no such row.
  func remove(row: Int64, from table: Table, cause: WriteCause = .app) throws -> RowChange? {
    guard let old = try reader.values(ofRow: row, in: table) else { return nil }
    let change = RowChange(table: table, row: row, old: old, cause: cause)
    for observer in observers { try observer.willWrite(change) }
    try connection.run("DELETE FROM \(table.sqlName) WHERE \(table.sqlRow) = ?", [.integer(row)])
    try didWrite(change)
    return change
  }

  /// Sets some of a row's own and derived columns, without telling the observers.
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
    changeCount += 1
    if !reader.unknownCases.isEmpty { reader.unknownCases = [:] }
    for observer in observers { try observer.didWrite(change) }
    for data in change.table.derived { try data.apply(change, on: connection) }
    for column in change.table.references where change.touches(column) {
      try notePendingReferences(in: column, of: change)
    }
  }

  /// Notes the references that the change adds and that lead to no row yet, to be checked before
  /// the commit. Ids that the row already held are not checked, so one that an outside writer left
  /// dangling may stay.
  private func notePendingReferences(in column: Int, of change: RowChange) throws {
    guard change.new != nil else { return }
    let table: Table = change.table
    let target: Table = try reader.target(of: column, in: table)
    for id in change.targets(in: column).added
    where try !reader.hasRow(withID: id, in: target) {
      pendingReferences.append(.init(table: table, row: change.row, column: column, id: id))
    }
  }
}

extension Table {
  /// Refuses a value that is too large, spells ids and keys one way, and clears computed columns.
  func prepare(_ values: inout [SQLValue]) throws {
    for column in values.indices {
      guard values[column].size <= Limits.valueSize else {
        throw RosterError(
          .limitExceeded,
          """
          \(name).\(columns[column].name) is past the limit of \
          \(Limits.valueSize >> 20) MiB for one value. Store it with addAsset.
          """)
      }
    }
    canonicalize(&values)
    canonicalizeNested(&values)
    clearComputed(in: &values)
  }
}
