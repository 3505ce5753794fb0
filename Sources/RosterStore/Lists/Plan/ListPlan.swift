/// A live list's query, bound to the store's tables. It holds no connection.
struct ListPlan: Sendable {
  let model: ModelTable
  private(set) var grouping: TableGrouping?
  private(set) var filter: Condition?
  private(set) var search: Condition?
  /// The search as the caller gave it, if it is of a kind that `narrowsSearch` can compare.
  private let customSearch: (any CustomCondition)?
  /// Every table whose writes can change the list.
  let tables: Set<String>
  let sort: TableSort
  /// The columns of related rows on which the filter, search, sort and grouping depend.
  let columnsRead: ColumnsRead
  /// The columns in which the filter allows just one value, each with that value.
  let fixedValues: [Int: SQLValue]
  /// The owner's id, under the name of each table whose writes matter only if they mention it.
  ///
  /// A list has an owner if its filter makes all rows refer to one row, as a chat's messages do.
  /// The writer uses this to skip the list when it writes another owner's rows.
  private(set) var ownerIDs: [String: RowID] = [:]
  /// Reads just what a row's sort key needs.
  private let sqlSortKey: String
  /// Reads a row's id, and what its sort key and its section need.
  private let sqlPlace: String

  init<M>(
    filter: Filter<M>?, search: Filter<M>?, typed: String = "", sort: [Sort<M>],
    grouping: Grouping<M>?, in context: ReadContext
  ) throws {
    model = try context.catalog.model(M.self)
    let table: Table = model.table
    self.filter = try filter?.condition.resolved(on: table, in: context)
    self.search = try search?.condition.resolved(on: table, in: context)
    customSearch =
      if case .unresolved(.custom(let custom))? = search?.condition { custom } else { nil }
    self.sort = try TableSort(sort, filters: [search, filter], typed: typed, in: context)
    let resolved: Condition? = self.filter
    self.grouping = try grouping.map { try TableGrouping($0, filter: resolved, in: context) }

    var read: ColumnsRead = [:]
    let scored: Condition? = try self.sort.score?.key.reads.resolved(on: table, in: context)
    for condition in [self.filter, self.search, scored] {
      try condition?.addColumns(to: &read, of: table, in: context)
    }
    let properties: [SortedProperty] = self.sort.terms.map(\.property)
    for property in properties + [self.grouping?.property].compactMap({ $0 }) {
      guard let link = property.link else { continue }
      read[[.forward(link)], default: []].formUnion(property.columnsRead)
    }
    // The empty path stands for the list's own row, and any write to that is looked at anyway.
    read[[]] = nil
    columnsRead = read
    let equalities: [(Int, SQLValue)] =
      self.filter?.requirements.compactMap { $0.equality(in: table) } ?? []
    fixedValues = Dictionary(equalities) { first, _ in first }
    let sorted: [Int] = properties.flatMap(\.rootColumns)
    sqlSortKey = table.sqlSelectByRow(only: sorted)
    sqlPlace = table.sqlSelectByRow(
      only: sorted + [table.id] + (self.grouping?.property.rootColumns ?? []))

    let readForSections: ColumnsRead = self.grouping?.parents?.columnsRead ?? [:]
    let paths: [[Hop]] =
      Array(read.keys) + readForSections.keys + table.references.map { [.forward($0)] }
    let targets: [(path: [Hop], name: String)] = try paths.map {
      ($0, try context.table(at: $0, from: table).name)
    }
    tables = Set(targets.map(\.name) + [table.name])
    guard let column = ownerColumn else { return }
    // A table qualifies unless the list also reaches it by a path other than the owner column.
    let toOwner: [Hop] = [.forward(column)]
    for name in tables where targets.allSatisfy({ $0.name != name || $0.path == toOwner }) {
      ownerIDs[name] = fixedID(in: column)
    }
  }

  var table: Table { model.table }
  var coding: ModelCoding { model.coding }

