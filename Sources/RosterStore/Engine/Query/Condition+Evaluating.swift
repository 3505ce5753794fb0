extension Condition {
  /// Evaluates the condition on a row's values in Swift, with the result that SQL would give. It
  /// handles only the conditions that a `RecordedFilter` can hold.
  func holds(for values: [SQLValue], of table: Table) -> Bool {
    switch self {
    case .all(let parts): parts.allSatisfy { $0.holds(for: values, of: table) }
    case .any(let parts): parts.contains { $0.holds(for: values, of: table) }
    case .not(let part): !part.holds(for: values, of: table)
    case .compare(let left, let comparison, let right):
      compare(left, comparison, right, for: values, of: table)
    case .member(let column, let set): set.contains(table.asRead(values[column], in: column))
    case .refers(let column, let id):
      table.targets(of: values, in: column).contains(id)
    default: false
    }
  }

  private func compare(
    _ left: Operand, _ comparison: Comparison, _ right: Operand, for values: [SQLValue],
    of table: Table
  )
    -> Bool
  {
    var kind: ColumnKind = .blob
    func value(of operand: Operand) -> SQLValue {
      switch operand {
      case .value(let value): return value
      case .column(let column):
        kind = table.columns[column].kind
        return table.asRead(values[column], in: column)
      }
    }
    let first: SQLValue = value(of: left)
    let second: SQLValue = value(of: right)
    return comparison.holds(first, second, as: kind)
  }
}
