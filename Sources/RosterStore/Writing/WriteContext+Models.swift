/// Writes of whole models. A property that comes out as it was read keeps its bytes, since they may
/// hold more than this program's type does, such as an enum case that it does not know.
extension WriteContext {
  func add<M: Model>(_ model: M, to table: Table) throws {
    let coding: ModelCoding = try table.listedCoding()
    try coding.validate(model)
    try insert(coding.encode(model), into: table)
  }

  /// Adds or replaces. A stored row that cannot be decoded is not replaced, as it may hold data.
  func save<M: Model>(_ model: M, in table: Table) throws {
    let coding: ModelCoding = try table.listedCoding()
    try coding.validate(model)
    let values: [SQLValue] = try coding.encode(model)
    guard let row = try reader.row(withID: table.idKind.canonical(values[table.id]), in: table)
    else { return try insert(values, into: table) }
    guard row.values != values else { return }
    try standIns.refuse(values, replacing: row.values, in: table)
    _ = try update(row, in: table) { (stored: inout M) in stored = model }
  }

  /// Decodes a row, lets `edit` change it, and writes it back.
  func update<M: Model>(_ row: Row, in table: Table, _ edit: (inout M) throws -> Void) throws
    -> (model: M, differs: Bool)
  {
    let (model, change) = try change(of: row, in: table, edit)
    if let change { try replace([change]) }
    return (model, change != nil)
  }

  /// What `update` would return and write.
  func change<M: Model>(of row: Row, in table: Table, _ edit: (inout M) throws -> Void) throws
    -> (model: M, change: RowChange?)
  {
    let coding: ModelCoding = try table.listedCoding()
    let old: M = try coding.decode(row.values)
    let countBefore: Int = changeCount
    var model = old
    try edit(&model)
    guard model.id == old.id else {
      throw RosterError(
        .invalidValue,
        "The id of the \(table.name) \(old.id) cannot change. Delete it and add another.")
    }
    try coding.validate(model)
    let after: [SQLValue] = try coding.encode(model)
    // If the model as it was read cannot be stored, the edit may be what mends it.
    let before: [SQLValue] = (try? coding.encode(old)) ?? row.values
    let edited: [Int] = after.indices.filter {
      !table.summarized.contains($0) && !coding.fields[$0].codec.isSame(before[$0], after[$0])
    }
    for column in edited where before[column] != row.values[column] {
      try checkKnown(row.values[column], column: column, in: table)
    }
    let current: Row = changeCount == countBefore ? row : try reread(row, in: table, edited: edited)
    let change: RowChange? = try change(of: current, to: after, columns: edited, in: table)
    if let new = change?.new { try coding.checkReadable(new) }
    guard current.values != row.values || !table.summarized.isEmpty else { return (model, change) }
    return (try coding.decode(change?.new ?? current.values), change)
  }

  /// Refuses to replace a value that has a property which only a newer program knows.
  private func checkKnown(_ stored: SQLValue, column: Int, in table: Table) throws {
    let field: Field = try table.listedCoding().fields[column]
    guard table.traced.contains(column), let trace = try? field.codec.trace(stored).trace,
      trace.contains(Trace.unread)
    else { return }
    guard !reader.syncedModels.contains(table.name) else {
      throw RosterError(
        .newerStore,
        """
        This \(table.name).\(field.name) has a property that only a newer version of the app knows, and \
        an edit would drop it from every device. Use that version.
        """)
    }
    let known = KnownForm(try ColumnFacts(field.name, of: table.name, on: connection).all())
    if known.wasRead(trace, at: known.root) {
      throw RosterError(changed: table.name, in: connection.path)
    }
  }

  /// The row as it is after an edit whose closure has itself written through the transaction.
  private func reread(_ row: Row, in table: Table, edited: [Int]) throws -> Row {
    let id: SQLValue = row.values[table.id]
    let current: Row? = try reader.row(withID: id, in: table)
    let clash: Int? = edited.first { current?.values[$0] != row.values[$0] }
    if let current, clash == nil { return current }
    let deed: String =
      clash.flatMap { current == nil ? nil : "changed its \(table.columns[$0].name) too" }
      ?? "deleted it"
    throw RosterError(
      .misuse,
      "While the \(table.name) with id \(id.label) was being updated, the transaction \(deed). Do one after the other."
    )
  }
}
