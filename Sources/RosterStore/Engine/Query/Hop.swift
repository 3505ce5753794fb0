/// One step from a row to the rows that are related to it.
enum Hop: Hashable, Sendable {
  /// To the rows that this column of the row refers to.
  case forward(Int)
  /// To the rows of a model that refer to the row in this column of theirs.
  case back(model: String, column: Int)
}

extension ReadContext {
  /// The table that has a reference, and the reference's column.
  func referringColumn(of reference: InverseReference) throws -> (table: Table, column: Int) {
    let model: ModelTable = try catalog.model(reference.model)
    return (model.table, try model.coding.referenceColumn(for: reference.property.keyPath))
  }

  /// The table that some hops lead to.
  func table(at path: some Sequence<Hop>, from start: Table) throws -> Table {
    try path.reduce(start) { table, hop in
      switch hop {
      case .forward(let column): return try target(of: column, in: table)
      case .back(let model, _):
        guard let referring = tables[model] else { throw RosterError(unregistered: model) }
        return referring
      }
    }
  }
}
