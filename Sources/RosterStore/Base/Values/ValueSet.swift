/// A set of stored values of one kind, in which all spellings of a value count as the same: a UUID
/// in either case, or the decimals 1.5 and 1.50.
struct ValueSet: Sendable {
  private let kind: ColumnKind
  let values: Set<SQLValue>

  init(_ values: [SQLValue], kind: ColumnKind) {
    self.kind = kind
    self.values = Set(values.map { ValueSet.identity(of: $0, kind) })
  }

  func contains(_ value: SQLValue) -> Bool { values.contains(ValueSet.identity(of: value, kind)) }

  private static func identity(of value: SQLValue, _ kind: ColumnKind) -> SQLValue {
    kind == .decimal ? kind.key(of: value) : kind.canonical(value)
  }
}
