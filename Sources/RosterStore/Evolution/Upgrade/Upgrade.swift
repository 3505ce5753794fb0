/// Brings a file in line with a program's models, in one transaction. It usually runs as the store
/// opens, but may be put off until a write.
///
/// The stages of `run` are:
///
/// 1. Drop the features' schema objects, which name columns that may change.
/// 2. Upgrade the file's format, and run the named migrations that are due.
/// 3. Refuse any remaining difference in the layouts that would lose data.
/// 4. Check that today's types read the stored values, and fill in new nested properties.
/// 5. Create the new tables, and make the automatic changes to the others.
/// 6. Tell the features, and create their schema objects again.
/// 7. Check the references, and repair the rows that were marked on the way.
///
/// An error at any stage rolls everything back. The type has no mutable state: the stages pass a
/// `StoredSchema` along. It runs on the thread that owns `reader`, and SQLite's write lock keeps
/// other connections from changing the file.
struct Upgrade {
  let reader: ReadContext
  let migrations: [Migration]
  /// How many of them stand before `Migration.marker`.
  var markerPlace: Int?

  var connection: Connection { reader.connection }
  var catalog: Catalog { reader.catalog }

  /// Upgrades the file. It takes the write lock only if there is something to change.
  func run() throws {
    guard try connection.transaction(writing: false, isNeeded) else { return }
    defer { catalog.lastFill.exchange(nil) }
    try connection.transaction(writing: true) {
      // Another process may have done it while this one waited.
      guard try isNeeded() else { return }
      // An app's own triggers should not see a change in how a row is stored as an edit.
      connection.setTriggers(enabled: false)
      let isNew: Bool = try FileFormat.version(of: connection) == 0
      let features: [any Feature] = try storedFeatures()
      // An enum that reads its stored cases differently may change what a feature has worked out.
      let recreatesObjects: Bool =
        try changesTables() || reviews().contains(where: \.mayReadDifferently)
      if recreatesObjects { try dropObjects(of: features) }
      let formerKeys: [String: Set<String>] = try formerKeys()
      var schema: StoredSchema = try runMigrations()
      let migrated: [String: TableLayout] = schema.models.mapValues(\.layout)
      try refuseLosses(in: &schema)
      let filled: Set<String> = try reviewValues(in: schema)
      try addTables(to: schema, replaying: isNew ? migrations : [])
      let upgrades: [TableUpgrade] = try upgradeTables(in: &schema, formerKeys: formerKeys)
      // Builds that lack the migration can no longer open the store, so none will want the filled
      // nils back.
      if schema.hasMigrated { try FilledNils(connection: connection).clear() }
      for feature in catalog.features {
        try feature.didUpgrade(from: migrated, filling: filled, in: reader)
      }
      if recreatesObjects { try createObjects(of: storedFeatures()) }
      // Connections, this one included, read the layouts again only when `schema_version` changes.
      // Creating a table makes sure that it does.
      try connection.execute("CREATE TABLE \(Connection.spareTable) (x)")
      catalog.lastFill.exchange(nil)
      let writer = WriteContext(reader)
      try writer.begin()
      for upgrade in upgrades { try upgrade.checkReferences(in: reader) }
      try writer.repair()
      try writer.finish()
      try connection.execute("DROP TABLE \(Connection.spareTable)")
    }
  }

  /// The features as the file has them just now, whatever the program declares.
  func storedFeatures() throws -> [any Feature] {
    guard try FileFormat.version(of: connection) > 0 else { return [] }
    let tables: [String: Table] = try catalog.layouts(on: connection).mapValues { Table($0) }
    return try catalog.features(among: tables, on: connection)
  }

  private func dropObjects(of features: [any Feature]) throws {
    for object in features.flatMap(\.schemaObjects) {
      try connection.execute("DROP \(object.kind) IF EXISTS \(object.name)")
    }
  }

  private func createObjects(of features: [any Feature]) throws {
    for feature in features {
      for object in feature.schemaObjects { try connection.execute(object.sql) }
      try feature.didRecreateObjects(on: connection)
    }
  }

  /// By model, the unique keys that its rows are allowed to break: those that it had in an earlier
  /// layout, which another build may have dropped since, and those that are already broken.
  private func formerKeys() throws -> [String: Set<String>] {
    guard try connection.hasTable(FileTables.history) else { return [:] }
    return try catalog.layouts(on: connection).mapValues { layout in
      try History(connection: connection, model: layout.name).formerKeys()
        .union(Table(layout).brokenKeys(on: connection).map(TableLayout.spelling))
    }
  }

