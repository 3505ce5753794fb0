/// The changes to one table that take no code from the user.
struct TableUpgrade {
  let table: Table
  let coding: ModelCoding
  let stored: StoredModel
  let connection: Connection
  /// The unique keys that the model has had before.
  let formerKeys: Set<String>

  private var newColumns: [Int] {
    table.columns.indices.filter { stored.layout[table.columns[$0].name] == nil }
  }

  /// Adds the new columns, completes the rows, and attaches the table's schema objects. `adopted`
  /// are new properties whose columns an app's own SQL has already made and filled.
  func run(adopted: [Int]) throws {
    try stored.attached?.detach(keepingFor: table, on: connection)
    let added: [Int] = newColumns.filter { !adopted.contains($0) }
    for column in added {
      try connection.execute(
        """
        ALTER TABLE \(table.sqlName) ADD COLUMN \(table.sqlColumns[column]) \
        \(table.columns[column].kind.declaration)
        """)
    }
    do {
      try restoreNils()
      try checkNewSets()
      try completeRows(filling: added.filter { !coding.defaults[$0].isNull }, checking: adopted)
      try table.attach(on: connection, formerKeys: formerKeys)
      if stored.attached == nil, !table.uniqueJSON.isEmpty {
        try table.markForRepair(on: connection)
      }
    } catch let error as RosterError where error.code == .duplicate {
      throw RosterError(
        .duplicate,
        """
        The stored rows of \(table.name) break its id or a unique key. \(error) \
        Add a migration that changes or deletes those rows.
        """)
    }
  }

  /// Throws if a reference that the upgrade made, or made required, leads to no row. One that an
  /// outside writer or another build left dangling may stay.
  func checkReferences(in context: ReadContext) throws {
    guard !stored.isReturning else { return }
    for index in table.references where !table.columns[index].isList {
      let column: TableLayout.Column = table.columns[index]
      if let old = stored.layout[column.name] {
        let isChanged: Bool =
          old.isOptional || old.target != column.target || stored.rewrites[column.name] == .changed
        let isNewRequirement: Bool = isChanged && !column.isOptional
        guard isNewRequirement || stored.addedReferences.contains(column.name) else { continue }
      }
      let target: Table = try context.target(of: index, in: table)
      let sql = """
        SELECT r.\(table.sqlColumns[table.id]) FROM \(table.sqlName) AS r \
        WHERE r.\(table.sqlColumns[index]) NOTNULL AND NOT EXISTS (SELECT 1 FROM \(target.sqlName) \
        AS t WHERE t.\(target.sqlColumns[target.id]) = r.\(table.sqlColumns[index]))
        """
      guard let row = try connection.first(sql) else { continue }
      throw RosterError(
        .missingReference,
        """
        \(table.name).\(column.name) would refer to a \(target.name) that is not stored (in the \
        row with id \(row[0].label)). Make it optional and nil, or set it in a migration: \
        \(MigrationRefusal.transformLine(table.name))
        """)
    }
  }

  /// Puts back the nils that an earlier upgrade filled in, in columns that are optional again.
  private func restoreNils() throws {
    // The nils are recorded by integer key, and those keys may have changed with the ids.
    guard stored.rewrites[table.layout.id] != .changed else { return }
    for (index, column) in table.columns.enumerated()
    where column.isOptional && stored.layout[column.name]?.isOptional == false {
      try FilledNils(connection: connection).restore(column: index, in: table, where: \.isNull)
    }
  }

  /// Throws unless each column that becomes a set of references holds ids of that kind, each once.
  private func checkNewSets() throws {
    for (index, column) in table.columns.enumerated() where column.isSet == true {
      guard let old = stored.layout[column.name], old.isSet != true else { continue }
      let sql =
        "SELECT \(table.sqlColumns[table.id]), \(table.sqlColumns[index]) FROM \(table.sqlName)"
      try connection.each(sql) { row in
        guard let ids = row[1].listed else { return }
        let set = (try? coding.fields[index].codec.decode(row[1])) as? any Collection
        guard set?.count != ids.count else { return }
        let loss = ValueConversion.Loss(path: "", cause: "would lose part of its value")
        throw MigrationRefusal.error(for: loss, in: column.name, of: table.name, id: row[0])
      }
    }
  }

  /// Gives new and newly required columns their `init()` values, puts ids and keys in canonical
  /// form, and checks the adopted columns. It scans the table once, or not at all if no value can
  /// change.
  private func completeRows(filling filled: [Int], checking adopted: [Int]) throws {
    let hasNewKeys: Bool = table.layout.uniqueKeys != stored.layout.uniqueKeys
    let hasNewRequirement: Bool =
      hasNewKeys
      || table.columns.contains { !$0.isOptional && stored.layout[$0.name]?.isOptional == true }
    guard stored.attached == nil || hasNewRequirement || !filled.isEmpty else { return }
    // Only nested values that are new to a unique key are put in canonical form here. One that was
    // already in a key might then clash with another row, which repair tolerates.
    let newKeyColumns: [Int] = table.uniqueJSON.filter {
      !stored.layout.uniqueKeys.joined().contains(table.columns[$0].name)
    }
    let recorder = FactRecorder(connection)
    let nils = FilledNils(connection: connection)
    let wereOptional: [Int] = table.layout.columns { stored.layout[$0.name]?.isOptional == true }
    let derivedFrom = Set<Int>(table.derivedColumns.flatMap(\.sources) + table.references)
    let encoder = RowEncoder(coding.fields)
    try connection.each("\(table.sqlSelect) ORDER BY \(table.sqlRow)") { statement in
      let row = Row(statement)
      var values: [SQLValue] = row.values
      let missing: [Int] = values.indices.filter {
        values[$0].isNull && (!table.columns[$0].isOptional || filled.contains($0))
      }
      if !missing.isEmpty {
        let initial: [SQLValue] = try coding.encode(coding.type.init(), with: encoder)
        for column in missing { values[column] = initial[column] }
      }
      for column in adopted { try check(values, at: column) }
      table.canonicalize(&values)
      for column in newKeyColumns {
        values[column] = coding.fields[column].codec.canonicalJSON(values[column])
      }
      for column in missing + adopted where table.traced.contains(column) {
        try recorder.note(values, column: column, ofRow: row.number, in: table)
      }
      for column in missing where wereOptional.contains(column) {
        try nils.note(.null, filledAs: values[column], column: column, row: row.number, in: table)
      }
      let changed: [Int] = values.indices.filter { values[$0] != row.values[$0] }
      guard !changed.isEmpty else { return }
      let sql: String = table.sqlUpdate(changed.map { table.sqlColumns[$0] })
      try connection.run(sql, changed.map { values[$0] } + [.integer(row.number)])
      guard changed.contains(where: derivedFrom.contains) else { return }
      try table.markForRepair(row: .integer(row.number), on: connection)
    }
  }

  private func check(_ values: [SQLValue], at column: Int) throws {
    let field: Field = coding.fields[column]
    guard !values[column].isNull, (try? field.codec.decode(values[column])) == nil else { return }
    throw RosterError(
      .needsMigration,
      """
      The column \(table.name).\(field.name) is in the file already, and in the row with id \
      \(values[table.id].label) it does not fit the new property. Write: \
      \(MigrationRefusal.transformLine(table.name))
      """)
  }
}
