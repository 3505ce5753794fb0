/// Reads the parents that head a list's sections.
struct ParentQuery: Sendable {
  /// The reference column of the list's table.
  let link: Int
  /// The columns that this query reads, by the chain of references from the list's table.
  let columnsRead: ColumnsRead
  private let title: SortedProperty
  private let sort: TableSort
  private let condition: Condition

  /// The conditions that the list's filter puts on a row's parent also select the sections. So a
  /// list of one board's cards shows that board's empty columns, and not another board's.
  init(
    link: Int, title: Property, of table: Table, filter: Condition?, in context: ReadContext
  ) throws {
    func ownSort<T: Model>(of _: T.Type) throws -> TableSort {
      try TableSort(T.ownSort, in: context)
    }
    let model = try ModelTable(context.target(of: link, in: table))
    let parent: Table = model.table
    self.link = link
    self.title = try SortedProperty(title, of: model, in: context)
    sort = try ownSort(of: model.coding.type)
    condition = .all(
      (filter?.requirements ?? []).compactMap { requirement in
        if case .related(link, let inner) = requirement { return inner }
        if case .member(link, let ids) = requirement { return .member(parent.id, ids) }
        guard case (link, let id)? = requirement.equality(in: table) else { return nil }
        return .compare(.column(parent.id), .equal, .value(id))
      })
    var read: ColumnsRead = [:]
    try condition.addColumns(to: &read, of: parent, at: [.forward(link)], in: context)
    for property in sort.terms.map(\.property) + [self.title] {
      read[[.forward(link)], default: []].formUnion(property.rootColumns)
      if let next = property.link {
        read[[.forward(link), .forward(next)], default: []].formUnion(property.columnsRead)
      }
    }
    columnsRead = read
  }

  /// Each parent's id and title, in order.
  func parents(in context: ReadContext) throws -> [(value: SQLValue, title: String?)] {
    let table: Table = sort.table
    return try sort.sorted(where: condition, reading: [table.id] + title.rootColumns, in: context) {
      (
        table.id(of: $0.values).stored,
        try title.value(of: $0, in: context).stored?.text
      )
    }
  }
}
