/// For each path from a table, the columns that are read of the rows at its end. The empty path
/// stands for the table's own rows.
typealias ColumnsRead = [[Hop]: Set<Int>]

/// What a resolved condition reads.
extension Condition {
  /// The conditions that must all hold for this one to.
  var requirements: [Condition] {
    if case .all(let parts) = self { parts.flatMap(\.requirements) } else { [self] }
  }

  /// The number of rows that this condition selects, if it is a list of integer keys.
  var rowCount: Int? { if case .among(let rows) = self { rows.count } else { nil } }

  /// The column and the value, if this says only that the two are equal.
  func equality(in table: Table) -> (column: Int, value: SQLValue)? {
    switch self {
    case .refers(let column, let id) where !table.columns[column].isList: (column, id.stored)
    case .compare(.column(let column), .equal, .value(let value)),
      .compare(.value(let value), .equal, .column(let column)):
      (column, table.columns[column].kind.canonical(value))
    default: nil
    }
  }

  /// Adds what it reads of `table`, which is at the end of `path`, and of the tables beyond.
  func addColumns(
    to read: inout ColumnsRead, of table: Table, at path: [Hop] = [], in context: ReadContext
  ) throws {
    var own: [Int] = []
    switch self {
    case .all(let parts), .any(let parts):
      for part in parts { try part.addColumns(to: &read, of: table, at: path, in: context) }
    case .not(let part): try part.addColumns(to: &read, of: table, at: path, in: context)
    case .compare(let left, _, let right):
      for case .column(let column) in [left, right] { own.append(column) }
    case .member(let column, _), .refers(let column, _), .test(let column, _): own = [column]
    case .related(let column, let inner):
      own = [column]
      let target: Table = try context.target(of: column, in: table)
      try inner.addColumns(to: &read, of: target, at: path + [.forward(column)], in: context)
    case .having(let reference, let inner):
      own = [table.id]
      let (child, column): (Table, Int) = try context.referringColumn(of: reference)
      let next: [Hop] = path + [.back(model: child.name, column: column)]
      read[next, default: []].insert(column)
      try inner.addColumns(to: &read, of: child, at: next, in: context)
    case .among: break
    case .contains(_, let name): own = table.derivedColumns.first { $0.name == name }?.sources ?? []
    case .paths(let chains, _):
      for chain in chains {
        for step in chain.indices {
          read[path + chain[..<step].map(Hop.forward), default: []].insert(chain[step])
        }
      }
    case .row, .unresolved: own = Array(table.columns.indices)
    }
    read[path, default: []].formUnion(own)
  }
}
