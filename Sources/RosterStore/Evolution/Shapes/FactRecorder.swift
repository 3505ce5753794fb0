/// Notes what each written struct and enum shows of its type, so that a later version of the app
/// can tell whether it still reads them all.
final class FactRecorder: RowObserver {
  private let connection: Connection
  private let modelsWithFilledNils: Set<String>
  private let build: Int64?
  private var tables: [(table: Table, columns: [Int: ColumnFacts])] = []

  /// Whether a value has shown a fact that the file did not have.
  private var hasNewFacts: Bool = false

  init(_ connection: Connection, modelsWithFilledNils: Set<String> = [], build: Int64? = nil) {
    self.build = build
    self.connection = connection
    self.modelsWithFilledNils = modelsWithFilledNils
  }

  func didRollBack(_ count: Int) { tables = [] }

  func willCommit() throws {
    if hasNewFacts { try CheckedBuilds(connection: connection).forget(allBut: build) }
  }

  func didWrite(_ change: RowChange) throws {
    for column in change.table.traced where change.touches(column) {
      if let values = change.new {
        try note(values, column: column, ofRow: change.row, in: change.table, isReplacement: true)
      } else {
        try facts(of: change.table)[column]?.withdraw(row: change.row)
      }
    }
    // A filled nil that the app has since written is the app's own value, and must stay.
    guard change.old != nil, modelsWithFilledNils.contains(change.table.name) else { return }
    let nils = FilledNils(connection: connection)
    for column in change.table.columns.indices where change.touches(column) {
      try nils.forget(column: column, row: .integer(change.row), in: change.table)
    }
  }

  /// Refuses the edit if the facts show that some type has read the property. That means a newer
  /// program has written it, and the edit would lose its value.
  func keepsUnreadProperty(in trace: Trace, column: Int, of table: Table) throws -> Bool {
    let facts = ColumnFacts(table.columns[column].name, of: table.name, on: connection)
    guard KnownForm(try facts.all()).wasRead(unreadIn: trace) else { return false }
    throw RosterError(changed: table.name, in: connection.path)
  }

  func didRepair(_ row: Row, in table: Table) throws {
    for column in table.traced {
      try note(row.values, column: column, ofRow: row.number, in: table)
    }
  }

  /// Notes the value of one of the table's `traced` columns.
  func note(
    _ values: [SQLValue], column: Int, ofRow row: Int64, in table: Table,
    isReplacement: Bool = false
  ) throws {
    guard let codec = table.coding?.fields[column].codec, let facts = facts(of: table)[column]
    else {
      return
    }
    try facts.note(values[column], inRow: row, as: codec, isReplacement: isReplacement)
    hasNewFacts = hasNewFacts || facts.hasNewFacts
  }

  private func facts(of table: Table) -> [Int: ColumnFacts] {
    if let known = tables.first(where: { $0.table === table }) { return known.columns }
    var columns: [Int: ColumnFacts] = [:]
    for column in table.traced {
      columns[column] = ColumnFacts(table.columns[column].name, of: table.name, on: connection)
    }
    tables.append((table, columns))
    return columns
  }
}
