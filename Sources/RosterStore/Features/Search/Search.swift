/// Searching a model's text.
///
/// Each row keeps its searched text in a folded form (`FoldedText`), which a `SearchCondition` scans.
/// A model may ask for a `SearchIndex` too, and this feature then answers searches from that.
struct Search: Feature {
  static var layoutPartType: (any LayoutPart.Type)? { SearchLayout.self }

  static func layoutParts(for models: [ModelTable]) -> [String: any LayoutPart] {
    Dictionary(uniqueKeysWithValues: models.map { ($0.name, SearchLayout($0.coding)) })
  }

  private let hasIndexes: Bool

  init(tables: [String: Table], on connection: Connection) {
    hasIndexes = tables.values.contains(where: \.layout.isSearchIndexed)
  }

  /// Replaces each search that an index can answer with the rows that it finds.
  func speedUp(_ condition: Condition, in query: TableQuery) throws -> Condition {
    // Another program may have given the file an index that this one does not declare.
    let mayHaveIndexes: Bool = hasIndexes || !query.context.otherLayouts.isEmpty
    guard mayHaveIndexes, Connection.hasFTS5 else { return condition }
    return try condition.resolved(on: query.table, in: query.context) { test, table in
      guard case .contains(let words, inDerived: FoldedText.column) = test else { return test }
      return try TableQuery(table, in: query.context).lookUpInSearchIndex(words) ?? test
    }
  }
}
