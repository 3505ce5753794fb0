extension StoredSchema {
  mutating func transform<Old: Model, New: Model>(_ name: String, _ change: (Old) throws -> New)
    throws
  {
    guard var model = models[name] else { return }
    let (old, new): (ModelCoding, ModelCoding) = try (ModelCoding(Old.self), ModelCoding(New.self))
    try TableLayout.check(names: new.fields.map(\.name), of: "The properties of \(new.name)")
    let before = Table(model.layout)
    for field in new.fields { model.layout.set(column(field, of: New.self, in: before.layout)) }
    model.layout.id = new.fields[new.id].name
    let after = Table(model.layout)

    let actual: [String] = try connection.columns(of: name).map(\.name)
    let names: [String] = try columnNames(after.layout)
    let sources: [Int?] = old.fields.map {
      actual.contains($0.name) ? names.firstIndex(of: $0.name) : nil
    }
    let targets: [Int] = new.fields.compactMap { after.column(named: $0.name) }
    let conversions: [NestedConversion] = NestedConversion.all(
      from: before.layout, to: old, allowsOtherKinds: true)
    let oldKind: ColumnKind = before.idKind
    let newKind: ColumnKind = after.idKind
    let earlier: StoredModel.ChangedIDs? = model.changedIDs
    var ids = StoredModel.ChangedIDs(oldKind: earlier?.oldKind ?? oldKind)
    var changed: Set<Int> = []
    let encoder = RowEncoder(new.fields)

    try rebuild(as: after.layout) { row in
      let stored: [SQLValue] = row
      var values: [SQLValue] = sources.map { $0.map { stored[$0] } ?? .null }
      for conversion in conversions { try conversion.apply(to: &values) }
      if sources.contains(nil) {
        let initial: [SQLValue] = try old.encode(Old())
        for index in sources.indices where sources[index] == nil { values[index] = initial[index] }
      }
      let read: Old = try old.decode(old.filling(values, from: old.encode(Old())))
      for (column, value) in zip(targets, try new.encode(change(read), with: encoder)) {
        row[column] = value
      }
      after.canonicalize(&row)
      changed.formUnion(targets.filter { row[$0] != stored[$0] })
      let oldID: SQLValue = oldKind.canonical(stored[before.id])
      let origin: SQLValue = earlier?.origins[oldID] ?? oldID
      if origin != row[after.id] || ids.oldKind != newKind { ids.origins[row[after.id]] = origin }
    }

    models[name]?.changedIDs = ids.origins.isEmpty && ids.oldKind == newKind ? nil : ids
    for index in targets {
      let column: String = names[index]
      models[name]?.rewrites[column] =
        changed.contains(index) ? .changing : model.rewrites[column] ?? .written
    }
  }

  /// Ends a migration: references that it has left as they were follow the ids that it changed.
  mutating func followChangedIDs() throws {
    for (target, model) in models {
      guard let ids = model.changedIDs, let kind = model.layout[model.layout.id]?.kind else {
        continue
      }
      models[target]?.changedIDs = nil
      let newIDs: [SQLValue: SQLValue] = Dictionary(ids.origins.map { ($1, $0) }) { id, _ in id }
      func follow(_ id: SQLValue) -> SQLValue? {
        newIDs[ids.oldKind.canonical(id)] ?? (kind == ids.oldKind ? id : nil)
      }
      for referrer in models.values {
        var layout: TableLayout = referrer.layout
        let columns: [Int] = layout.columns.indices.filter { index in
          let column: TableLayout.Column = layout.columns[index]
          return column.target == target && referrer.rewrites[column.name] != .changing
            && (column.nested?.kinds["[]"] ?? column.kind.rawValue) == ids.oldKind.rawValue
        }
        guard !columns.isEmpty else { continue }
        for index in columns {
          layout.columns[index].nested?.kinds["[]"] = kind.rawValue
          if !layout.columns[index].isList { layout.columns[index].kind = kind }
        }
        try rebuild(as: layout) { row in
          for index in columns {
            row[index] =
              layout.columns[index].isList
              ? row[index].listed.map { .list($0.compactMap(follow)) } ?? row[index]
              : follow(row[index]) ?? .null
          }
        }
      }
    }
    for (name, model) in models {
      models[name]?.rewrites = model.rewrites.mapValues { $0 == .changing ? .changed : $0 }
    }
  }

  /// Copies a model's rows, in order, into a new table, and makes the app's own indexes and
  /// triggers again. `change` gets a value for each of `columnNames`, NULL for a new column.
  mutating func rebuild(
    as layout: TableLayout, _ change: (inout [SQLValue]) throws -> Void = { _ in }
  ) throws {
    let table = Table(layout)
    try detach(table.name)
    let actual: [Connection.ActualColumn] = try connection.columns(of: table.name)
    let names: [String] = try columnNames(layout)
    let others: [String] = names.dropFirst(layout.columns.count).compactMap { name in
      actual.first { $0.name == name }?.definition
    }
    let own: [String] = try connection.rows(
      """
      SELECT sql FROM sqlite_schema WHERE tbl_name = ? COLLATE NOCASE \
      AND type IN ('index', 'trigger') ORDER BY rowid
      """, [.text(table.name)]
    ).compactMap { $0[0].text }
    // The legacy way leaves the name as it is in views and in other tables' triggers.
    do {
      defer { try? connection.execute("PRAGMA legacy_alter_table = OFF") }
      try connection.execute(
        "PRAGMA legacy_alter_table = ON; ALTER TABLE \(table.sqlName) RENAME TO \(Self.spare)")
    }
    try table.create(on: connection, others: others)
    let read: [String] =
      names.map { actual.map(\.name).contains($0) ? $0.quoted : "NULL" }
      + (table.hasIntegerID ? [] : ["_rowid_"])
    let written: [String] = names.map(\.quoted) + (table.hasIntegerID ? [] : [table.sqlRow])
    let insert: String = layout.sqlInsert(written)
    try connection.each(
      "SELECT \(read.joined(separator: ", ")) FROM \(Self.spare) ORDER BY _rowid_"
    ) { statement in
      var row: [SQLValue] = statement.values()
      try change(&row)
      try connection.run(insert, row)
    }
    try connection.execute("DROP TABLE \(Self.spare)")
    for sql in own { try connection.execute(sql) }
    models[table.name]?.layout = layout
  }

  /// A layout's columns, and then those that an app's own SQL has added to the table.
  private func columnNames(_ layout: TableLayout) throws -> [String] {
    try layout.columns.map(\.name)
      + connection.columns(of: layout.name).map(\.name)
      .filter { layout[$0] == nil && !$0.hasPrefix(TableLayout.prefix) }
  }

  /// A stand-in for an old model may declare a reference as a bare id, or as one to another
  /// stand-in. It is still the reference that it was.
  private func column(_ field: Field, of type: any Model.Type, in layout: TableLayout)
    -> TableLayout.Column
  {
    var column = TableLayout.Column(field, of: type)
    guard let stored = layout[field.name], stored.target != nil,
      stored.isList == (column.kind == .json),
      column.target == stored.target || column.target.flatMap({ models[$0] }) == nil
    else { return column }
    column.target = stored.target
    column.onDelete = stored.onDelete
    return column
  }
}
