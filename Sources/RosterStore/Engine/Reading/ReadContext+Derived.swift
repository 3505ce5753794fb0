// Which of a table's derived data a query may use. The query works out the rest by itself.
extension ReadContext {
  /// Whether a query may take the table's stored values as they are: required columns have no NULL,
  /// ids and keys are in canonical form, and the tables of links are current.
  func trusts(_ table: Table) -> Bool {
    guard !staleTables.contains(table.name) else { return false }
    guard let stored = otherLayouts[table.name]?.layout else { return true }
    return table.columns.allSatisfy { column in
      let old: TableLayout.Column? = stored[column.name]
      return (column.isOptional || old?.isOptional == false)
        && (!column.isList || old?.isList == true)
    }
  }

  /// Whether the file has a current sort key for this column.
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
    return stored.derives(name, as: table)
  }

  /// Whether an enum's column may hold a stored form that the enum never writes, and reads as a
  /// fallback case such as `.unknown`.
  ///
  /// The facts have a copy of each stored form, so this need not read the rows. It assumes yes if
  /// the file has no facts, or if an outside write has yet to be repaired.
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

  /// Whether the table's derived columns are current, and of this program's key version. A store
  /// that cannot be written keeps those of an earlier version.
  private func hasKeys(for table: Table) -> Bool {
    stored(table).layout.keyVersion == TableLayout.currentKeyVersion && trusts(table)
  }

  private func storedColumn(_ column: Int, of table: Table, isAmong list: (Table) -> [Int]) -> Bool
  {
    guard let stored = otherLayouts[table.name] else { return list(table).contains(column) }
    return stored.column(named: table.columns[column].name).map(list(stored).contains) ?? false
  }
}
