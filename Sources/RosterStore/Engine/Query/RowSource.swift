/// Finds the rows that references lead to, as of one commit.
protocol RowSource {
  var context: ReadContext { get }

  func row(withID id: RowID, in table: Table) throws -> Row?
  /// Whether one of the rows that refer to `id` in a column passes the test.
  func hasRow(
    in table: Table, whose column: Int, refersTo id: RowID, passing test: (Row) throws -> Bool
  ) throws -> Bool
}

/// A context finds the rows as they are in its own transaction.
extension ReadContext: RowSource {
  var context: ReadContext { self }

  func hasRow(
    in table: Table, whose column: Int, refersTo id: RowID, passing test: (Row) throws -> Bool
  ) throws -> Bool {
    var isFound = false
    try TableQuery(table, in: self).visitRows(whose: column, refersTo: [id.stored]) { number in
      isFound = try connection.row(table.sqlSelectByRow, [.integer(number)]).map(test) == true
      return !isFound
    }
    return isFound
  }
}

extension RowSource {
  /// The values at the end of a chain of columns. From the second array of references on, each row
  /// is visited only once, so that nested arrays do not multiply the work.
  func values(along chain: [(column: Int, model: ModelTable)], from start: [SQLValue]?)
    throws -> [SQLValue]
  {
    var rows: [[SQLValue]?] = [start]
    var values: [SQLValue] = []
    var arrays: Int = 0
    for (index, (column, model)) in chain.enumerated() {
      let table: Table = model.table
      let coding: ModelCoding = model.coding
      values = rows.map { $0.map { coding.filling($0, from: coding.defaults)[column] } ?? .null }
        .map { table.asRead($0, in: column) }
      guard index + 1 < chain.count else { break }
      let target: Table = chain[index + 1].model.table
      let isList: Bool = table.columns[column].isList
      var ids: [SQLValue] = isList ? values.flatMap { $0.listed ?? [] } : values
      if isList { arrays += 1 }
      if arrays > 1 { ids = Array(Set(ids)) }
      rows = try ids.map {
        try row(withID: RowID($0, as: target.idKind), in: target)
      }
      .filter { $0 != nil || !isList }.map { $0?.values }
    }
    return values
  }
}
