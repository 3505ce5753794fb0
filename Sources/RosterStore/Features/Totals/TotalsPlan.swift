/// What some totals count, bound to the store's tables. It holds no connection.
///
/// Totals take the filters and groupings of lists, so each grouping is planned as a list with no
/// sort. `ListWrites` then tells which rows a commit concerns.
struct TotalsPlan: Sendable {
  /// A list for each grouping, all with the same filter. One list if there is no grouping.
  private(set) var lists: [ListPlan]
  private(set) var levels: [GroupLevel]
  let measures: [Measure]
  /// The columns that the totals depend on, by table name. They include each table's id.
  let columnsRead: [String: Set<Int>]
  /// Whether a row's share is worked out by the app's code, as for a computed property. Such code
  /// may read the clock, and so give another result for the same values.
  let runsAppCode: Bool

  init<M>(_ settings: TotalsSettings<M>, in context: ReadContext) throws {
    guard settings.groupings.count <= 2 else {
      throw RosterError(
        .invalidQuery, "Totals take at most two groupings, and not \(settings.groupings.count).")
    }
    let groupings: [Grouping<M>?] = settings.groupings.isEmpty ? [nil] : settings.groupings
    let lists: [ListPlan] = try groupings.map {
      try ListPlan(filter: settings.filter, search: nil, sort: [], grouping: $0, in: context)
        .readingParents(after: nil, in: context)
    }
    try self.init(lists, measuring: settings.measured, in: context)
  }

  /// The lists must have no search, apart from one in their filter.
  init(_ lists: [ListPlan], measuring properties: [Property], in context: ReadContext) throws {
    let list: ListPlan = lists[0]
    self.lists = lists
    levels = lists.compactMap(\.grouping).map(GroupLevel.init)
    measures = try properties.map { try Measure($0, of: list.coding) }

    var read: ColumnsRead = [
      []: Set(levels.flatMap(\.columnsRead) + measures.flatMap(\.columnsRead))
    ]
    try list.filter?.addColumns(to: &read, of: list.table, in: context)
    for grouping in levels.map(\.grouping) {
      if let link = grouping.property.link {
        read[[.forward(link)], default: []].formUnion(grouping.property.columnsRead)
      }
      read.merge(grouping.parents?.columnsRead ?? [:]) { $0.union($1) }
    }
    var columnsRead: [String: Set<Int>] = [:]
    for (path, columns) in read {
      let table: Table = try context.table(at: path, from: list.table)
      columnsRead[table.name, default: [table.id]].formUnion(columns)
    }
    self.columnsRead = columnsRead

    let grouped: [SortedProperty] = levels.map(\.grouping.property)
    runsAppCode =
      list.filter?.testsModels == true
      || grouped.contains { $0.column == nil && !$0.coding.type.stores($0.property) }
      || measures.contains { $0.column == nil && !list.coding.type.stores($0.property) }
  }

  var table: Table { lists[0].table }
  var filter: Condition? { lists[0].filter }
  /// The columns of `table` that a row's share follows from.
  var ownColumns: [Int] { columnsRead[table.name]?.sorted() ?? [] }

  /// The row that a commit must mention to matter, by table. See `ListPlan.ownerIDs`.
  var ownerIDs: [String: RowID] {
    lists[0].ownerIDs.filter { name, _ in lists.allSatisfy { $0.ownerIDs[name] != nil } }
  }

  /// The same plan, with each list's sections replaced by those that `sections` has for it.
  func with(_ sections: [SectionTable?]) -> TotalsPlan {
    var plan: TotalsPlan = self
    plan.lists = zip(lists, sections).map { $0.with($1) }
    plan.levels = plan.lists.compactMap(\.grouping).map(GroupLevel.init)
    return plan
  }

  /// What a row adds to the totals, supposing that the filter takes it.
  func share(of row: Row, in rows: some RowSource) throws -> RowShare {
    RowShare(
      values: try levels.map { try $0.values(of: row, in: rows) },
      addends: measures.map { $0.addend(of: row) })
  }

  /// The places that a row with this share is counted in.
  func places(of share: RowShare) -> [GroupPlace] {
    let groups: [[Group]] = zip(levels, share.values).map { $0.groups(of: $1) }
    let sections: [Group] = groups.count == 2 ? groups[0] : [.whole]
    return sections.flatMap { section in
      (groups.last ?? []).map { GroupPlace(section: section, row: $0) }
    }
  }
}

extension Model {
  /// Whether the key path leads through stored properties only.
  fileprivate static func stores(_ property: Property) -> Bool {
    (property.keyPath as? PartialKeyPath<Self>).flatMap(MemoryLayout<Self>.offset) != nil
  }
}
