/// Brings a file in line with a program's models as it is opened: the named migrations, then the
/// automatic changes, all in one transaction.
struct Upgrade {
  let writer: WriteContext
  let migrations: [Migration]

  var connection: Connection { writer.connection }
  var catalog: Catalog { writer.reader.catalog }

  /// Takes the write lock only if there is something to change.
  func run() throws {
    guard try connection.transaction(writing: false, isNeeded) else { return }
    defer { catalog.lastFill.exchange(nil) }
    try connection.transaction(writing: true) {
      // Another process may have done it while this one waited.
      guard try isNeeded() else { return }
      // To an app's own triggers, a row that only changes its form has not been edited.
      connection.setTriggers(enabled: false)
      let isNew: Bool = try FileFormat.version(of: connection) == 0
      // An enum that reads its stored cases differently may change what a summary counts.
      let recounts: Bool = try changesTables() || reviews().contains(where: \.mayReadDifferently)
      if recounts { try detachFollowers() }
      let formerKeys: [String: Set<String>] = try formerKeys()
      let synced = try SyncedUpgrade(connection)
      var schema: StoredSchema =
        try hasMigrationsToRun() ? synced.watching(runMigrations) : runMigrations()
      try refuseLosses(in: &schema)
      try reviewValues(in: schema)
      try addTables(to: schema, replaying: isNew ? migrations : [])
      let upgrades: [TableUpgrade] = try upgradeTables(in: &schema, formerKeys: formerKeys)
      // Only the newest build has the migration, so no other will want these nils back.
      if schema.hasMigrated { try FilledNils(connection: connection).clear() }
      try synced.finish()
      if recounts { try attachFollowers() }
      // Other connections look again only when the schema's version rises, and so does this one.
      try connection.execute("CREATE TABLE \(Connection.spareTable) (x)")
      catalog.lastFill.exchange(nil)
      try writer.reader.begin()
      for upgrade in upgrades { try upgrade.checkReferences(in: writer.reader) }
      try writer.repair()
      try writer.finish()
      try connection.execute("DROP TABLE \(Connection.spareTable)")
    }
  }

  /// What follows writes for summaries and for sync. It names columns, so it would be in the way.
  func followers() throws -> [Attachment] {
    try FileFormat.version(of: connection) < 2
      ? [] : Summary.all(on: connection).flatMap(\.attachments) + SyncedUpgrade(connection).triggers
  }

  private func detachFollowers() throws {
    for attachment in try followers() {
      try connection.execute("DROP \(attachment.kind) IF EXISTS \(attachment.name)")
    }
  }

  /// A migration may have written anything, so every summary is left to be worked out again.
  private func attachFollowers() throws {
    for attachment in try followers() { try connection.execute(attachment.sql) }
    for summary in try Summary.all(on: connection) {
      try summary.parent.markForRepair(on: connection)
    }
  }

  /// By model, the unique keys that its rows may break: another build has dropped them meanwhile.
  private func formerKeys() throws -> [String: Set<String>] {
    guard try FileFormat.version(of: connection) >= 2 else { return [:] }
    return try Catalog.layouts(on: connection).mapValues { layout in
      try History(connection: connection, model: layout.name).formerKeys()
        .union(Table(layout).brokenKeys(on: connection).map(TableLayout.spelling))
    }
  }

  private func runMigrations() throws -> StoredSchema {
    let isNew: Bool = try FileFormat.version(of: connection) == 0
    try FileFormat.upgrade(on: connection)
    var schema = try StoredSchema(connection)
    // With a trigger gone, an outside write may have left no trace, so nothing derived is trusted.
    let present: Set<String> = try connection.schemaNames()
    for table in catalog.tables
    where schema.models[table.name]?.attached?.isAttached(among: present) == false {
      try schema.detach(table.name)
      try schema.reconcileLayout(of: table.name)
    }
    let done: Set<String> = try catalog.migrationsRun(on: connection)
    for migration in migrations where !done.contains(migration.name) {
      if !isNew { try Migrator.run(migration, on: &schema) }
      try connection.run("INSERT INTO \(Catalog.migrations) VALUES (?)", [.text(migration.name)])
      try History.clear(on: connection)
      schema.hasMigrated = true
    }
    try schema.absences.check(
      listed: catalog.tables.map(\.layout), stored: schema.models.mapValues(\.layout),
      earlier: migrations.filter { done.contains($0.name) })
    return schema
  }

