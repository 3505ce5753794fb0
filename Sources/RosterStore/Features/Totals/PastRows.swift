/// The rows as they were before some writes. It throws `RecountNeeded` where the logs cannot tell.
///
/// Only the columns that the totals read are sure to have their old values.
final class PastRows: RowSource {
  let context: ReadContext
  private let writes: ListWrites
  /// By table name, the old forms of the written rows. Filled when a reference leads to that table.
  private var oldRowsByID: [String: [RowID: Row]] = [:]

  init(before writes: ListWrites, for plan: TotalsPlan, in context: ReadContext) throws {
    for (name, columns) in plan.columnsRead
    where writes.byTable[name]?.hasOldValues(of: columns) != true {
      throw RecountNeeded()
    }
    self.context = context
    self.writes = writes
  }

  /// The row with an integer key. `now` is that row as it stands, or nil if it is gone.
  func row(_ number: Int64, in table: Table, now: Row?) throws -> Row? {
    switch try writes.byTable[table.name]?.past(ofRow: number, now: now?.values) {
    case .values(let values): Row(number: number, values: values)
    case .absent: nil
    case .unknown, nil: throw RecountNeeded()
    }
  }

  func row(withID id: RowID, in table: Table) throws -> Row? {
    guard let written = writes.byTable[table.name] else { throw RecountNeeded() }
    if let old = try oldRows(of: table, written)[id] { return old }
    let now: Row? = try context.row(withID: id, in: table)
    // A written row that had this id before would have been among the old ones.
    return now.flatMap { written.isLogged($0.number) ? nil : $0 }
  }

  func hasRow(
    in table: Table, whose column: Int, refersTo id: RowID, passing test: (Row) throws -> Bool
  ) throws -> Bool {
    guard let written = writes.byTable[table.name] else { throw RecountNeeded() }
    for old in try oldRows(of: table, written).values
    where table.targets(of: old.values, in: column).contains(id) {
      if try test(old) { return true }
    }
    return try context.hasRow(in: table, whose: column, refersTo: id) {
      try !written.isLogged($0.number) && test($0)
    }
  }

  private func oldRows(of table: Table, _ written: WrittenRows) throws -> [RowID: Row] {
    if let known = oldRowsByID[table.name] { return known }
    var rows: [RowID: Row] = [:]
    for number in written.loggedRows {
      let now: Row? = try context.connection.row(table.sqlSelectByRow, [.integer(number)])
      if let old = try row(number, in: table, now: now) { rows[table.id(of: old.values)] = old }
    }
    oldRowsByID[table.name] = rows
    return rows
  }
}
