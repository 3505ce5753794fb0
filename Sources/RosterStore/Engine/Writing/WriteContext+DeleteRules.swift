extension WriteContext {
  /// Deletes rows and applies the rules of every model in the file that refers to them.
  ///
  /// Cascades run first, so a row that goes too neither denies the delete nor is rewritten. A
  /// deleted row cannot be found again, which ends any cycle.
  ///
  /// If `mayDeny` is false, a reference that would forbid the delete is left to dangle.
  func delete(_ rows: [Int64], from table: Table, cause: WriteCause = .app, mayDeny: Bool = true)
    throws
  {
    var pending: [(table: Table, rows: [Int64], cause: WriteCause)] = [(table, rows, cause)]
    var gone: [String: [SQLValue]] = [:]
    while let (table, rows, cause) = pending.popLast() {
      let referrers: [(table: Table, column: Int)] = referrers(of: table)
      var ids: [SQLValue] = []
      for row in rows {
        // Use the id exactly as it was stored. If the row awaits repair, its id may not be in
        // canonical form, and the references to it are spelt the same way.
        if let old = try remove(row: row, from: table, cause: cause)?.old, !referrers.isEmpty {
          ids.append(old[table.id])
        }
      }
      guard !ids.isEmpty else { continue }
      gone[table.name, default: []] += ids
      for (referrer, column) in referrers where referrer.columns[column].onDelete == .cascade {
        let query = TableQuery(referrer, in: reader)
        let children: [Int64] = try query.rows(whose: column, refersTo: ids)
        pending.append((referrer, children, .deleteRule(table)))
      }
    }
    for (name, ids) in gone {
      guard let target = reader.tables[name] else { continue }
      for (table, column) in referrers(of: target) {
        let action: DeleteAction? = table.columns[column].onDelete
        guard action == .nullify || (action == .deny && mayDeny) else { continue }
        try release(ids, of: target, from: column, in: table)
      }
    }
  }

  /// The columns, of any model in the file, that refer to this table. Computed columns are left
  /// out, since they have no delete rule.
  func referrers(of target: Table) -> [(table: Table, column: Int)] {
    reader.tables.values.flatMap { table in
      table.references.filter {
        table.columns[$0].target == target.name && !table.computed.contains($0)
      }.map { (table, $0) }
    }
  }

  /// Takes the ids of deleted rows out of the rows that still refer to them, or denies the delete.
  func release(_ ids: [SQLValue], of target: Table, from column: Int, in table: Table) throws {
    let gone = Set<RowID>(ids.map { RowID($0, as: target.idKind) })
    for row in try TableQuery(table, in: reader).rows(whose: column, refersTo: ids) {
      guard let old = try reader.values(ofRow: row, in: table) else { continue }
      guard table.columns[column].onDelete == .nullify else {
        throw RosterError(
          .deleteDenied,
          """
          The \(target.name) with id \(old[column].label) cannot be deleted while \
          \(table.name).\(table.columns[column].name) refers to it.
          """)
      }
      var values: [SQLValue] = old
      values[column] = table.releasing(gone, from: old[column], in: column)
      try replace(
        Row(number: row, values: old), with: values, in: table, cause: .deleteRule(target))
    }
  }
}

extension Table {
  /// What is left of a value that refers to rows which are gone: nil, or the rest of its array.
  func releasing(_ gone: Set<RowID>, from value: SQLValue, in column: Int) -> SQLValue {
    guard columns[column].isList else { return .null }
    return .list(columns[column].targets(of: value).filter { !gone.contains($0) }.map(\.stored))
  }
}
