/// Reading and adding rows, with which a migration splits and merges models.
extension StoredSchema {
  mutating func fetch<Old: Model>(_: Old.Type, from name: String) throws -> [Old] {
    guard let layout = models[name]?.layout else {
      absences.fetched.insert(name)
      return []
    }
    let coding: ModelCoding = try coding(of: Old.self)
    let actual: [String] = try connection.columns(of: name).map(\.name)
    let reader = try OldRowReader<Old>(coding, reading: layout, columns: actual, on: connection)
    absences.readProperties[name, default: []].formUnion(reader.absentProperties)
    let columns: [String] = coding.fields.map { actual.contains($0.name) ? $0.name.quoted : "NULL" }
    var rows: [Old] = []
    try connection.each(
      "SELECT \(columns.joined(separator: ", ")) FROM \(name.quoted) ORDER BY _rowid_"
    ) {
      rows.append(try reader.model(from: $0.values()))
    }
    return rows
  }

  mutating func add<New: Model>(_ row: New, to name: String) throws {
    let coding: ModelCoding = try coding(of: New.self)
    var values: [SQLValue] = try coding.encode(row)
    try coding.checkReadable(values)
    let layout: TableLayout = try makeRoom(for: coding, in: name)
    for (index, field) in coding.fields.enumerated() {
      if field.name == layout.id || layout[field.name]?.target != nil {
        values[index] = field.codec.kind.canonical(values[index])
      }
      if layout[field.name]?.target != nil { models[name]?.addedReferences.insert(field.name) }
      let facts = ColumnFacts(field.name, of: name, on: connection)
      if field.codec.plainFacts == nil {
        try facts.note(values[index], inRow: nil, as: field.codec)
      }
    }
    try connection.run(layout.sqlInsert(coding.fields.map(\.name.quoted)), values)
  }

  /// Makes the table and the columns that the store lacks. Throws if one holds another type.
  private mutating func makeRoom(for coding: ModelCoding, in name: String) throws -> TableLayout {
    let id: Field = coding.fields[coding.id]
    if models[name] == nil {
      try check(name, isFreeAmong: tableNames(), of: "The models")
      let layout = TableLayout(name: name, columns: [TableLayout.Column(id)], id: id.name)
      try Table(layout).create(on: connection)
      try ColumnFacts(id.name, of: name, on: connection).add(id.codec.plainFacts ?? [])
      models[name] = StoredModel(layout: layout)
    }
    try detach(name)
    guard var layout = models[name]?.layout, layout.id == id.name else {
      throw RosterError(.invalidValue, "The id of \(name) is not stored as \(id.name).")
    }
    for field in coding.fields where layout[field.name]?.kind != field.codec.kind {
      if let stored = layout[field.name] {
        throw RosterError(
          .invalidValue,
          "\(name).\(field.name) is stored as \(stored.kind), not as \(field.codec.kind). Transform it first."
        )
      }
      try check(
        field.name, isFreeAmong: connection.columns(of: name).map(\.name),
        of: "The properties of \(name)")
      try connection.execute(
        "ALTER TABLE \(name.quoted) ADD COLUMN \(field.name.quoted) \(field.codec.kind.declaration)"
      )
      try ColumnFacts(field.name, of: name, on: connection).add(field.codec.plainFacts ?? [])
      layout.set(TableLayout.Column(field))
      models[name]?.layout = layout
      models[name]?.rewrites[field.name] = .written
    }
    return layout
  }

  private mutating func coding(of type: any Model.Type) throws -> ModelCoding {
    let coding: ModelCoding = try codings[ObjectIdentifier(type)] ?? ModelCoding(type)
    codings[ObjectIdentifier(type)] = coding
    return coding
  }
}