  /// Upgrades the file's format, and runs the named migrations that are due. A new store only
  /// records their names, since it has no rows for them to change.
  private func runMigrations() throws -> StoredSchema {
    let isNew: Bool = try FileFormat.version(of: connection) == 0
    try FileFormat.upgrade(on: connection, catalog: catalog)
    var schema = StoredSchema(try catalog.layouts(on: connection), on: connection)
    // With a trigger gone, an outside write may have left no trace, so nothing derived is trusted.
    let present: Set<String> = try connection.schemaNames()
    for table in catalog.tables
    where schema.models[table.name]?.attached?.isAttached(among: present) == false {
      try schema.detach(table.name)
      try schema.reconcileLayout(of: table.name)
    }
    let done: Set<String> = try catalog.migrationsRun(on: connection)
    for (place, migration) in migrations.enumerated() where !done.contains(migration.name) {
      if !isNew {
        try run(
          migration, isBeforeMarker: place < markerPlace ?? 0, on: &schema,
          inside: catalog.features[...])
      }
      try connection.run("INSERT INTO \(FileTables.migrations) VALUES (?)", [.text(migration.name)])
      try History.clear(on: connection)
      schema.hasMigrated = true
    }
    try schema.absences.check(
      listed: catalog.tables.map(\.layout), stored: schema.models.mapValues(\.layout),
      earlier: migrations.filter { done.contains($0.name) })
    return schema
  }

  /// Runs a migration, with each of the features around it.
  private func run(
    _ migration: Migration, isBeforeMarker: Bool, on schema: inout StoredSchema,
    inside features: ArraySlice<any Feature.Type>
  ) throws {
    guard let feature = features.first else { return try Migrator.run(migration, on: &schema) }
    try feature.run(migration, isBeforeMarker: isBeforeMarker, on: &schema) {
      try run(migration, isBeforeMarker: isBeforeMarker, on: &$0, inside: features.dropFirst())
    }
  }

  /// Throws one error that lists every difference between the layouts that needs a migration. It
  /// also updates each model's history.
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
        for old in unlisted
        where try table.layout.resembles(old) && connection.hasRows(in: old.name) {
          refusal.add(new: table.name, resembling: old.name)
        }
      }
    }
    try refusal.throwIfNeeded(path: connection.path)
  }

  /// Adds the stored signature to the history if the program's is new. If the program's is already
  /// in the history, the program is an older build, and is refused if opening would do harm.
  ///
  /// - Returns: Whether the program brings back a layout that the file has had before.
  private func updateHistory(of stored: StoredModel, for table: Table) throws -> Bool {
    let old: ModelSignature = stored.layout.signature
    let new: ModelSignature = table.layout.signature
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

  /// What going back to an older build's table would destroy, worded for an error. Nil if nothing.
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

  /// Reviews each column that the file has, and starts the facts of each new one. If a table has
  /// been detached, its structs and enums are read in full, since an app's SQL or a transform may
  /// have written anything.
  ///
  /// - Returns: The models in which some nested value has been given a new property.
  private func reviewValues(in schema: StoredSchema) throws -> Set<String> {
    var filled: Set<String> = []
    for model in catalog.models {
      let table: Table = model.table
      let stored: StoredModel? = schema.models[table.name]
      for column in table.columns.indices {
        guard stored?.layout[table.columns[column].name] != nil else {
          let facts = ColumnFacts(table.columns[column].name, of: table.name, on: connection)
          try facts.clear()
          try facts.add(model.coding.fields[column].codec.plainFacts ?? [])
          continue
        }
        let review = try ColumnReview(column, of: model, on: connection)
        let mayBeRewritten: Bool = stored?.attached == nil && table.traced.contains(column)
        let didFill: Bool =
          try mayBeRewritten ? review.readEveryValue() : review.isNeeded && review.run()
        if didFill { filled.insert(table.name) }
      }
    }
    return filled
  }

  /// Makes the tables that the file lacks.
  private func addTables(to schema: StoredSchema, replaying migrations: [Migration]) throws {
    let new: [Table] = catalog.tables.filter { schema.models[$0.name] == nil }
    for table in new { try table.create(on: connection, withDerivedColumns: true) }
    try MigrationReplay.run(migrations, on: connection)
    for table in new { try table.attach(on: connection) }
  }

  /// Makes the automatic changes to each table that is out of date. Returns the upgrades of the
  /// listed tables, whose references have yet to be checked.
  private func upgradeTables(in schema: inout StoredSchema, formerKeys: [String: Set<String>])
    throws -> [TableUpgrade]
  {
    var upgrades: [TableUpgrade] = []
    for model in catalog.models {
      let table: Table = model.table
      guard var stored = schema.models[table.name], !stored.isUpToDate(for: table) else { continue }
      let actual: [String] = try connection.columns(of: table.name, withGenerated: true).map(\.name)
      let adopted: [Int] = table.columns.indices.filter {
        stored.layout[table.columns[$0].name] == nil && actual.contains(table.columns[$0].name)
      }
      if !adopted.isEmpty {
        // The app's SQL chose these columns' declared types, under which SQLite might convert the
        // property's values. Rebuild the table with Roster's types.
        var layout: TableLayout = stored.layout
        for column in adopted { layout.set(table.columns[column]) }
        try schema.rebuild(as: layout)
        stored.attached = nil
      }
      let upgrade = TableUpgrade(
        table: table, coding: model.coding, stored: stored, connection: connection,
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