  /// The one id that the filter allows in a reference column.
  func fixedID(in column: Int) -> RowID? {
    fixedValues[column].map { RowID($0, as: table.columns[column].kind) }
  }

  /// The reference column in which the filter allows just one id, if there is one.
  var ownerColumn: Int? { table.references.first { fixedValues[$0]?.isNull == false } }

  /// Whether the list shows all of its owner's rows, or all of the table's if it has no owner. That
  /// is, it has no search and no other condition.
  var takesAllOfItsOwner: Bool {
    search == nil && filter?.requirements.count ?? 0 == (ownerColumn == nil ? 0 : 1)
  }

  /// The same list, with its search as a part of the filter.
  func withSearchInFilter() -> ListPlan {
    guard let search else { return self }
    var plan: ListPlan = self
    plan.filter = filter.map { $0 && search } ?? search
    plan.search = nil
    return plan
  }

  /// The same list, with only these rows. The filter and the search must take them all. The result
  /// is valid only in this transaction.
  func taking(only rows: [Int64]) -> ListPlan {
    var plan: ListPlan = self
    plan.filter = .among(rows)
    plan.search = nil
    return plan
  }

  /// The same plan, with a filter that the features have made quicker, as the search index does.
  /// The result is valid only in this transaction.
  func spedUp(in context: ReadContext) throws -> ListPlan {
    var plan: ListPlan = self
    plan.filter = try TableQuery(table, in: context).spedUp(filter)
    return plan
  }

  /// The same plan, after reading again the parents that head its sections. `old` is the previous
  /// sections, and `written` has the ids of the parents that may have moved since.
  func readingParents(
    after old: SectionTable?, written: Set<RowID> = [], in context: ReadContext
  )
    throws -> ListPlan
  {
    guard let parents = try grouping?.parents?.parents(in: context) else { return self }
    return with(SectionTable(parents, after: old, written: Set(written.map(\.stored))))
  }

  /// The same list, with these sections if it is grouped by parents or cases.
  func with(_ sections: SectionTable?) -> ListPlan {
    var plan: ListPlan = self
    plan.grouping?.sections = sections ?? grouping?.sections
    return plan
  }

  /// The sections to show even if they have no rows.
  var fixedSections: SectionTable? { grouping?.includesEmpty == true ? grouping?.sections : nil }

  /// Whether its search can find only rows that an earlier plan's found.
  func narrowsSearch(of earlier: ListPlan) -> Bool {
    guard let customSearch, let earlierSearch = earlier.customSearch else { return false }
    return customSearch.narrows(earlierSearch)
  }

  var idKind: ColumnKind { table.idKind }

  /// A row's place within its section, or nil if it is gone.
  func sortKey(ofRow number: Int64, in context: ReadContext) throws -> SortKey? {
    try context.connection.row(sqlSortKey, [.integer(number)]).map {
      try sort.key(of: $0, in: context)
    }
  }

  /// Where a row belongs if the list takes it. Nil if it is gone.
  func placedRow(_ number: Int64, in context: ReadContext) throws -> PlacedRow? {
    guard let row = try context.connection.row(sqlPlace, [.integer(number)]) else { return nil }
    let group: Group? = try grouping.map {
      try $0.group(of: $0.property.value(of: row, in: context))
    }
    let place = RowPlace(group: group ?? .whole, key: try sort.key(of: row, in: context))
    return PlacedRow(row: number, id: id(of: row.values, row: number), place: place)
  }

  /// The row with this id, if the filter and the search take it.
  func placedRow(withID id: RowID, in context: ReadContext) throws -> PlacedRow? {
    guard let row = try context.key(ofRowWithID: id, in: table) else { return nil }
    return try TableQuery(table, in: context).withTest(of: withSearchInFilter().filter) { isTaken in
      try isTaken(row) ? placedRow(row, in: context) : nil
    }
  }

  func id(of values: [SQLValue], row: Int64) -> RowID {
    RowID(listing: values[table.id], row: row, kind: idKind)
  }
}
