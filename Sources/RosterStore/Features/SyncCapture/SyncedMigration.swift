/// What one migration means for one synced model, around the change of its table.
///
/// A migration's writes are no edits, since each device runs it for itself, on its own rows and on
/// each older record that it receives. So what sync keeps of a row has to go through it too. Notes
/// and conflicts do so here. Records do so when `RosterSync` next looks at them, and until then
/// `remains` keeps those of their values that stood in the row and are about to change.
struct SyncedMigration {
  /// How many rows are tried, to see whether a transform depends on their order.
  private static let sampleSize: Int = 8

  let model: SyncedModel
  let migration: MigrationSteps
  let connection: Connection
  private let codings: CodingCache = .init()
  /// Its name once the migration has run. Nil if it is dropped.
  private(set) var newName: String?
  /// The steps that change it.
  private(set) var steps: [MigrationStep] = []

  init(of model: SyncedModel, by migration: MigrationSteps, on connection: Connection) {
    self.model = model
    self.migration = migration
    self.connection = connection
    newName = model.table.name
    for step in migration.steps where newName != nil && step.changedModel == newName {
      steps.append(step)
      if case .rename(let old, let new) = step, old.property == nil { newName = new }
      if case .drop(let name) = step, name.property == nil { newName = nil }
    }
  }

  private var table: Table { model.table }
  private var key: [SQLValue] { [.text(model.key)] }

  /// Call it before the table changes. Returns the properties that get another value in each run.
  func prepare() throws -> Set<String> {
    guard !steps.isEmpty, newName != nil else { return [] }
    let varying: Set<String> = try trySamples()
    try keepValuesThatStandInRows()
    let noted = """
      SELECT DISTINCT name FROM \(SyncTables.edits) WHERE \(SyncTables.sqlIsOfModel) \
      AND (typeof(property) = 'text' OR property = \(SyncTables.RowEvent.removed.rawValue))
      """
    for name in try connection.rows(noted, key).compactMap({ $0[0].text }) {
      try releasingTemporaries { try migrateNotes(of: name) }
    }
    try migrateConflicts()
    try connection.run(
      "\(SyncTables.sqlDoubt()) \(SyncTables.records) WHERE \(SyncTables.sqlIsOfModel)", key)
    return varying
  }

  /// Call it once the table has changed.
  func finish() throws {
    guard let newName else { return try SyncTables.forget(model.key, on: connection) }
    try connection.run("REPLACE INTO \(SyncTables.models) VALUES (?, ?)", [.text(newName)] + key)
  }

  func refusal(_ cause: String) -> RosterError {
    RosterError(
      .invalidModel,
      """
      The migration "\(migration.migration.name)" cannot change \(table.name), which is synced: \(cause). Other devices' \
      rows go through it one by one, so use only rename, drop and transform, and leave the ids alone. Put other \
      steps in a migration of their own.
      """)
  }

  private func migrated(_ rows: [MigratingRow]) -> [MigratingRow] {
    RowMigration.run(migration.migration, on: rows, of: table.name, codings: codings)
  }

  /// A transform that keeps count of the rows, or remembers them, gives the same values in each
  /// whole run. But it gives others for a row that it sees twice, or alone.
  private func trySamples() throws -> Set<String> {
    var samples: [MigratingRow] = []
    try connection.each("\(table.sqlSelect) LIMIT \(SyncedMigration.sampleSize)") { statement in
      let values: [SQLValue] = Row(statement).values
      samples.append(MigratingRow(id: values[table.id].text ?? "", values: model.named(values)))
    }
    let together: [MigratingRow] = migrated(samples)
    let alone: [MigratingRow] = samples.flatMap { migrated([$0]) }
    let varying = Set<String>(together.flatMap(\.varying))
    var suspects: Set<String> = varying
    for (one, other) in zip(together, alone) {
      suspects.formUnion(one.fields.keys.filter { one.fields[$0] != other.fields[$0] })
    }
    // A random flag may come out the same a few times.
    for _ in 0..<24 where !suspects.isEmpty {
      let again: [MigratingRow] = migrated(samples)
      suspects = suspects.filter { name in
        zip(together, again).allSatisfy { $0.fields[name] == $1.fields[name] }
      }
    }
    guard let property = suspects.min() else { return varying }
    throw refusal("what it writes to \(property) depends on the order of the rows")
  }

