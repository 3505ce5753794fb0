extension WriteContext {
  /// Completes the rows that an outside writer touched: a required property left NULL takes its
  /// `init()` value, and all derived data is made again.
  func repair() throws {
    let models: [ModelTable] = reader.staleTables.isEmpty ? [] : reader.catalog.models
    for model in models where reader.staleTables.contains(model.name) {
      let table: Table = model.table
      try withoutTriggers {
        try withoutCheckingReferences { try rederive(table) { try complete($0, of: model) } }
      }
      try connection.run("DELETE FROM \(FileTables.repairs) WHERE model = ?", [.text(table.name)])
      // A `REPLACE` on an app's own unique index may have removed rows without logging them.
      if reader.tablesWithAppKeys.contains(table.name) {
        try reader.log(of: table).append(.reload)
      }
      changedTables.insert(table.name)
      reader.staleTables.remove(table.name)
    }
    // Switch the triggers only if there is something to write, since that makes SQLite prepare
    // every statement again.
    guard observers.contains(where: \.hasPendingWrites) else { return }
    try withoutTriggers { try writePending(mayRefuse: false) }
  }

  /// Makes the derived data of each row that awaits repair again, from what `read` makes of the
  /// row.
  func rederive(_ table: Table, read: (Row) throws -> [SQLValue]) throws {
    var rows: [Int64] = []
    try connection.each(
      "SELECT row FROM \(FileTables.repairs) WHERE model = ?", [.text(table.name)]
    ) {
      rows.append($0.integer(0))
    }
    for row in rows {
      let values: [SQLValue]? = try connection.row(table.sqlSelectByRow, [.integer(row)]).map(read)
      if let values { try set([], and: table.derivedColumns, ofRow: row, in: table, from: values) }
      for data in table.derived {
        try data.rebuild(row: row, values: values, of: table, on: connection)
      }
    }
  }

  /// Writes what the row lacks, and returns the values that it reads as.
  private func complete(_ row: Row, of model: ModelTable) throws -> [SQLValue] {
    let table: Table = model.table
    let coding: ModelCoding = model.coding
    var values: [SQLValue] = try coding.filling(row.values, from: coding.encode(coding.type.init()))
    table.canonicalize(&values)
    table.canonicalizeNested(&values)
    for observer in observers { try observer.didRepair(row, in: table) }
    do {
      if values != row.values { try replace(row, with: values, in: table, cause: .repair) }
      return values
    } catch let error as RosterError where [.duplicate, .limitExceeded].contains(error.code) {
      // The row stays as it was written, and reads as if it had been completed.
      return coding.filling(row.values, from: coding.defaults)
    }
  }
}
