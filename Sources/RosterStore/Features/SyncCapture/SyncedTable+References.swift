/// A column that refers to a synced model.
struct SyncReferrer {
  let table: Table
  let column: Int
  /// Nil if other devices do not know of its references.
  let model: SyncedModel?

  var isShared: Bool { model != nil }

  /// Whether its row cannot be without the row that it refers to.
  var isChild: Bool { table.columns[column].onDelete != .nullify }

  /// Selects the `name` of each row that refers to the id `?1`.
  var sqlNames: String {
    let test: String =
      table.columns[column].isList
      ? "\(table.sqlRow) IN (SELECT row FROM \(table.layout.sqlLinks(column)) WHERE target = ?1)"
      : "\(table.sqlColumns[column]) = ?1"
    return
      "SELECT \(model?.sqlName(of: "r") ?? "NULL") AS name FROM \(table.sqlName) AS r WHERE \(test)"
  }
}

/// A row's *parents* are those that it refers to with a `cascade` or a `deny` rule, and it is their
/// *child*. Any other reference is *loose*: a delete only takes it away. All three count only among
/// synced models.
extension SyncedTable {
  /// Whether any synced model refers to this one.
  package var isReferredTo: Bool { referrers.contains(where: \.isShared) }
  package var mayHaveChildren: Bool { referrers.contains { $0.isShared && $0.isChild } }

  package func parents(of values: Values) -> [String] {
    targets(of: values) { $0.onDelete != .nullify }
  }

  package func looseTargets(of values: Values) -> [String] {
    targets(of: values) { $0.onDelete == .nullify }
  }

  /// The values without their loose references to these rows.
  package func releasing(_ names: Set<String>, from values: Values) -> Values {
    var values: Values = values
    for (name, column, target) in references where table.columns[column].onDelete == .nullify {
      guard let value = values[name] else { continue }
      let gone: [RowID] = table.columns[column].targets(of: value).filter {
        names.contains(target.name(of: $0))
      }
      if !gone.isEmpty { values[name] = table.releasing(Set(gone), from: value, in: column) }
    }
    return values
  }

  /// The names of the children that the tables show.
  package func children(of id: String, limit: Int = -1) throws -> [String] {
    try referrers.filter { $0.isShared && $0.isChild && !isMisspelt(id) }.flatMap {
      try writer.connection.rows("\($0.sqlNames) LIMIT ?2", [.text(id), .integer(Int64(limit))])
        .compactMap { $0[0].text }
    }
  }

  /// Notes a doubt for each of the row's children, or for each row with a loose reference to it.
  package func note(_ doubt: SyncTables.Doubt, forChildren: Bool, of id: String) throws {
    for referrer in referrers where referrer.isShared && referrer.isChild == forChildren {
      try writer.connection.run("\(SyncTables.sqlDoubt(doubt)) (\(referrer.sqlNames))", [.text(id)])
    }
  }

  /// For a row that another device has deleted: applies the rules of the references that only this
  /// device knows. One that would deny the delete is left to dangle.
  package func applyLocalDeleteRules(to id: String) throws {
    for referrer in referrers where !referrer.isShared && !isMisspelt(id) {
      let other: Table = referrer.table
      switch other.columns[referrer.column].onDelete {
      case .cascade:
        let rows: [Int64] = try TableQuery(other, in: writer.reader)
          .rows(whose: referrer.column, refersTo: [.text(id)])
        guard !rows.isEmpty else { continue }
        // This may reach synced rows, and is then news to the other devices.
        try writer.notingEdits(true) { try writer.delete(rows, from: other, mayDeny: false) }
      case .nullify:
        try writer.release([.text(id)], of: table, from: referrer.column, in: other)
      case .deny, nil: break
      }
    }
  }

  private func targets(of values: Values, where test: (TableLayout.Column) -> Bool) -> [String] {
    references.filter { test(table.columns[$0.column]) }.flatMap { name, column, target in
      table.columns[column].targets(of: values[name] ?? .null).map(target.name)
    }
  }
}
