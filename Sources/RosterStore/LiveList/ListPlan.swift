/// A live list's query, bound to the store's tables. It holds no connection.
struct ListPlan: Sendable {
  let table: Table
  let coding: ModelCoding
  let grouping: TableGrouping?
  let filter: Condition?
  let search: Condition?
  /// Every table whose writes can change the list.
  let tables: Set<String>
  let sort: TableSort
  /// The chains of references through which a row's place, or its being listed, is decided.
  let paths: Set<[Int]>
  /// Reads just what a row's sort key needs.
  private let sqlProbe: String

  init<M>(
    filter: Filter<M>?, search: Filter<M>?, sort: [Sort<M>], grouping: Grouping<M>?,
    in context: ReadContext
  ) throws {
    let table: Table = try context.catalog.table(M.self)
    self.table = table
    coding = try table.listedCoding()
    self.filter = try filter?.condition.resolved(on: table, in: context)
    self.search = try search?.condition.resolved(on: table, in: context)
    self.sort = try TableSort(sort, in: context)
    self.grouping = try grouping.map { try TableGrouping($0, in: context) }

    let builder = SQLBuilder(table, in: context, isForOneRow: true)
    for condition in [self.filter, self.search] { _ = try builder.whereClause(condition) }
    let properties: [SortedProperty] = self.sort.terms.map(\.property)
    paths = builder.paths.union(
      (properties + [self.grouping?.property]).compactMap { $0?.link.map { [$0] } })
    tables = Set(
      try (paths + table.references.map { [$0] }).flatMap {
        try context.tables(along: $0, from: table).map(\.name)
      } + [table.name])

    let needed: [Int?] = properties.map { $0.link ?? $0.column }
    let columns: [String] = table.columns.indices.map {
      needed.contains($0) || needed.contains(nil) ? table.sqlColumns[$0] : "NULL"
    }
    sqlProbe = """
      SELECT \(table.sqlRow), \(columns.joined(separator: ", ")) FROM \(table.sqlName) \
      WHERE \(table.sqlRow) = ?
      """
  }

  var idKind: ColumnKind { table.idKind }

  /// A row's place within its section, or nil if it is gone.
  func sortKey(ofRow number: Int64, in context: ReadContext) throws -> SortKey? {
    try context.connection.row(sqlProbe, [.integer(number)]).map {
      try sort.key(of: $0, in: context)
    }
  }

  func id(of values: [SQLValue], row: Int64) -> RowID {
    RowID(values[table.id], row: row, kind: idKind)
  }
}
