// Compares this program's layout, `self`, with the one in the file, which another program may have
// written. The answers decide whether this program can use the table as it is.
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

  /// Whether the two differ at most in what they declare about the same properties: indexes, delete
  /// rules, unique keys and features.
  func hasSameProperties(as stored: TableLayout) -> Bool {
    id == stored.id && columns.count == stored.columns.count
      && columns.allSatisfy { column in
        guard let old = stored[column.name] else { return false }
        return column.kind == old.kind && column.isOptional == old.isOptional
          && column.hasTarget(of: old)
      }
  }

  /// Whether a file with the layout `other` keeps all of this layout's computed columns current.
  func computedColumnsAreKept(by other: TableLayout) -> Bool {
    parts.all.allSatisfy { $0.computedColumns.isEmpty || $0.isCovered(byOneOf: other.parts) }
  }

  /// Whether this layout is the stored one, or differs only by leaving out indexes, delete rules or
  /// features, as a widget's might. The program can then read without changing the file.
  func declaresLess(than stored: TableLayout) -> Bool {
    let isWithin: Bool = columns.allSatisfy { column in
      var old: Column? = stored[column.name]
      // Declaring no delete rule is compatible with any stored rule.
      if column.onDelete == column.defaultDeleteAction { old?.onDelete = column.onDelete }
      return column == old
    }
    let hasIndexes: Bool = indexes.allSatisfy { index in
      stored.indexes.contains { $0.terms.starts(with: index.terms) }
    }
    let hasParts: Bool = parts.all.allSatisfy { $0.isCovered(byOneOf: stored.parts) }
    return isWithin && hasIndexes && hasParts && hasSameProperties(as: stored)
      && uniqueKeys == stored.uniqueKeys
      && keyVersion == stored.keyVersion
  }
}

extension TableLayout.Column {
  /// How an error names its type.
  var label: String {
    guard let target else { return kind == .json ? "a nested value" : kind.rawValue }
    return "\(isList ? "references" : "a reference") to \(target) by \(targetIDKind.rawValue)"
  }

  fileprivate func hasTarget(of stored: TableLayout.Column) -> Bool {
    isSet(formerly: stored) || (target == stored.target && idKind == stored.idKind)
  }
}
