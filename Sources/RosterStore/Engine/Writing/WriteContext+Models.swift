/// Writes of whole models. A property that comes out as it was read keeps its bytes, since they may
/// hold more than this program's type does, such as an enum case that it does not know.
extension WriteContext {
  func add<M: Model>(_ model: M, to target: ModelTable) throws {
    try target.coding.validate(model)
    try insert(target.coding.encode(model), into: target.table)
  }

  /// Adds or replaces. A stored row that cannot be decoded is not replaced, as it may hold data.
  func save<M: Model>(_ model: M, in target: ModelTable) throws {
    let table: Table = target.table
    try target.coding.validate(model)
    let values: [SQLValue] = try target.coding.encode(model)
    guard let row = try reader.row(withID: table.id(of: values), in: table)
    else { return try insert(values, into: table) }
    guard row.values != values else { return }
    try standIns.refuse(values, replacing: row.values, in: table)
    _ = try update(row, in: target) { (stored: inout M) in stored = model }
  }

  /// Decodes a row, lets `edit` change it, and writes it back.
  func update<M: Model>(_ row: Row, in target: ModelTable, _ edit: (inout M) throws -> Void) throws
    -> (model: M, differs: Bool)
  {
    let (model, change) = try change(of: row, in: target, edit)
    if let change { try replace([change]) }
    return (model, change != nil)
  }

  /// What `update` would return and write.
  func change<M: Model>(of row: Row, in target: ModelTable, _ edit: (inout M) throws -> Void) throws
    -> (model: M, change: RowChange?)
  {
    let table: Table = target.table
    let coding: ModelCoding = target.coding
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
    var after: [SQLValue] = try coding.encode(model)
    // If the model as it was read cannot be encoded, the edit may be what mends it, so fall back on
    // the stored values. Otherwise compare two encodings, so that only real edits count.
    let before: [SQLValue] = (try? coding.encode(old)) ?? row.values
    let edited: [Int] = after.indices.filter {
      !table.computed.contains($0) && !coding.fields[$0].codec.isSame(before[$0], after[$0])
    }
    for column in edited where before[column] != row.values[column] {
      guard try keepsUnreadProperties(of: row.values[column], column: column, in: target) else {
        continue
      }
      let codec: Codec = coding.fields[column].codec
      after[column] = codec.keepingUnreadProperties(of: row.values[column], in: after[column])
    }
    let current: Row = changeCount == countBefore ? row : try reread(row, in: table, edited: edited)
    let change: RowChange? = try change(of: current, to: after, columns: edited, in: table)
    if let new = change?.new { try coding.checkReadable(new) }
    // Decode again if the row may hold more than `model` does: computed columns, or what the
    // closure wrote through the transaction.
    guard current.values != row.values || !table.computed.isEmpty else { return (model, change) }
    return (try coding.decode(change?.new ?? current.values), change)
  }

  /// Whether the stored value has a property which this program does not know, and an edit is to keep
  /// it. An observer may refuse the edit instead.
  private func keepsUnreadProperties(of stored: SQLValue, column: Int, in model: ModelTable) throws
    -> Bool
  {
    guard model.table.traced.contains(column),
      let trace = try? model.coding.fields[column].codec.trace(stored).trace,
      trace.contains(.unread)
    else { return false }
    let answers: [Bool] = try observers.map {
      try $0.keepsUnreadProperty(in: trace, column: column, of: model.table)
    }
    return answers.contains(true)
  }

  /// Reads the row again, after an edit whose closure has itself written through the transaction.
  /// Throws if that write deleted the row, or changed one of the `edited` columns.
  private func reread(_ row: Row, in table: Table, edited: [Int]) throws -> Row {
    let id: SQLValue = row.values[table.id]
    let current: Row? = try connection.row(table.sqlSelectByID, [id])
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
