/// Makes sure that today's type reads the stored values of one column.
///
/// 1. `init` decodes the column's specimens with today's type, and collects the facts they show.
/// 2. If those are the recorded facts, the type has not changed, and no other row is read.
/// 3. If only an enum's list of cases differs, `run` records the new list.
/// 4. Otherwise `readEveryValue` passes each value through `ValueConversion`. It throws at the
///    first loss, fills in new properties, and records the facts afresh.
///
/// `runWithoutWriting` and `checkSpecimens` take the place of the last two stages where the file is
/// not to be written. A review describes the file as `init` found it, so use it only in that
/// transaction, on that connection's thread.
struct ColumnReview {
  private let table: Table
  private let column: Int
  private let connection: Connection
  private let facts: ColumnFacts
  private let conversion: ValueConversion
  /// The facts that today's type shows, in the specimens that it can read.
  private let today: Set<Fact>
  private let readsEverySpecimen: Bool
  private let specimens: [SQLValue]

  /// `given` are the column's facts, for a file that has no table of them and so no specimens.
  init(_ column: Int, of model: ModelTable, on connection: Connection, given: Set<Fact>? = nil)
    throws
  {
    let field: Field = model.coding.fields[column]
    table = model.table
    self.column = column
    self.connection = connection
    facts = ColumnFacts(field.name, of: table.name, on: connection)
    let old = KnownForm(try given ?? facts.all())
    let usage = LabelUsage(column: column, table: table, codec: field.codec, connection: connection)
    conversion = ValueConversion(
      field: field, model: model.coding.type, old: old, gaps: Format1Gaps(in: old, usage: usage))
    var reader = SpecimenReader(column, of: table, as: field.codec, on: connection)
    if field.codec.plainFacts == nil, given == nil { try reader.read(showing: facts) }
    today = field.codec.plainFacts ?? reader.shown
    readsEverySpecimen = !reader.hasFailed
    specimens = reader.specimens
  }

  /// Whether the recorded facts are out of date, so that `run` has work to do.
  var isNeeded: Bool { !readsEverySpecimen || today != old.facts }

  /// Whether today's type may read some stored value differently. False if the only difference is
  /// in an enum's list of cases, and affects no case that is stored.
  var mayReadDifferently: Bool {
    !readsEverySpecimen || !today.symmetricDifference(old.facts).allSatisfy(\.isListOfCases)
  }

  private var old: KnownForm { conversion.old }
  private var field: Field { conversion.field }

  /// Brings the facts up to date, and reads every value if it has to. Returns whether it filled any.
  func run() throws -> Bool {
    guard !mayReadDifferently else { return try readEveryValue() }
    try facts.replaceListsOfCases(with: today.filter(\.isListOfCases))
    return false
  }

  /// Reads every value, fills in new properties, and notes the facts afresh. Returns whether it
  /// filled any.
  func readEveryValue() throws -> Bool {
    let history = History(connection: connection, model: table.name, property: field.name)
    let nils = FilledNils(connection: connection)
    // Not nil if this program is an older build, which may open the store only if it changes no
    // value.
    let returnsTo: Int64? = try history.first(where: isSignatureOfThisProgram)
    func refuseIfOlder(_ harm: String) throws {
      guard returnsTo != nil else { return }
      throw RosterError(
        olderProgram: connection.path, model: "\(table.name).\(field.name)", harm: harm)
    }
    // Put back the nils that an earlier upgrade filled in, where today's type can hold them again.
    try nils.restore(column: column, in: table) { original in
      guard !original.isNull else { return false }
      switch conversion.read(original) {
      case .fits, .filled(_, _, overwritesNil: false): return true
      case .filled, .spoiled, .lost: return false
      }
    }
    var didFill = false
    let plain: Set<Fact>? = field.codec.plainFacts
    try facts.clear()
    try facts.add(plain ?? [])
    let refuseLoss: () throws -> Void = { try refuseIfOlder("drop values") }
    try scan(beforeLoss: refuseLoss) { row, value, outcome in
      switch outcome {
      case .filled(let filled, let trace, let overwritesNil):
        try refuseIfOlder("overwrite values")
        didFill = true
        try connection.run(table.sqlUpdate([table.sqlColumns[column]]), [filled, .integer(row)])
        if overwritesNil {
          try nils.note(value, filledAs: filled, column: column, row: row, in: table)
        }
        try facts.note(ShownFacts(trace, of: filled), of: filled, inRow: row)
      case .fits(let trace) where plain == nil:
        try facts.note(ShownFacts(trace, of: value), of: value, inRow: row)
      case .spoiled where plain == nil: try facts.note(value, inRow: row, as: field.codec)
      default: break
      }
    }
    if let returnsTo {
      try history.goBack(to: returnsTo)
      return false
    }
    // Record the old signature, so that the build that had it is recognized as older from now on.
    let signature: ModelSignature = old.signature
    let isChanged: Bool =
      try conversion.gaps == nil && !signature.isEmpty
      && KnownForm(facts.all()).signature != signature
    if didFill || isChanged { try history.leave(signature, didFill: didFill) }
    return didFill
  }

