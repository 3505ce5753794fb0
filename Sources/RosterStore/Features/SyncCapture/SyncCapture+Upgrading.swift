extension SyncCapture {
  /// Runs a migration, and has what sync keeps follow it. Throws if other devices could not do the
  /// same to the rows that they receive.
  static func run(
    _ migration: Migration, isBeforeMarker: Bool, on schema: inout StoredSchema,
    _ change: (inout StoredSchema) throws -> Void
  ) throws {
    let connection: Connection = schema.connection
    let synced: [SyncedModel] = try Array(schema.syncedModels().values)
    guard !synced.isEmpty else { return try change(&schema) }
    var steps = MigrationSteps(migration)
    let parts: [SyncedMigration] = synced.map { SyncedMigration(of: $0, by: steps, on: connection) }
    let watched: [EarlierMigration] =
      isBeforeMarker ? synced.map { EarlierMigration(of: $0, on: connection) } : []
    var varying: [Set<String>] = []
    if !isBeforeMarker, steps.steps.allSatisfy(\.isRowByRow) {
      varying = try parts.map { try $0.prepare() }
    }
    for earlier in watched { try earlier.copyRows() }

    let stepsBefore: Int = schema.absences.steps.count
    try change(&schema)

    // With rows to fetch, it may have taken steps that the dry run did not.
    steps.steps = Array(schema.absences.steps[stepsBefore...])
    try connection.run("DELETE FROM \(SyncTables.models)")
    for model in synced {
      let part = SyncedMigration(of: model, by: steps, on: connection)
      if !isBeforeMarker { try part.check(against: schema) }
      try part.finish()
    }
    for earlier in watched { try earlier.noteDifferences(in: schema) }
    let after: [SyncedModel] = try Array(schema.syncedModels().values)
    for (before, properties) in zip(synced, varying) {
      try after.first { $0.key == before.key }?.fillRanks(in: properties, on: connection)
    }
  }

  /// Has sync look again at the rows of a model that has new properties. Its records may hold values
  /// for those already, or it may have to send the ones that the upgrade filled in.
  static func didUpgrade(
    from before: [String: TableLayout], filling filled: Set<String>, in reader: ReadContext
  ) throws {
    let connection: Connection = reader.connection
    var tables: [String: Table] = try reader.catalog.layouts(on: connection).mapValues { Table($0) }
    for table in reader.catalog.tables { tables[table.name] = table }
    for (name, model) in try SyncedModel.all(among: tables, on: connection) {
      try model.table.checkSyncable()
      try model.mendNestedValues(on: connection)
      guard let old = before[name] else { continue }
      let ofModel = "\(SyncTables.records) WHERE \(SyncTables.sqlIsOfModel)"
      let new: [String] = model.table.columns.map(\.name).filter { old[$0] == nil }
      if !new.isEmpty {
        try connection.run("\(SyncTables.sqlDoubt()) \(ofModel)", [.text(model.key)])
      }
      let random: Set<String> = model.table.varyingDefaults.intersection(new)
      try model.fillRanks(in: random, on: connection)
      try RandomFills(connection: connection).note(random, in: name)
      // Each device may have filled in something else. What reaches the server first stands.
      let lostNils: Bool = model.table.columns.contains {
        !$0.isOptional && old[$0.name]?.isOptional == true
      }
      if lostNils || (filled.contains(name) && model.table.fillsStructsAtRandom) {
        try SyncTables.sendAgain(model.key, on: connection)
      }
    }
  }
}

extension SyncTables {
  /// Has each shown row of a model sent, though nobody has edited it.
  package static func sendAgain(_ key: String, on connection: Connection) throws {
    try connection.run(
      "UPDATE \(records) SET isAhead = 1, pending = 1 WHERE \(sqlIsOfModel) AND isShown",
      [.text(key)])
  }
}

extension StoredSchema {
  fileprivate func syncedModels() throws -> [String: SyncedModel] {
    try SyncedModel.all(among: models.mapValues { Table($0.layout) }, on: connection)
  }
}

extension SyncedMigration {
  /// Call it once the migration has run.
  fileprivate func check(against schema: StoredSchema) throws {
    guard let newName else { return }
    let names: [String] = [model.table.name, newName]
    let isChanged: Bool = !steps.isEmpty || names.contains(where: schema.changedBySQL.contains)
    if isChanged, !migration.steps.allSatisfy(\.isRowByRow) {
      throw refusal("it uses fetch, add or execute")
    }
    let targets: [String] = schema.models[newName]?.layout.columns.compactMap(\.target) ?? []
    if let other = ([newName] + targets).first(where: schema.withNewIDs.contains) {
      throw refusal("it changes the ids of \(other)")
    }
  }
}

extension SyncedModel {
  /// Gives the `SortRank`s among these properties the values that every device gives them. With
  /// ranks of its own, a device would scramble what another has dragged into order.
  fileprivate func fillRanks(in properties: Set<String>, on connection: Connection) throws {
    let columns: [Int] = table.layout.columns { $0.kind == .rank && properties.contains($0.name) }
    guard !columns.isEmpty else { return }
    let sql = """
      SELECT a.\(table.sqlRow), a.\(table.sqlColumns[table.id]), \
      substr(coalesce(nullif(r.changed, x''), r.sent, r.shared), 1, 40) FROM \(table.sqlName) AS a NOT INDEXED \
      CROSS JOIN \(SyncTables.records) AS r ON r.name = \(sqlName(of: "a")) WHERE r.isShown
      """
    let update: String = table.sqlUpdate(columns.map { table.sqlColumns[$0] })
    try connection.each(sql) { row in
      // A record begins with its form. Form 1 then has its generation and the add's stamp. Form 2
      // has two numbers of its state, the add's stamp, and the row's place.
      var unpacker = Unpacker(row[2].blob ?? [])
      let numbers: [Int64] = (0..<5).map { _ in (try? unpacker.number()) ?? 0 }
      let isForm1: Bool = numbers[0] == 1
      let rank: SQLValue = .rank(
        addedAt: numbers[isForm1 ? 2 : 3], place: isForm1 ? 0 : numbers[4], id: row[1].text ?? "")
      try connection.run(update, columns.map { _ in rank } + [row[0]])
    }
  }
}
