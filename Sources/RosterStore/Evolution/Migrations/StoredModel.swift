/// One of the file's models, and what the migrations have done to it so far.
struct StoredModel {
  /// What the migrations have done to a column's values.
  enum Rewrite {
    /// The column has been written, but no value has changed.
    case written
    /// The current migration has changed some value.
    case changing
    /// A migration that has ended changed some value.
    case changed
  }

  /// The ids that the current migration has changed.
  struct ChangedIDs {
    let oldKind: ColumnKind
    /// The old id, by the new one.
    var origins: [RowID: RowID] = [:]
  }

  /// Describes the rows as they are now.
  var layout: TableLayout
  /// The table whose schema objects are in the file. Nil once it has been detached.
  var attached: Table?
  /// False once the log has been dropped to free a column, while the indexes stayed.
  var hasLog: Bool = true
  /// Whether the program brings back a layout that the file has had before.
  var isReturning: Bool = false
  var rewrites: [String: Rewrite] = [:]
  var changedIDs: ChangedIDs?
  /// The reference columns of rows that migrations have added.
  var addedReferences: Set<String> = []

  /// Whether the file already holds this model just as `table` declares it.
  func isUpToDate(for table: Table) -> Bool {
    hasLog && attached?.layout == table.layout && layout == table.layout
  }

  mutating func rename(_ old: String, to new: String) {
    func renamed(_ name: String) -> String { name == old ? new : name }
    for index in layout.columns.indices {
      layout.columns[index].name = renamed(layout.columns[index].name)
    }
    layout.id = renamed(layout.id)
    layout.parts.replace(column: old, with: new)
    layout.uniqueKeys = layout.uniqueKeys.map { $0.map(renamed) }
    layout.indexes = layout.indexes.map { index in
      TableLayout.Index(
        terms: index.terms.map { .init(column: renamed($0.column), isDescending: $0.isDescending) },
        covers: index.covers.map(renamed))
    }
    rewrites[new] = rewrites.removeValue(forKey: old)
    addedReferences = Set(addedReferences.map(renamed))
  }

  mutating func forget(_ name: String) {
    layout.columns.removeAll { $0.name == name }
    layout.parts.replace(column: name, with: nil)
    layout.uniqueKeys.removeAll { $0.contains(name) }
    layout.indexes = layout.indexes.filter { !$0.terms.map(\.column).contains(name) }
      .map { TableLayout.Index(terms: $0.terms, covers: $0.covers.filter { $0 != name }) }
    rewrites[name] = nil
  }
}

extension TableLayout {
  /// Replaces the column of that name, or adds it.
  mutating func set(_ column: Column) {
    let index: Int? = columns.firstIndex { $0.name == column.name }
    if let index { columns[index] = column } else { columns.append(column) }
    // Features derive their data from text columns, and this one may no longer hold text.
    if column.kind != .text { parts.replace(column: column.name, with: nil) }
  }
}