  /// For a file that cannot be written. Throws `obstacle` if a value would have to be filled.
  func runWithoutWriting(obstacle: RosterError) throws {
    try scan(limit: conversion.gaps?.rowsToCheckWithoutWriting ?? -1) { _, _, outcome in
      if case .filled = outcome { throw obstacle }
    }
  }

  /// For a program that only reads, and so may leave properties out. It throws if the specimens
  /// would be read wrongly, and `obstacle` if they have yet to be given a new property.
  func checkSpecimens(obstacle: RosterError) throws {
    var conversion: ValueConversion = conversion
    conversion.allowsGoneKeys = true
    for specimen in specimens {
      let isReadable: Bool = (try? field.codec.decode(specimen)) != nil
      switch conversion.read(specimen) {
      case .filled where !isReadable: throw obstacle
      case .lost(let loss) where isReadable:
        throw RosterError(
          .needsMigration,
          """
          \(table.name).\(field.name)\(loss.path) \(loss.cause). Declare it as the app that writes \
          \(connection.path) does.
          """)
      default: break
      }
    }
  }

  /// Reads the column's values. At the first that would be lost it calls `beforeLoss`, and throws.
  private func scan(
    limit: Int = -1, beforeLoss: () throws -> Void = {},
    _ body: (_ row: Int64, SQLValue, ValueConversion.Verdict) throws -> Void
  ) throws {
    // References need no scan, as the layout describes them. Nor does a plain type, such as `Int`,
    // with no usable old facts: its values teach nothing, and cannot show a loss.
    let knowsNothing: Bool =
      old.facts.isEmpty || (conversion.gaps != nil && field.codec.kind != .json)
    let isPointless: Bool = field.codec.plainFacts != nil && knowsNothing
    guard field.codec.target == nil, !isPointless else { return }
    let name: String = table.sqlColumns[column]
    var seen: [SQLValue: ValueConversion.Verdict] = [:]
    try connection.each(
      """
      SELECT \(table.sqlRow), \(table.sqlColumns[table.id]), \(name) FROM \(table.sqlName) \
      NOT INDEXED WHERE \(name) NOTNULL LIMIT \(limit)
      """
    ) { row in
      let value: SQLValue = row[2]
      let outcome: ValueConversion.Verdict = seen[value] ?? conversion.read(value)
      if case .lost(let loss) = outcome {
        try beforeLoss()
        throw MigrationRefusal.error(for: loss, in: field.name, of: table.name, id: row[1])
      }
      // Most columns of enums and small structs repeat a few values.
      if case .fits = outcome, seen.count < 256, value.size < 200 { seen[value] = outcome }
      try body(row.integer(0), value, outcome)
    }
  }

  /// Whether this program is the older build that left a past signature. It is if the types that
  /// both have are the same in both, and the store has since changed one of those types.
  private func isSignatureOfThisProgram(_ past: ModelSignature) -> Bool {
    let mine: ModelSignature = KnownForm(today).signature
    let stored: ModelSignature = old.signature
    let shared: [String] = mine.keys.filter { past[$0] != nil }
    return shared.allSatisfy { mine[$0] == past[$0] } && shared.contains { mine[$0] != stored[$0] }
  }
}
