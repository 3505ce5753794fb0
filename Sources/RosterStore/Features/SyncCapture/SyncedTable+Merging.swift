/// What sync needs of the merge and of a property's type, by the properties' names.
extension SyncedTable {
  /// Merges the shared properties of a row. `overruled` has, for each side, those in which its value
  /// did not stand whole.
  package func merge(_ versions: [String: PropertyVersions], id: String)
    -> (values: Values, overruled: [MergeSide: [String]])
  {
    // A property that this version of the app does not know cannot have been changed here.
    let unknown: Values = versions.mapValues { $0.mine == $0.baseValue ? $0.theirs : $0[$0.later] }
    guard let coding = table.coding else { return (unknown, [:]) }
    var byColumn: [Int: PropertyVersions] = [:]
    for (name, property) in versions {
      guard let column = columns[name], shares(name) else { continue }
      byColumn[column] = completed(property, in: column)
    }
    var row: [SQLValue] = coding.defaults
    row[table.id] = .text(id)
    var merge = RowMerge(byColumn, over: row, coding: coding, rules: rules)
    merge.giveWayIfRefused()
    return (
      unknown.merging(byColumn.keys.map { (table.columns[$0].name, merge.values[$0]) }) { $1 },
      merge.overruled.mapValues { $0.sorted().map { table.columns[$0].name } }
    )
  }

  /// Takes one version of a row through a migration.
  package func migrate(_ row: MigratingRow, through stage: ModelHistory.Stage) -> MigratingRow {
    RowMigration.run(stage.migration, on: [row], of: stage.model, codings: codings)[0]
  }

  package func isSame(_ left: SQLValue?, _ right: SQLValue?, in property: String) -> Bool {
    guard left != right, let left, let right, let codec = codec(of: property) else {
      return left == right
    }
    return codec.isSame(left, right)
  }

  /// The value in a spelling that is the same on every device, such as with its sets in order.
  package func canonical(_ value: SQLValue, of property: String) -> SQLValue {
    guard let codec = codec(of: property), codec.kind == .json else { return value }
    return codec.canonicalJSON(value)
  }

  /// Whether a struct's default has changed in more than gaining properties.
  package func hasOtherStructDefault(than old: SQLValue, in property: String) -> Bool {
    guard let column = columns[property], codec(of: property)?.kind == .json else { return false }
    let filled: SQLValue? = table.coding?.readable(old, in: column)
    return filled != nil && !isSame(filled, constantDefaults[property], in: property)
  }

  package func isRank(_ property: String) -> Bool { codec(of: property)?.kind == .rank }

  /// Whether the property is a counter, and has reached `start` or passed it.
  package func hasCounted(_ value: SQLValue, from start: SQLValue, in property: String) -> Bool {
    guard let column = columns[property], case .counter = rules.byColumn[column],
      let kind = codec(of: property)?.kind, kind != .json
    else { return false }
    return kind.key(of: value) >= kind.key(of: start)
  }

  package func isListOfReferences(_ property: String) -> Bool {
    columns[property].map { table.columns[$0].isList } ?? false
  }

  /// A row with these values, as well as this version of the app can read them.
  package func model<M: Model>(_: M.Type, id: String, values: Values) -> M {
    guard let coding = table.coding else { return M() }
    var row: [SQLValue] = coding.defaults
    row[table.id] = .text(id)
    let last: Values = (try? self.values(of: id)) ?? named(row)
    for (name, value) in (try? fitted(values, id: id, last: last, rank: .blob([1])).row) ?? values {
      if let column = columns[name] { row[column] = value }
    }
    return coding.decodeLeniently(row) as? M ?? coding.blank(id: .text(id))
  }

  private func codec(of property: String) -> Codec? {
    columns[property].flatMap { table.coding?.fields[$0].codec }
  }

  /// Where both sides have changed a nested value, fills in the properties that a version from an
  /// older app lacks. Otherwise the type could not read it, and it would be one plain value.
  private func completed(_ property: PropertyVersions, in column: Int) -> PropertyVersions {
    let base: SQLValue? = property.baseValue
    guard let coding = table.coding, table.columns[column].kind == .json, property.mine != base,
      property.theirs != base,
      property.mine != property.theirs
    else { return property }
    var completed: PropertyVersions = property
    completed.mine = coding.readable(property.mine, in: column) ?? property.mine
    completed.theirs = coding.readable(property.theirs, in: column) ?? property.theirs
    if let base { completed.base = .value(coding.readable(base, in: column) ?? base) }
    return completed
  }
}
