// What of a table's derived data a query may use. Whatever it may not, it works out by itself.
extension ReadContext {
  /// Whether the table's rows are complete and spelt one way, and its links current.
  func trusts(_ table: Table) -> Bool {
    guard !staleTables.contains(table.name) else { return false }
    guard let stored = otherLayouts[table.name]?.layout else { return true }
    return table.columns.allSatisfy { column in
      let old: TableLayout.Column? = stored[column.name]
      return (column.isOptional || old?.isOptional == false)
        && (!column.isList || old?.isList == true)
    }
  }

  func hasStoredKey(_ column: Int, in table: Table) -> Bool {
    guard hasKeys(for: table), !hasUnknownCases(column, in: table) else { return false }
    return storedColumn(column, of: table, isAmong: \.keyed)
  }

  /// Whether equal values of this column are stored with equal bytes.
  func isSpeltOneWay(_ column: Int, in table: Table) -> Bool {
    trusts(table) && storedColumn(column, of: table, isAmong: \.identifying)
  }

  /// Whether the file has this derived column, made from the same properties, and current.
  func hasDerivedColumn(_ name: String, in table: Table) -> Bool {
    guard hasKeys(for: table) else { return false }
    guard let stored = otherLayouts[table.name] else { return true }
    return stored.sources(ofDerived: name) == table.sources(ofDerived: name)
  }

  /// Whether an enum's column may hold a value that the enum does not write, and reads as some
  /// `.unknown`. The facts have a copy of each value, unless another tool has just written it.
  func hasUnknownCases(_ column: Int, in table: Table) -> Bool {
    guard let cases = table.storedCases[column] else { return false }
    guard hasFacts, !staleTables.contains(table.name) else { return true }
    if let known = unknownCases[table.name]?[column] { return known }
    let key: [SQLValue] = [.text(table.name), .text(table.columns[column].name)]
    let copies: [[SQLValue]]? = try? connection.rows(FileTables.sqlCopies, key)
    let isFound: Bool = copies?.allSatisfy { cases.contains($0[0]) } != true
    unknownCases[table.name, default: [:]][column] = isFound
    return isFound
  }

  /// Derived columns of an earlier version stay as they are in a store that cannot be written.
  private func hasKeys(for table: Table) -> Bool {
    stored(table).layout.keyVersion == TableLayout.currentKeyVersion && trusts(table)
  }

  private func storedColumn(_ column: Int, of table: Table, isAmong list: (Table) -> [Int]) -> Bool
  {
    guard let stored = otherLayouts[table.name] else { return list(table).contains(column) }
    return stored.column(named: table.columns[column].name).map(list(stored).contains) ?? false
  }
}
