// How far a program can go on with a table that another has laid out. `self` is the program's own.
extension TableLayout {
  /// Why the stored rows cannot be read as this model, which may leave properties out. Nil if they can.
  func obstacle(toReading stored: TableLayout) -> String? {
    guard id == stored.id else { return "The id of \(name) is stored as \(stored.id)" }
    for column in columns {
      guard let old = stored[column.name] else { return "\(name).\(column.name) is not stored" }
      // A program that only reads may take a reference for its bare id.
      let fitsTarget: Bool = column.target == nil || column.hasTarget(of: old)
      guard column.kind == old.kind, fitsTarget else {
        return "\(name).\(column.name) is stored as \(old.label), and declared as \(column.label)"
      }
    }
    return nil
  }

  /// Whether the two differ at most in what they declare about the same properties: indexes, search,
  /// summaries, delete rules and unique keys.
  func hasSameProperties(as stored: TableLayout) -> Bool {
    id == stored.id && columns.count == stored.columns.count
      && columns.allSatisfy { column in
        guard let old = stored[column.name] else { return false }
        return column.kind == old.kind && column.isOptional == old.isOptional
          && column.hasTarget(of: old)
      }
  }

  /// Whether `other` keeps every summary that this one does.
  func summariesAreKept(by other: TableLayout) -> Bool {
    (summaries ?? []).allSatisfy((other.summaries ?? []).contains)
  }

  /// Whether this layout only leaves out some of the stored one's indexes, search, summaries or delete
  /// rules, as a widget's might. To read, it then needs no change of the file.
  func declaresLess(than stored: TableLayout) -> Bool {
    let isWithin: Bool = columns.allSatisfy { column in
      var old: Column? = stored[column.name]
      if column.onDelete == column.defaultDeleteAction { old?.onDelete = column.onDelete }
      return column == old
    }
    let hasIndexes: Bool = indexes.allSatisfy { index in
      stored.indexes.contains { $0.terms.starts(with: index.terms) }
    }
    let hasSearch: Bool =
      searched.isEmpty
      || searched == stored.searched && (isSearchIndexed == nil || stored.isSearchIndexed == true)
    return isWithin && hasIndexes && hasSearch && hasSameProperties(as: stored)
      && summariesAreKept(by: stored) && uniqueKeys == stored.uniqueKeys
      && keyVersion == stored.keyVersion
  }
}

extension TableLayout.Column {
  /// How an error names its type.
  var label: String {
    guard let target else { return kind == .json ? "a nested value" : kind.rawValue }
    return "\(isList ? "references" : "a reference") to \(target) by \((idKind ?? kind).rawValue)"
  }

  fileprivate func hasTarget(of stored: TableLayout.Column) -> Bool {
    isSet(formerly: stored) || (target == stored.target && idKind == stored.idKind)
  }
}
