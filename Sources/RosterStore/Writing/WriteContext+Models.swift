/// Writes of whole models.
extension WriteContext {
  /// Adds or replaces. A stored row that cannot be decoded is not replaced, as it may hold data.
  func save<M: Model>(_ model: M, in table: Table) throws {
    let coding: ModelCoding = try table.listedCoding()
    let values: [SQLValue] = try coding.encode(model)
    let id: SQLValue = table.idKind.canonical(values[table.id])
    guard let row = try reader.row(withID: id, in: table) else {
      return try insert(values, into: table)
    }
    guard row.values != values else { return }
    _ = try coding.decode(row.values, as: M.self)
    try replace(row, with: values, in: table)
  }

  /// Decodes a row, lets `change` edit it, and writes it back.
  func update<M: Model>(_ row: Row, in table: Table, _ change: (inout M) throws -> Void)
    throws -> (model: M, differs: Bool)
  {
    let coding: ModelCoding = try table.listedCoding()
    var model: M = try coding.decode(row.values)
    let id: M.ID = model.id
    try change(&model)
    guard model.id == id else {
      throw RosterError(
        .invalidValue, "The id of the \(table.name) \(id) cannot change. Delete it and add another."
      )
    }
    return (model, try replace(row, with: coding.encode(model), in: table))
  }
}
