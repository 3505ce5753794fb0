/// The file's models while they are being migrated. A table is left as it is until a step needs it.
struct StoredSchema {
  let connection: Connection
  var models: [String: StoredModel] = [:]
  var absences: Absences = .init()
  /// Whether a named migration has run in this upgrade.
  var hasMigrated: Bool = false
  /// The models that the latest migration's SQL has written, and those whose ids it has changed.
  var changedBySQL: Set<String> = []
  var withNewIDs: Set<String> = []
  /// The codings of the structs that migrations declare, cached by type.
  var codings: [ObjectIdentifier: ModelCoding] = [:]

  init(_ layouts: [String: TableLayout], on connection: Connection) {
    self.connection = connection
    models = layouts.mapValues {
      StoredModel(layout: $0, attached: Table($0))
    }
  }

  /// Drops a model's schema objects and derived data, so that a step may do anything to its rows.
  mutating func detach(_ name: String) throws {
    try models[name]?.attached?.detach(on: connection)
    models[name]?.attached = nil
  }

  mutating func rename(property old: String, to new: String, in name: String) throws {
    guard old != new, try has(old, in: name) else { return }
    let others: [String] = try connection.columns(of: name).map(\.name).filter { $0 != old }
    try check(new, isFreeAmong: others, of: "The properties of \(name)")
    try release(old, in: name)
    try connection.execute(
      "ALTER TABLE \(name.quoted) RENAME COLUMN \(old.quoted) TO \(new.quoted)")
    try ColumnFacts(old, of: name, on: connection).rename(to: new, of: name)
    models[name]?.rename(old, to: new)
  }

  mutating func drop(property: String, in name: String) throws {
    guard try has(property, in: name) else { return }
    guard models[name]?.layout.id != property else {
      throw RosterError(.misuse, "\(name).\(property) is the id. Change it with `transform`.")
    }
    try release(property, in: name)
    try connection.execute("ALTER TABLE \(name.quoted) DROP COLUMN \(property.quoted)")
    try forget(property, in: name)
  }

  mutating func rename(model old: String, to new: String) throws {
    guard old != new, let columns = models[old]?.layout.columns else { return }
    // A release that lacked this rename may have made a table under the new name. If either table
    // is empty, drop that one.
    if models[new] != nil, try !connection.hasRows(in: old) {
      try drop(model: old)
      return retarget(old, to: new)
    }
    if models[new] != nil, try !connection.hasRows(in: new) { try drop(model: new) }
    guard models[new] == nil else {
      throw RosterError(
        .duplicate,
        """
        \(old) cannot be renamed, since the store has rows of \(new) too. To merge them, `fetch` \
        those of \(old), `add` them to \(new), and drop \(old).
        """)
    }
    try check(new, isFreeAmong: tableNames().filter { $0 != old }, of: "The models")
    try detach(old)
    try connection.rename(table: old, to: new)
    for column in columns {
      try ColumnFacts(column.name, of: old, on: connection).rename(to: column.name, of: new)
    }
    models[new] = models.removeValue(forKey: old)
    models[new]?.layout.name = new
    retarget(old, to: new)
  }

  /// Has the references to one model lead to another.
  private mutating func retarget(_ old: String, to new: String) {
    for (name, model) in models {
      for (index, column) in model.layout.columns.enumerated() where column.target == old {
        models[name]?.layout.columns[index].target = new
      }
    }
  }

  mutating func drop(model name: String) throws {
    guard let model = models[name] else { return }
    try forget(model: name)
    // The rows go first, or dropping each derived column would rewrite them.
    try connection.execute("DROP TABLE IF EXISTS \(name.quoted)")
    try model.attached?.detach(on: connection)
  }

  /// Runs an app's SQL with triggers on. Each model that it changes is detached first, and its
  /// layout is updated afterwards.
  mutating func execute(_ sql: String) throws {
    connection.setTriggers(enabled: true)
    defer { connection.setTriggers(enabled: false) }
    try connection.run(script: sql) { changes in
      for (name, updated) in changes where models[name] != nil {
        try detach(name)
        changedBySQL.insert(name)
        for column in updated { try ColumnFacts(column, of: name, on: connection).forgetCases() }
      }
    }
    for (name, model) in models where model.attached == nil { try reconcileLayout(of: name) }
  }

  /// Brings a layout in line with what an app's own SQL has left of its table.
  mutating func reconcileLayout(of name: String) throws {
    let actual: [Connection.ActualColumn] = try connection.columns(of: name)
    guard !actual.isEmpty, let layout = models[name]?.layout else {
      return try forget(model: name)
    }
    for column in layout.columns where !actual.contains(where: { $0.name == column.name }) {
      guard column.name != layout.id else {
        throw RosterError(
          .misuse, "\(name) has lost its id. Use `rename(property:to:in:)` or `transform`.")
      }
      try forget(column.name, in: name)
    }
    let key: [String] = actual.filter(\.isPrimaryKey).map(\.name)
    if key != [Table(layout).hasIntegerID ? layout.id : Table(layout).sqlRow],
      let layout = models[name]?.layout
    {
      try rebuild(as: layout)
    }
  }

  func tableNames() throws -> [String] {
    try connection.rows("SELECT name FROM sqlite_schema WHERE type IN ('table', 'view')")
      .compactMap { $0[0].text }
  }

  private mutating func forget(_ property: String, in name: String) throws {
    try ColumnFacts(property, of: name, on: connection).clear()
    models[name]?.forget(property)
    absences.didDrop = true
  }

  private mutating func forget(model name: String) throws {
    for column in models[name]?.layout.columns ?? [] { try forget(column.name, in: name) }
    models[name] = nil
  }

  /// The error that SQLite gives if a view or a trigger names something that is gone, or nil.
  /// SQLite checks them all whenever a column is renamed, so this renames one in a spare table.
  func brokenReference() throws -> RosterError? {
    try connection.execute("CREATE TABLE \(Connection.spareTable) (x)")
    defer { try? connection.execute("DROP TABLE \(Connection.spareTable)") }
    do {
      try connection.execute("ALTER TABLE \(Connection.spareTable) RENAME COLUMN x TO y")
      return nil
    } catch let error as RosterError where error.code == .sqlite {
      return error
    }
  }

  private func has(_ property: String, in name: String) throws -> Bool {
    try models[name] != nil && !property.hasPrefix(TableLayout.prefix)
      && connection.columns(of: name).contains { $0.name == property }
  }

  func check(_ name: String, isFreeAmong others: [String], of owner: String) throws {
    try TableLayout.check(names: [name], of: owner)
    guard others.contains(where: { $0.lowercased() == name.lowercased() }) else { return }
    throw RosterError(.duplicate, "\(owner) already use the name \"\(name)\". Drop that one first.")
  }

  /// Drops the schema objects that name a column, so that it can be renamed or dropped. For most
  /// columns that is only the log with its triggers, and the indexes can stay.
  private mutating func release(_ property: String, in name: String) throws {
    guard let table = models[name]?.attached else { return }
    let layout: TableLayout = table.layout
    var used: [String] = [layout.id] + layout.uniqueKeys.joined()
    used += layout.parts.all.flatMap(\.sourceColumns)
    used += layout.indexes.flatMap { $0.terms.map(\.column) + $0.covers }
    used += layout.columns.filter(\.isList).map(\.name)
    guard !used.contains(property) else { return try detach(name) }
    try table.detach(keepingFor: table, on: connection)
    models[name]?.hasLog = false
  }
}
