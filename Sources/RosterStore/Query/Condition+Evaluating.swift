extension Condition {
  /// Whether a row's values meet a condition that a `RecordedFilter` gave, just as SQL would find.
  func holds(for values: [SQLValue], of table: Table) -> Bool {
    switch self {
    case .all(let parts): parts.allSatisfy { $0.holds(for: values, of: table) }
    case .any(let parts): parts.contains { $0.holds(for: values, of: table) }
    case .not(let part): !part.holds(for: values, of: table)
    case .compare(let left, let comparison, let right):
      comparison.holds(left, right, for: values, of: table)
    case .member(let column, let set): set.contains(table.asRead(values[column], in: column))
    case .refers(let column, let id):
      table.targets(of: values[column], in: column)
        .map((table.columns[column].idKind ?? table.columns[column].kind).canonical).contains(id)
    default: false
    }
  }
}

extension Comparison {
  fileprivate func holds(_ left: Operand, _ right: Operand, for values: [SQLValue], of table: Table)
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
    let (one, other): (SQLValue, SQLValue) = (value(of: left), value(of: right))
    if one.isNull || other.isNull { return self == .equal && one == other }
    if kind == .text, let one = one.text, let other = other.text { return holds(one, other) }
    return holds(kind.key(of: one), kind.key(of: other))
  }
}
