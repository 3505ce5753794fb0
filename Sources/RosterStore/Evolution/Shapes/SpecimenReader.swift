/// Reads a column's specimens as today's type, until they have shown every recorded fact.
struct SpecimenReader {
  /// How many rows it tries at each end of the table, where a fact's own rows have gone.
  private static let rowsAtEachEnd: Int = 64

  private let table: Table
  private let sqlSelect: String
  private let codec: Codec
  private let connection: Connection
  /// What the specimens have shown.
  private(set) var shown: Set<Fact> = []
  /// Whether one of them could not be read.
  private(set) var hasFailed: Bool = false
  private(set) var specimens: [SQLValue] = []

  init(_ column: Int, of table: Table, as codec: Codec, on connection: Connection) {
    self.table = table
    self.codec = codec
    self.connection = connection
    sqlSelect = "SELECT \(table.sqlColumns[column]) FROM \(table.sqlName)"
  }

  mutating func read(showing recorded: ColumnFacts) throws {
    for copy in try recorded.copies() { take(copy) }
    let wanted: Set<Fact> = try recorded.all().filter { !$0.isListOfCases }
    var tried: Set<Int64> = []
    for fact in wanted {
      for row in try recorded.rows(showing: fact) where !shown.contains(fact) {
        try take(row: row, unlessAmong: &tried)
      }
    }
    // A row may be listed under another fact than the one that is still missing.
    for fact in wanted {
      for row in try recorded.rows(showing: fact) where !wanted.isSubset(of: shown) {
        try take(row: row, unlessAmong: &tried)
      }
    }
    // If facts are still missing, try the newest rows and then the oldest. Stop once the type is
    // seen to differ, since more rows would tell nothing.
    for direction in ["DESC", "ASC"] {
      try connection.withStatement(
        "\(sqlSelect) ORDER BY \(table.sqlRow) \(direction) LIMIT \(Self.rowsAtEachEnd)"
      ) { rows in
        while isLacking(from: wanted), try rows.step() { take(rows[0]) }
      }
    }
  }

  private func isLacking(from wanted: Set<Fact>) -> Bool {
    !hasFailed && shown.filter { !$0.isListOfCases }.isStrictSubset(of: wanted)
  }

  private mutating func take(row: Int64, unlessAmong tried: inout Set<Int64>) throws {
    guard tried.insert(row).inserted else { return }
    let sql = "\(sqlSelect) WHERE \(table.sqlRow) = ?"
    if let values = try connection.first(sql, [.integer(row)]) { take(values[0]) }
  }

  private mutating func take(_ value: SQLValue) {
    guard !value.isNull else { return }
    let facts: Set<Fact> = codec.shownFacts(in: value).facts
    if facts.isEmpty || !facts.isSubset(of: shown) { specimens.append(value) }
    if facts.isEmpty { hasFailed = true }
    shown.formUnion(facts)
  }
}