  private func keepValuesThatStandInRows() throws {
    let touched = Set<String>(steps.flatMap(\.properties))
    let columns: [Int] = table.syncedColumns.filter { touched.contains(table.columns[$0].name) }
    guard !columns.isEmpty else { return }
    let name: String = model.sqlName(of: "a")
    let sql = """
      SELECT r.name, r.remains, EXISTS (SELECT 1 FROM \(SyncTables.edits) WHERE name = r.name), \
      \(columns.map { "a.\(table.sqlColumns[$0])" }.joined(separator: ", ")) FROM \(table.sqlName) AS a \
      CROSS JOIN \(SyncTables.records) AS r ON r.name = \(name) WHERE r.isShown
      """
    func keep(_ row: SyncedTable.Values?, of name: SQLValue, besides kept: SQLValue, hasNotes: Bool)
      throws
    {
      var values: SyncedTable.Values = row ?? [:]
      if hasNotes { values = try LocalWrites(of: name.text ?? "", on: connection).undone(in: row) }
      values = values.filter { touched.contains($0.key) }
      // What an earlier migration has kept is what the record was saved with.
      values.merge(try SyncedTable.Values(packed: kept.blob ?? [])) { $1 }
      try connection.run(
        "UPDATE \(SyncTables.records) SET remains = ? WHERE name = ?", [.blob(values.packed), name])
    }
    try connection.each(sql) { statement in
      let row: [SQLValue] = statement.values()
      let values = Dictionary(
        uniqueKeysWithValues: zip(columns.map { table.columns[$0].name }, row[3...]))
      try keep(values, of: row[0], besides: row[1], hasNotes: row[2] == .integer(1))
    }
    let removed = """
      SELECT name, remains FROM \(SyncTables.edits) JOIN \(SyncTables.records) USING (name) \
      WHERE \(SyncTables.sqlIsOfModel) AND property = \(SyncTables.RowEvent.removed.rawValue) AND isShown
      """
    for row in try connection.rows(removed, key) {
      try keep(nil, of: row[0], besides: row[1], hasNotes: true)
    }
  }

  /// Migrates the row as it was before its writes and as they have left it, and notes what then differs.
  private func migrateNotes(of name: String) throws {
    let id = String(decoding: name.utf8.dropFirst(model.key.utf8.count + 1), as: UTF8.self)
    let notes = try LocalWrites(of: name, on: connection)
    let row: SyncedTable.Values? = try connection.row(table.sqlSelectByID, [.text(id)]).map {
      model.named($0.values)
    }
    let before: SyncedTable.Values = notes.undone(in: row)
    let shown: SyncedTable.Values = notes.lastValues(of: row) ?? [:]
    func version(_ value: (String) -> SQLValue?) -> MigratingRow {
      let fields: [(String, StampedValue)] = table.syncedColumns.map { table.columns[$0].name }.map
      {
        ($0, StampedValue(stamp: notes.writes[$0]?.time ?? 0, value: value($0)))
      }
      return MigratingRow(id: id, fields: Dictionary(uniqueKeysWithValues: fields))
    }
    let versions: [MigratingRow] = migrated([
      version { before[$0] }, version { shown[$0] },
      version { notes.writes[$0]?.meant ?? shown[$0] },
    ])
    var old: SyncedTable.Values = versions[0].values
    for property in versions[1].varying { old[property] = versions[1].fields[property]?.value }

    try connection.run(
      "DELETE FROM \(SyncTables.edits) WHERE name = ? AND typeof(property) = 'text'", [.text(name)])
    for (property, field) in versions[2].fields where !versions[2].varying.contains(property) {
      let last: SQLValue? = versions[1].fields[property]?.value
      guard last != nil, last != old[property] || last != field.value else { continue }
      try connection.run(
        "INSERT INTO \(SyncTables.edits) (name, property, time, isOldUnknown, meant, old) VALUES (?, ?, ?, ?, ?, ?)",
        [
          .text(name), .text(property), .integer(field.stamp), SQLValue(old[property] == nil),
          last == field.value ? .null : field.value ?? .null, old[property] ?? .null,
        ])
    }
    guard let removal = notes.removal else { return }
    var last: SyncedTable.Values = versions[1].values
    if removal.isByCascade { last[SyncTables.cascadeMark] = .null }
    try connection.run(
      "UPDATE \(SyncTables.edits) SET old = ?, meant = ? WHERE name = ? AND property = \(SyncTables.RowEvent.removed.rawValue)",
      [.blob(old.packed), .blob(last.packed), .text(name)])
  }

  private func migrateConflicts() throws {
    let sql =
      "SELECT id, name, properties, row FROM \(SyncTables.conflicts) WHERE \(SyncTables.sqlIsOfModel)"
    for conflict in try connection.rows(sql, key) {
      let id = String(
        decoding: (conflict[1].text ?? "").utf8.dropFirst(model.key.utf8.count + 1), as: UTF8.self)
      var row = MigratingRow(id: id, values: try SyncedTable.Values(packed: conflict[3].blob ?? []))
      // A stamp passes to whatever is made from its value, so it can mark the properties that clashed.
      let clashed: [String] = conflict[2].listed?.compactMap(\.text) ?? []
      for property in clashed { row.fields[property]?.stamp = 1 }
      row = migrated([row])[0]
      let properties: [String] = row.fields.filter { $1.stamp == 1 }.keys.sorted()
      guard clashed.isEmpty || !properties.isEmpty else {
        try connection.run("DELETE FROM \(SyncTables.conflicts) WHERE id = ?", [conflict[0]])
        continue
      }
      try connection.run(
        "UPDATE \(SyncTables.conflicts) SET properties = ?, row = ? WHERE id = ?",
        [.list(properties.map(SQLValue.text)), .blob(row.values.packed), conflict[0]])
    }
  }
}
