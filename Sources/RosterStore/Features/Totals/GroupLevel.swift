/// One of the groupings that totals go by. Unlike a list's, it may put a row in several groups.
struct GroupLevel: Sendable {
  let grouping: TableGrouping
  /// The one column from which a row's groups follow. Nil if that takes the decoded model.
  let source: Int?

  init(_ grouping: TableGrouping) {
    let property: SortedProperty = grouping.property
    self.grouping = grouping
    source =
      grouping.rule == .each
      ? property.coding.column(for: property.property.keyPath, use: .query)
      : property.link ?? property.column
  }

  /// The columns of the counted table that `values(of:in:)` needs.
  var columnsRead: [Int] { source.map { [$0] } ?? grouping.property.rootColumns }

  /// The values by which a row is grouped: one, or for `each` any number.
  func values(of row: Row, in rows: some RowSource) throws -> [SortValue] {
    let property: SortedProperty = grouping.property
    guard grouping.rule == .each else { return [try property.value(of: row, in: rows)] }
    if let source { return elements(stored: row.values[source], in: source) }
    return try rows.context.model(from: row.values, as: property.coding).map(elements(of:)) ?? []
  }

  /// The groups of those values. A row whose array has an element twice is in that group once.
  func groups(of values: [SortValue]) -> [Group] {
    var groups: [Group] = []
    for group in values.map(grouping.group).sorted(by: { $0.key < $1.key })
    where groups.last?.key != group.key {
      groups.append(group)
    }
    return groups
  }

  /// A condition that takes the rows of one group.
  func condition(for group: Group) -> Condition {
    guard grouping.rule == .each else { return grouping.condition(for: group) }
    @Sendable func includesGroup(_ elements: [SortValue]) -> Bool {
      elements.contains { grouping.group(of: $0).key == group.key }
    }
    guard let source else { return .row { includesGroup(elements(of: $0)) } }
    let column: TableLayout.Column = grouping.property.table.columns[source]
    if column.isList, let id = group.value.stored {
      return .refers(source, RowID(id, as: column.targetIDKind))
    }
    return .test(source) { includesGroup(elements(stored: $0, in: source)) }
  }

  /// A group's value of the grouped property. For `each`, a collection of just its element.
  func value<V>(of group: Group, as _: V.Type) -> V? {
    guard grouping.rule == .each else { return grouping.value(of: group, as: V.self) }
    let collection = V.self as? any MadeFromElement.Type
    return collection?.init(element: grouping.value(of: group) as Any) as? V
  }

  private func elements(stored: SQLValue, in column: Int) -> [SortValue] {
    let coding: ModelCoding = grouping.property.coding
    let codec: Codec = coding.fields[column].codec
    // A list shows the `init()` value in place of one that it cannot read.
    return elements(in: (try? codec.decode(stored)) ?? (try? codec.decode(coding.defaults[column])))
  }

  private func elements(of model: any Model) -> [SortValue] {
    elements(in: model[keyPath: grouping.property.property.keyPath])
  }

  private func elements(in collection: Any?) -> [SortValue] {
    func each(of elements: some Collection) -> [SortValue] {
      elements.map { grouping.property.sortValue(of: $0) }
    }
    return (collection as? any Collection).map { each(of: $0) } ?? []
  }
}

private protocol MadeFromElement {
  init?(element: Any)
}

extension Array: MadeFromElement {
  fileprivate init?(element: Any) {
    guard let element = element as? Element else { return nil }
    self = [element]
  }
}

extension Set: MadeFromElement {
  fileprivate init?(element: Any) {
    guard let element = element as? Element else { return nil }
    self = [element]
  }
}
