/// Makes sure that today's type reads the values of one column. As long as it reads the specimens
/// just as they were noted, no row is looked at.
struct ColumnReview {
  private let table: Table
  private let column: Int
  private let connection: Connection
  private let facts: ColumnFacts
  private let conversion: ValueConversion
  /// What today's type makes of the specimens. Nil if it cannot read one of them.
  private let today: Set<Fact>?

  /// `format1` is the column's record in a file of that format, which has no table of facts.
  init(
    _ column: Int, of table: Table, on connection: Connection, format1: TableLayout.Column? = nil
  ) throws {
    let coding: ModelCoding = try table.listedCoding()
    let field: Field = coding.fields[column]
    self.table = table
    self.column = column
    self.connection = connection
    facts = ColumnFacts(field.name, of: table.name, on: connection)
    let old = KnownForm(try format1?.factsFromFormat1 ?? facts.all())
    let usage = LabelUsage(column: column, table: table, codec: field.codec, connection: connection)
    conversion = ValueConversion(
      field: field, model: coding.type, old: old, labelsInUse: usage.labels(of:))
    let plain: Set<Fact>? = field.codec.plainFacts
    let specimens: [SQLValue] = plain == nil && format1 == nil ? try facts.specimens() : []
    today = try? specimens.reduce(plain ?? []) { $0.union(try field.codec.trace($1).trace.facts) }
  }

  var isNeeded: Bool { today != old.facts }

  private var old: KnownForm { conversion.old }
  private var field: Field { conversion.field }

  /// Reads every value, fills in new properties, and notes the facts afresh.
  func run() throws {
    let history = History(connection: connection, model: table.name, property: field.name)
    let returnsTo: Int64? = try history.first(where: isOutlineOfThisProgram)
    func refuseIfOlder(_ harm: String) throws {
      guard returnsTo != nil else { return }
      throw RosterError(
        olderProgram: connection.path, model: "\(table.name).\(field.name)", harm: harm)
    }
    var didFill = false
    try note {
      try refuseIfOlder("drop values")
    } fill: { row, value in
      try refuseIfOlder("overwrite values")
      didFill = true
      try connection.run(table.sqlUpdate([table.sqlColumns[column]]), [value, .integer(row)])
    }
    if let returnsTo { return try history.goBack(to: returnsTo) }
    let outline: History.Outline = old.outline
    let isChanged: Bool =
      try !old.isFromFormat1 && !outline.isEmpty && KnownForm(facts.all()).outline != outline
    if didFill || isChanged { try history.leave(outline, didFill: didFill) }
  }

  /// Notes the facts afresh, and changes no value. Throws if one would have to change.
  func renote() throws {
    try note { _, _ in throw Misfit() }
  }

  /// For a file that cannot be written. Throws `obstacle` if a value would have to be filled.
  func runWithoutWriting(obstacle: RosterError) throws {
    // Nothing here can be lost, and a format 1 store in a bundle must still open quickly.
    try scan(limit: old.isFromFormat1 ? 1000 : -1) { _, _, outcome in
      if case .filled = outcome { throw obstacle }
    }
  }

  private func note(
    beforeLoss: () throws -> Void = {}, fill: (_ row: Int64, SQLValue) throws -> Void
  ) throws {
    let plain: Set<Fact>? = field.codec.plainFacts
    try facts.clear()
    try facts.add(plain ?? [])
    try scan(beforeLoss: beforeLoss) { row, value, outcome in
      switch outcome {
      case .fits(let trace) where plain == nil: try facts.add(trace.facts, specimen: value)
      case .filled(let filled, let trace):
        try fill(row, filled)
        try facts.add(trace.facts, specimen: filled)
      default: break
      }
    }
  }

  /// Reads the column's values. At the first that would be lost it calls `beforeLoss`, and throws.
  private func scan(
    limit: Int = -1, beforeLoss: () throws -> Void = {},
    _ body: (_ row: Int64, SQLValue, ValueConversion.Outcome) throws -> Void
  ) throws {
    // A plain type has no facts to learn from values, and without old ones it can find no loss.
    let knowsNothing: Bool = old.facts.isEmpty || (old.isFromFormat1 && field.codec.kind != .json)
    guard field.codec.target == nil, field.codec.plainFacts == nil || !knowsNothing else { return }
    let name: String = table.sqlColumns[column]
    var seen: Set<SQLValue> = []
    try connection.each(
      """
      SELECT \(table.sqlRow), \(table.sqlColumns[table.id]), \(name) FROM \(table.sqlName) \
      NOT INDEXED WHERE \(name) NOTNULL LIMIT \(limit)
      """
    ) { row in
      let value: SQLValue = row[2]
      guard !seen.contains(value) else { return }
      let outcome: ValueConversion.Outcome = conversion.read(value)
      if case .lost(let loss) = outcome {
        try beforeLoss()
        throw MigrationRefusal.error(for: loss, in: field.name, of: table.name, id: row[1])
      }
      // Most columns of enums and small structs repeat a few values.
      if case .fits = outcome, seen.count < 256, value.size < 200 { seen.insert(value) }
      try body(row.integer(0), value, outcome)
    }
  }

  /// Whether the types that this program shares with a past outline are just as they were then, and
  /// the store has moved on in one of them.
  private func isOutlineOfThisProgram(_ past: History.Outline) -> Bool {
    guard let today else { return false }
    let (mine, stored) = (KnownForm(today).outline, old.outline)
    let shared: [String] = mine.keys.filter { past[$0] != nil }
    return shared.allSatisfy { mine[$0] == past[$0] } && shared.contains { mine[$0] != stored[$0] }
  }
}
