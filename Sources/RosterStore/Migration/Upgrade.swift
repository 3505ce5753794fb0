/// Brings a file in line with a program's models as it is opened: the named migrations, then the
/// automatic changes, all in one transaction.
struct Upgrade {
  let writer: WriteContext
  let migrations: [Migration]

  private var connection: Connection { writer.connection }
  private var catalog: Catalog { writer.reader.catalog }

  /// Takes the write lock only if there is something to change.
  func run() throws {
    guard try connection.transaction(writing: false, isNeeded) else { return }
    try connection.transaction(writing: true) {
      // Another process may have done it while this one waited.
      guard try isNeeded() else { return }
      // To an app's own triggers, a row that only changes its form has not been edited.
      connection.setTriggers(enabled: false)
      var schema: StoredSchema = try runMigrations()
      try refuseLosses(in: schema)
      let upgrades: [TableUpgrade] = try upgradeTables(in: &schema)
      try writer.reader.begin()
      for upgrade in upgrades { try upgrade.checkReferences(in: writer.reader) }
      connection.setTriggers(enabled: false)
      try writer.repair()
      // Other connections look again only when the schema's version rises, and so does this one.
      try connection.execute(
        "CREATE TABLE \(StoredSchema.spare) (x); DROP TABLE \(StoredSchema.spare)")
    }
  }

  private func isNeeded() throws -> Bool {
    try !FileFormat.isStore(connection)
      || catalog.migrationsRun(on: connection).count < migrations.count
      || !catalog.outdatedTables(on: connection).isEmpty
  }

  private func runMigrations() throws -> StoredSchema {
    let isNew: Bool = try !FileFormat.isStore(connection)
    if isNew { try FileFormat.create(on: connection) }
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
    }
    return schema
  }

  private func refuseLosses(in schema: StoredSchema) throws {
    var refusal = MigrationRefusal()
    let names: [String] = try schema.tableNames()
    for table in catalog.tables {
      if let stored = schema.models[table.name] {
        refusal.compare(stored, with: table.layout)
      } else if let other = names.first(where: { $0.lowercased() == table.name.lowercased() }) {
        refusal.add(taken: table.name, by: other, isModel: schema.models[other] != nil)
      }
    }
    try refusal.throwIfNeeded(path: connection.path)
  }

  private func upgradeTables(in schema: inout StoredSchema) throws -> [TableUpgrade] {
    var upgrades: [TableUpgrade] = []
    for table in catalog.tables {
      guard var stored = schema.models[table.name] else {
        try table.create(on: connection)
        try table.attach(on: connection)
        continue
      }
      guard !stored.isUpToDate(for: table) else { continue }
      let actual: [String] = try connection.columns(of: table.name).map(\.name)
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
        table: table, coding: try table.listedCoding(), stored: stored, connection: connection)
      try upgrade.run(adopted: adopted)
      upgrades.append(upgrade)
    }
    // A model that this program does not list keeps its rules, under whatever names it has now.
    for (name, stored) in schema.models where !catalog.tables.contains(where: { $0.name == name }) {
      let table = Table(stored.layout)
      guard !stored.isUpToDate(for: table) else { continue }
      try stored.attached?.detach(keepingFor: table, on: connection)
      try table.attach(on: connection)
    }
    return upgrades
  }
}