  private func refuseLosses(in schema: inout StoredSchema) throws {
    var refusal = MigrationRefusal()
    let names: [String] = try schema.tableNames()
    let unlisted: [TableLayout] = schema.models.values.map(\.layout)
      .filter { layout in !catalog.tables.contains { $0.name == layout.name } }
      .sorted { $0.name < $1.name }
    for table in catalog.tables {
      if let stored = schema.models[table.name] {
        if !schema.hasMigrated, try updateHistory(of: stored, for: table) {
          schema.models[table.name]?.isReturning = true
        }
        refusal.compare(stored, with: table.layout)
      } else if let other = names.first(where: { $0.lowercased() == table.name.lowercased() }) {
        refusal.add(taken: table.name, by: other, isModel: schema.models[other] != nil)
      } else {
        for old in unlisted where try table.layout.resembles(old) && schema.hasRows(old.name) {
          refusal.add(new: table.name, resembling: old.name)
        }
      }
    }
    try refusal.throwIfNeeded(path: connection.path)
  }

  /// Records the layout that the file leaves behind, or refuses an older program that would do harm.
  /// Returns whether the program brings back a layout that the file has had before.
  private func updateHistory(of stored: StoredModel, for table: Table) throws -> Bool {
    let (old, new) = (stored.layout.outline, table.layout.outline)
    guard old != new else { return false }
    let history = History(connection: connection, model: table.name)
    guard let earlier = try history.first(where: { $0 == new }) else {
      try history.leave(old)
      return false
    }
    if let harm = try harm(of: table, to: stored) {
      throw RosterError(olderProgram: connection.path, model: table.name, harm: harm)
    }
    try history.goBack(to: earlier)
    return true
  }

  private func harm(of table: Table, to stored: StoredModel) throws -> String? {
    if let gone = stored.layout.columns.first(where: { table.layout[$0.name] == nil }) {
      return "drop the values of \(gone.name)"
    }
    let keys: [Set<String>] = table.layout.uniqueKeys.map(Set.init)
    if let key = stored.layout.uniqueKeys.first(where: { !keys.contains(Set($0)) }) {
      return "drop the unique key \(key.joined(separator: ", "))"
    }
    for column in table.columns
    where !column.isOptional && stored.layout[column.name]?.isOptional == true {
      let sql = "SELECT 1 FROM \(table.sqlName) WHERE \(column.name.quoted) ISNULL"
      if try connection.first(sql) != nil { return "overwrite nil in \(column.name)" }
    }
    return nil
  }

  /// Reviews the columns that the file has. An app's SQL or a transform may have written anything.
  private func reviewValues(in schema: StoredSchema) throws {
    for table in catalog.tables {
      let stored: StoredModel? = schema.models[table.name]
      for column in table.columns.indices {
        guard stored?.layout[table.columns[column].name] != nil else {
          let facts = ColumnFacts(table.columns[column].name, of: table.name, on: connection)
          try facts.clear()
          try facts.add(table.listedCoding().fields[column].codec.plainFacts ?? [])
          continue
        }
        let review = try ColumnReview(column, of: table, on: connection)
        let mayBeRewritten: Bool = stored?.attached == nil && table.traced.contains(column)
        if mayBeRewritten {
          try review.readEveryValue()
        } else if review.isNeeded {
          try review.run()
        }
      }
    }
  }

  /// Makes the tables that the file lacks.
  private func addTables(to schema: StoredSchema, replaying migrations: [Migration]) throws {
    let new: [Table] = catalog.tables.filter { schema.models[$0.name] == nil }
    for table in new { try table.create(on: connection, withDerivedColumns: true) }
    try MigrationReplay.run(migrations, on: connection)
    for table in new { try table.attach(on: connection) }
  }

  private func upgradeTables(in schema: inout StoredSchema, formerKeys: [String: Set<String>])
    throws -> [TableUpgrade]
  {
    var upgrades: [TableUpgrade] = []
    for table in catalog.tables {
      guard var stored = schema.models[table.name], !stored.isUpToDate(for: table) else { continue }
      let actual: [String] = try connection.columns(of: table.name, withGenerated: true).map(\.name)
      let adopted: [Int] = table.columns.indices.filter {
        stored.layout[table.columns[$0].name] == nil && actual.contains(table.columns[$0].name)
      }
      if !adopted.isEmpty {
        // Their declared types are the app's, and may not keep the property's values as they are.
        var layout: TableLayout = stored.layout
        for column in adopted { layout.set(table.columns[column]) }
        try schema.rebuild(as: layout)
        stored.attached = nil
      }
      let upgrade = TableUpgrade(
        table: table, coding: try table.listedCoding(), stored: stored, connection: connection,
        formerKeys: formerKeys[table.name] ?? [])
      try upgrade.run(adopted: adopted)
      upgrades.append(upgrade)
    }
    // A model that this program does not list keeps its rules, under whatever names it has now.
    for (name, stored) in schema.models where !catalog.tables.contains(where: { $0.name == name }) {
      let table = Table(stored.layout)
      guard !stored.isUpToDate(for: table) else { continue }
      try stored.attached?.detach(keepingFor: table, on: connection)
      try table.attach(on: connection, formerKeys: formerKeys[name] ?? [])
    }
    return upgrades
  }
}
