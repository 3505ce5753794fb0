extension Condition {
  /// This condition with every key path turned into a column, for a list that runs it often.
  /// `replacing` gets each simple test with its table, and may give another in its place.
  func resolved(
    on table: Table, in context: ReadContext,
    replacing: (Condition, Table) throws -> Condition = { test, _ in test }
  ) throws -> Condition {
    func resolve(_ part: Condition) throws -> Condition {
      try part.resolved(on: table, in: context, replacing: replacing)
    }
    switch self {
    case .all(let parts): return .all(try parts.map(resolve))
    case .any(let parts): return .any(try parts.map(resolve))
    case .not(let inner): return .not(try resolve(inner))
    case .related(let column, let inner):
      let target: Table = try context.target(of: column, in: table)
      return .related(column, try inner.resolved(on: target, in: context, replacing: replacing))
    case .having(let reference, let inner):
      let child: Table = try context.referringColumn(of: reference).table
      return .having(reference, try inner.resolved(on: child, in: context, replacing: replacing))
    case .unresolved(let unresolved):
      return try resolve(unresolved.condition(on: ModelTable(table)))
    default: return try replacing(self, table)
    }
  }
}

extension UnresolvedCondition {
  /// The same test in terms of the table's columns. Conditions inside it stay as they are.
  func condition(on model: ModelTable) throws -> Condition {
    let coding: ModelCoding = model.coding
    switch self {
    case .predicate(let expression, let variable, let inSwift):
      return PredicateTranslator(coding: coding, variables: [variable: .model])
        .condition(for: expression, fallingBackOn: inSwift)
    case .id(let id):
      return .compare(.column(coding.id), .equal, .value(try RowID(id, of: coding.type).stored))
    case .refers(let property, let id):
      let column: Int = try coding.referenceColumn(for: property.keyPath)
      return .refers(column, try RowID(id, of: coding.fields[column].codec.target ?? coding.type))
    case .related(let property, let inner):
      return .related(try coding.referenceColumn(for: property.keyPath), inner)
    case .custom(let custom): return try custom.condition(in: coding)
    case .onListedModel(let inner): return inner
    }
  }
}
