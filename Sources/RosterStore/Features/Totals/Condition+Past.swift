import Foundation

extension Condition {
  /// Evaluates a resolved condition in Swift, with the result that SQL would give. Unlike SQL, this
  /// can test a row as it was, among the other rows as they were.
  ///
  /// `isNegated` says that the condition stands under an odd number of negations.
  func holds(for row: Row, of table: Table, among rows: some RowSource, isNegated: Bool = false)
    throws -> Bool
  {
    func holds(_ part: Condition, isNegated: Bool) throws -> Bool {
      try part.holds(for: row, of: table, among: rows, isNegated: isNegated)
    }
    let context: ReadContext = rows.context
    var values: [SQLValue] {
      table.coding.map { $0.filling(row.values, from: $0.defaults) } ?? row.values
    }
    switch self {
    case .all(let parts): return try parts.allSatisfy { try holds($0, isNegated: isNegated) }
    case .any(let parts): return try parts.contains { try holds($0, isNegated: isNegated) }
    case .not(let part): return try !holds(part, isNegated: !isNegated)
    case .compare, .member, .refers: return self.holds(for: values, of: table)
    case .related(let column, let inner):
      let target: Table = try context.target(of: column, in: table)
      return try table.targets(of: values, in: column).contains { id in
        guard let parent = try rows.row(withID: id, in: target) else { return false }
        return try inner.holds(for: parent, of: target, among: rows, isNegated: isNegated)
      }
    case .having(let reference, let inner):
      let (child, column): (Table, Int) = try context.referringColumn(of: reference)
      return try rows.hasRow(in: child, whose: column, refersTo: table.id(of: row.values)) {
        try inner.holds(for: $0, of: child, among: rows, isNegated: isNegated)
      }
    case .contains(let runs, let name):
      let derived: SQLValue? = table.derivedColumns.first { $0.name == name }?.value(values)
      let text = Data(derived?.blob ?? [])
      return runs.allSatisfy { text.range(of: Data($0)) != nil }
    case .test(let column, let test): return try test(table.asRead(values[column], in: column))
    case .paths(let paths, let test):
      return try test(
        paths.map { path in
          let tables: [Table] = try path.indices.map {
            try context.table(at: path[..<$0].map(Hop.forward), from: table)
          }
          let chain: [(Int, ModelTable)] = Array(zip(path, try tables.map(ModelTable.init)))
          return try rows.values(along: chain, from: row.values)
        })
    case .row(let test):
      // As in a list, a row that cannot be tested is taken.
      return try context.model(from: row.values, as: ModelTable(table).coding).map(test)
        ?? !isNegated
    case .among, .unresolved: throw RecountNeeded()
    }
  }
}
