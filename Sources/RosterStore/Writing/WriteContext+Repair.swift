extension WriteContext {
  /// Completes the rows that an outside writer touched: a required property left NULL takes its
  /// `init()` value, and all derived data is made again.
  func repair() throws {
    for table in reader.catalog.tables where reader.staleTables.contains(table.name) {
      let name: [SQLValue] = [.text(table.name)]
      var rows: [Int64] = []
      try connection.each("SELECT row FROM \(Catalog.repairs) WHERE model = ?", name) {
        rows.append($0.integer(0))
      }
      try withoutCheckingReferences { for row in rows { try repair(row, in: table) } }
      try connection.run("DELETE FROM \(Catalog.repairs) WHERE model = ?", name)
      changedTables.insert(table.name)
      reader.staleTables.remove(table.name)
    }
  }

  private func repair(_ row: Int64, in table: Table) throws {
    let values: [SQLValue]? = try reader.values(ofRow: row, in: table).map {
      try complete(Row(number: row, values: $0), in: table)
    }
    if let values { try set([], and: table.derivedColumns, ofRow: row, in: table, from: values) }
    for data in table.derived { try data.rebuild(row: row, values: values, of: table, in: reader) }
  }

  /// Writes what the row lacks, and returns the values that it reads as.
  private func complete(_ row: Row, in table: Table) throws -> [SQLValue] {
    let coding: ModelCoding = try table.listedCoding()
    var values: [SQLValue] = try coding.filling(row.values, from: coding.encode(coding.type.init()))
    table.canonicalize(&values)
    do {
      if values != row.values { try replace(row, with: values, in: table) }
      return values
    } catch let error as RosterError where [.duplicate, .limitExceeded].contains(error.code) {
      // The row stays as it was written, and reads as if it had been completed.
      return coding.filling(row.values, from: coding.defaults)
    }
  }
}
