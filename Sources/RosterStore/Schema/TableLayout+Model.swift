extension TableLayout {
  /// Reads and checks a model's declarations.
  init<M: Model>(_: M.Type, coding: ModelCoding) throws {
    name = coding.name
    id = coding.fields[coding.id].name
    columns = coding.fields.map(Column.init)
    try TableLayout.check(names: columns.map(\.name), of: "The properties of \(name)")
    for rule in M.deleteRules {
      let column: Int = try coding.requireColumn(for: rule.reference.keyPath, as: "A delete rule")
      columns[column].onDelete = rule.action
    }
    uniqueKeys = try M.uniqueKeys.filter { !$0.isEmpty }.map { key in
      try key.map { columns[try coding.requireColumn(for: $0, as: "A unique key")].name }
    }
    addIndexes(M.self, coding: coding)
  }

  /// Adds an index for each declared order, each reference and the grouped column.
  ///
  /// The index of a reference, or of a column that is grouped by value, also has the default sort's
  /// keys. So the rows of one parent, or of one section, need no sorting.
  private mutating func addIndexes<M: Model>(_: M.Type, coding: ModelCoding) {
    func column(_ property: Property) -> Column? {
      guard property.through == nil, let index = coding.column(for: property.keyPath, use: .index)
      else {
        return nil
      }
      return columns[index].kind == .json ? nil : columns[index]
    }
    let hasIntegerID: Bool = columns[coding.id].kind == .integer
    /// The index terms for a sort. Empty if no index can give that order, or if the table is
    /// already in that order.
    func terms(of sort: [Sort<M>]) -> [IndexTerm] {
      // With no search a score decides nothing, and the other keys give the order.
      let sort: [Sort<M>] = sort.filter { $0.property != nil }
      let terms: [IndexTerm] = sort.compactMap { key in
        guard key.locale == nil, let column = key.property.flatMap(column) else { return nil }
        return IndexTerm(column: column.name, isDescending: key.isDescending)
      }
      let isTableOrder: Bool = hasIntegerID && terms.first?.column == id
      return terms.count == sort.count && !isTableOrder ? terms : []
    }
    let group: String? = M.ownGrouping.flatMap { column($0.property) }?.name
    let covers: [String] = [hasIntegerID ? nil : id, group].compactMap { $0 }
    for terms in ([M.ownSort] + M.indexes).map(terms)
    where !terms.isEmpty && !indexes.contains(where: { $0.terms == terms }) {
      indexes.append(Index(terms: terms, covers: covers))
    }
    let references: [String] = columns.filter { $0.target != nil && !$0.isList }.map(\.name)
    for name in references + [group].compactMap({ $0 })
    where !indexes.contains(where: { $0.terms[0].column == name }) {
      let isReference: Bool = references.contains(name)
      let includesSort: Bool = isReference || M.ownGrouping?.rule.isByValue == true
      let rest: [IndexTerm] = includesSort ? terms(of: M.ownSort).filter { $0.column != name } : []
      indexes.append(
        Index(
          terms: [IndexTerm(column: name, isDescending: false)] + rest,
          covers: isReference && !rest.isEmpty ? covers : []))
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
    self.init(
      name: field.name, kind: field.codec.kind, isOptional: field.isOptional,
      target: field.codec.target?.modelName,
      idKind: field.codec.kind == .json ? field.codec.target?.idCodec?.kind : nil,
      isSet: field.codec.target != nil && TypeInfo.of(field.codec.type).isSet ? true : nil)
    onDelete = defaultDeleteAction
  }

  /// Nil for a column that is no reference.
  var defaultDeleteAction: DeleteAction? {
    guard target != nil else { return nil }
    return isOptional || isList ? .nullify : .deny
  }
}
