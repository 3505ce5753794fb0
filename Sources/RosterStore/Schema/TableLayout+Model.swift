extension TableLayout {
  /// Reads and checks a model's declarations.
  init<M: Model>(_: M.Type, coding: ModelCoding) throws {
    name = coding.name
    id = coding.fields[coding.id].name
    columns = coding.fields.map(Column.init)
    try TableLayout.check(names: columns.map(\.name), of: "The properties of \(name)")
    for rule in M.deleteRules {
      let column: Int = try coding.storedField(for: rule.reference.keyPath, use: "A delete rule")
      columns[column].onDelete = rule.action
    }
    uniqueKeys = try M.uniqueKeys.filter { !$0.isEmpty }.map { key in
      try key.map { columns[try coding.storedField(for: $0, use: "A unique key")].name }
    }
    searched = M.ownSearchedProperties.compactMap(coding.storingField).map { columns[$0] }
      .filter { $0.kind == .text }.map(\.name)
    addIndexes(M.self, coding: coding)
  }

  /// Indexes each declared order, each reference and the grouped column. A list scans its sort's
  /// index and deals the rows into sections in memory, so no index sorts by both.
  private mutating func addIndexes<M: Model>(_: M.Type, coding: ModelCoding) {
    func column(_ property: Property) -> Column? {
      guard property.through == nil, let index = coding.storingField(for: property.keyPath) else {
        return nil
      }
      return columns[index].kind == .json ? nil : columns[index]
    }
    let group: String? = M.ownGrouping.flatMap { column($0.property) }?.name
    let hasIntegerID: Bool = columns[coding.id].kind == .integer
    for sort in [M.ownSort] + M.indexes {
      let terms: [Term] = sort.compactMap { key in
        guard key.locale == nil, let column = column(key.property) else { return nil }
        return Term(column: column.name, isDescending: key.isDescending)
      }
      guard terms.count == sort.count, let first = terms.first else { continue }
      let isTableOrder: Bool = hasIntegerID && first.column == id
      guard !isTableOrder, !indexes.contains(where: { $0.terms == terms }) else { continue }
      indexes.append(
        Index(terms: terms, covers: [hasIntegerID ? nil : id, group].compactMap { $0 }))
    }
    let references: [Column] = columns.filter { $0.target != nil && !$0.isList }
    for name in references.map(\.name) + [group].compactMap({ $0 })
    where !indexes.contains(where: { $0.terms[0].column == name }) {
      indexes.append(Index(terms: [Term(column: name, isDescending: false)], covers: []))
    }
  }

  /// Refuses names that are reserved, or that differ only in case, which SQLite ignores.
  static func check(names: [String], of owner: String) throws {
    var seen: Set<String> = []
    for name in names {
      let lower: String = name.lowercased()
      let isReserved: Bool = lower.hasPrefix(prefix) || lower.hasPrefix("sqlite_")
      if isReserved || name.isEmpty || name.utf8.contains(0) {
        throw RosterError(.invalidModel, "\(owner) cannot use the name \"\(name)\".")
      }
      guard seen.insert(lower).inserted else {
        throw RosterError(.invalidModel, "\(owner) use the name \"\(name)\" twice, case aside.")
      }
    }
  }
}

extension TableLayout.Column {
  /// A field's column, with the default delete rule.
  init(_ field: Field) {
    let isRequired: Bool = !field.isOptional && field.codec.kind != .json
    self.init(
      name: field.name, kind: field.codec.kind, isOptional: field.isOptional,
      target: field.codec.target?.modelName,
      onDelete: field.codec.target == nil ? nil : isRequired ? .deny : .nullify,
      idKind: field.codec.kind == .json ? field.codec.target?.idCodec?.kind : nil)
  }
}
