extension StoredSchema {
  /// Rebuilds a model's table, passing each row through `change`. It records which columns and ids
  /// have changed, for `followChangedIDs` and the later checks.
  mutating func transform<Old: Model, New: Model>(_ name: String, _ change: (Old) throws -> New)
    throws
  {
    guard var model = models[name] else {
      absences.transformed.insert(name)
      return
    }
    let old = try ModelCoding(Old.self)
    let new = try ModelCoding(New.self)
    try TableLayout.check(names: new.fields.map(\.name), of: "The properties of \(new.name)")
    let before = Table(model.layout)
    for field in new.fields { model.layout.set(column(field, in: before.layout)) }
    model.layout.id = new.fields[new.id].name
    let after = Table(model.layout)

    let actual: [String] = try connection.columns(of: name).map(\.name)
    let names: [String] = try columnNames(after.layout)
    let sources: [Int?] = old.fields.map {
      actual.contains($0.name) ? names.firstIndex(of: $0.name) : nil
    }
    let targets: [Int] = new.fields.compactMap { after.column(named: $0.name) }
    let reader = try OldRowReader<Old>(
      old, reading: before.layout, columns: actual, on: connection)
    absences.readProperties[name, default: []].formUnion(reader.absentProperties)
    let oldKind: ColumnKind = before.idKind
    let newKind: ColumnKind = after.idKind
    let earlier: StoredModel.ChangedIDs? = model.changedIDs
    var ids = StoredModel.ChangedIDs(oldKind: earlier?.oldKind ?? oldKind)
    var changed: Set<Int> = []
    let encoder = RowEncoder(new.fields)
    let facts: [ColumnFacts] = new.fields.map { ColumnFacts($0.name, of: name, on: connection) }
    for (column, field) in zip(facts, new.fields) {
      try column.clear()
      try column.add(field.codec.plainFacts ?? [])
    }
    let traced: [Int] = new.fields.indices.filter { new.fields[$0].codec.plainFacts == nil }

    try rebuild(as: after.layout) { row in
      let stored: [SQLValue] = row
      let read: Old = try reader.model(from: sources.map { $0.map { stored[$0] } ?? .null })
      let written: [SQLValue] = try new.encode(change(read), with: encoder)
      try new.checkReadable(written)
      for field in traced {
        try facts[field].note(written[field], inRow: nil, as: new.fields[field].codec)
      }
      for (column, value) in zip(targets, written) { row[column] = value }
      after.canonicalize(&row)
      changed.formUnion(targets.filter { row[$0] != stored[$0] })
      let oldID: RowID = before.id(of: stored)
      let newID: RowID = after.id(of: row)
      // An earlier transform in the same migration may already have changed this id.
      let origin: RowID = earlier?.origins[oldID] ?? oldID
      if origin != newID || ids.oldKind != newKind { ids.origins[newID] = origin }
    }

    models[name]?.changedIDs = ids.origins.isEmpty && ids.oldKind == newKind ? nil : ids
    for index in targets {
      let column: String = names[index]
      models[name]?.rewrites[column] =
        changed.contains(index) ? .changing : model.rewrites[column] ?? .written
    }
  }

  /// Ends a migration by updating the references to rows whose ids it changed. Reference columns
  /// that the migration changed itself are left alone.
  mutating func followChangedIDs() throws {
    for (target, model) in models {
      guard let ids = model.changedIDs, let kind = model.layout[model.layout.id]?.kind else {
        continue
      }
      models[target]?.changedIDs = nil
      withNewIDs.insert(target)
      let newIDs: [RowID: RowID] = Dictionary(ids.origins.map { ($1, $0) }) { id, _ in id }
      func follow(_ id: SQLValue) -> SQLValue? {
        newIDs[RowID(id, as: ids.oldKind)]?.stored ?? (kind == ids.oldKind ? id : nil)
      }
      for referrer in models.values {
        var layout: TableLayout = referrer.layout
        let columns: [Int] = layout.columns.indices.filter { index in
          let column: TableLayout.Column = layout.columns[index]
          return column.target == target && referrer.rewrites[column.name] != .changing
            && column.targetIDKind == ids.oldKind
        }
        guard !columns.isEmpty else { continue }
        for index in columns {
          if layout.columns[index].isList {
            layout.columns[index].idKind = kind
          } else {
            layout.columns[index].kind = kind
          }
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

  /// The column for a field of a migration's struct. Such a struct may declare a reference as a
  /// bare id, or as a reference to another of the migration's structs. The column then keeps its
  /// stored target and delete rule.
  func column(_ field: Field, in layout: TableLayout) -> TableLayout.Column {
    var column = TableLayout.Column(field)
    guard let stored = layout[field.name], stored.target != nil,
      stored.isList == (column.kind == .json),
      column.target == stored.target || column.target.flatMap({ models[$0] }) == nil
    else { return column }
    column.target = stored.target
    column.onDelete = stored.onDelete
    if stored.isList, let list = field.codec.type as? any ListedCollection.Type {
      column.idKind = Codec.scalar(list.elementType)?.kind
    }
    return column
  }
}
