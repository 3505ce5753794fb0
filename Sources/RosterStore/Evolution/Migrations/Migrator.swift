/// Takes a migration's steps on rows that are in no table.
protocol RowMigrator: AnyObject {
  /// Called for every step, a transform included.
  func take(_ step: MigrationStep) throws
  func transform<Old: Model, New: Model>(_ model: String, _ change: (Old) throws -> New) throws
}

/// The steps of a migration. Valid only in its closure.
///
/// A step on a model or a property that the store does not have does nothing, since a user may
/// have skipped the version that added it. A step that throws changes nothing.
public final class Migrator {
  /// Nil in a dry run, while a step is running, and once the closure has returned.
  private var schema: StoredSchema?
  /// The error of a step that ended the whole transaction. Later steps throw it again, since each
  /// would otherwise commit by itself.
  private var failure: (any Error)?

  /// The steps so far. Nil once the closure has returned.
  private var steps: [MigrationStep]? = []
  /// Whether there is no store to change, and the steps are only noted.
  private let isDryRun: Bool

  /// Takes the steps of a dry run, if they are to be taken on some rows.
  private var rows: (any RowMigrator)?

  private init(_ schema: StoredSchema?) {
    self.schema = schema
    isDryRun = schema == nil
  }

  /// The steps that a migration takes in a dry run, where it finds no rows. An error just ends the
  /// list: a migration may throw because there are no rows, which is no reason to refuse a store.
  static func steps(of migration: Migration) -> [MigrationStep] {
    let migrator = Migrator(nil)
    try? migration.steps(migrator)
    return migrator.steps.take() ?? []
  }

  static func run(_ migration: Migration, with rows: any RowMigrator) throws {
    let migrator = Migrator(nil)
    migrator.rows = rows
    defer {
      migrator.rows = nil
      migrator.steps = nil
    }
    try migration.steps(migrator)
  }

  static func run(_ migration: Migration, on schema: inout StoredSchema) throws {
    schema.changedBySQL = []
    schema.withNewIDs = []
    let migrator = Migrator(schema)
    defer { migrator.schema = nil }
    do {
      // Blame the migration for a broken view or trigger only if none was broken before.
      let wasBroken: Bool = try schema.brokenReference() != nil
      try migration.steps(migrator)
      try migrator.step { try $0.followChangedIDs() }
      if !wasBroken, let error = try schema.brokenReference() {
        throw RosterError(error.code, "\(error) Drop or change it in the same migration.")
      }
    } catch let error as RosterError {
      throw RosterError(error.code, "The migration \"\(migration.name)\" failed. \(error)")
    }
    schema = migrator.schema ?? schema
    schema.absences.steps += migrator.steps.take() ?? []
  }

  /// Renames a property, and keeps its values. It does nothing if the store lacks the property.
  ///
  /// ```swift
  /// try migrator.rename(property: "name", to: "title", in: "Recipe")
  /// ```
  ///
  /// - Throws: A ``RosterError`` with the code `duplicate` if the model already has a property
  ///   named `new`, `invalidModel` if that name is empty or reserved, or `misuse` if the
  ///   migration's closure has returned.
  public func rename(property old: String, to new: String, in model: String) throws {
    try step(.rename(.init(model: model, property: old), to: new)) {
      try $0.rename(property: old, to: new, in: model)
    }
  }

  /// Renames a model. References to it follow. It is an error if both names have rows.
  public func rename(model old: String, to new: String) throws {
    try step(.rename(.init(model: old), to: new)) { try $0.rename(model: old, to: new) }
  }

  /// Deletes a property's values for good.
  public func drop(property: String, in model: String) throws {
    try step(.drop(.init(model: model, property: property))) {
      try $0.drop(property: property, in: model)
    }
  }

  /// Deletes a model's rows for good. No delete rule applies.
  public func drop(model: String) throws {
    try step(.drop(.init(model: model))) { try $0.drop(model: model) }
  }

  /// Reads every row of `model` as `Old`, and writes it back as `New`.
  ///
  /// The two structs need only the id and the properties that you read or change. Other columns
  /// stay as they are. A property of `Old` that the store lacks takes its value from `Old()`.
  ///
  /// ```swift
  /// struct Old: Model {
  ///   var id = UUID()
  ///   var time = ""
  /// }
  /// struct New: Model {
  ///   var id = UUID()
  ///   var time = 0
  /// }
  /// try migrator.transform("Recipe") { (old: Old) in New(id: old.id, time: Int(old.time) ?? 0) }
  /// ```
  ///
  /// If you change ids, the references to those rows are updated when the migration ends, unless it
  /// has changed those references itself.
  ///
  /// - Throws: Whatever `change` throws, or a ``RosterError``. Its code is `undecodable` if a row
  ///   cannot be read as `Old`, `needsMigration` if `Old` would lose part of a nested value or
  ///   misread an enum, `invalidValue` if a `New` cannot be stored, `duplicate` if two rows get the
  ///   same id, `invalidModel` if either struct is not a valid model, or `misuse` if the
  ///   migration's closure has returned.
  public func transform<Old: Model, New: Model>(_ model: String, _ change: (Old) throws -> New)
    throws
  {
    try step(.transform(old: Old.self, new: New.self, model: model)) {
      try $0.transform(model, change)
    }
    try rows?.transform(model, change)
  }

  /// Every row of `model`, read as `Old`. None where the store lacks the model.
  public func fetch<Old: Model>(_ type: Old.Type, from model: String) throws -> [Old] {
    var rows: [Old] = []
    try step(.fetch) { rows = try $0.fetch(type, from: model) }
    return rows
  }

  /// Adds a row. A table or a column that the store lacks is made first.
  public func add<New: Model>(_ row: New, to model: String) throws {
    try step(.add(New.self, model: model)) { try $0.add(row, to: model) }
  }

  /// Runs SQL statements, as an outside writer would: no delete rule applies. A new store gets the
  /// indexes, triggers, views, tables and columns that they make too.
  public func execute(_ sql: String) throws { try step(.execute(sql)) { try $0.execute(sql) } }

  /// Records a step, and runs it in a savepoint so that it changes nothing if it throws.
  private func step(
    _ note: MigrationStep? = nil, _ body: (inout StoredSchema) throws -> Void
  ) throws {
    if let note, !note.repeats(steps?.last) { steps?.append(note) }
    if let note { try rows?.take(note) }
    if isDryRun, steps != nil { return }
    if let failure { throw failure }
    guard let before = schema else {
      throw RosterError(.misuse, "Use a migrator only in its own closure, one step at a time.")
    }
    let connection: Connection = before.connection
    var after: StoredSchema = before
    schema = nil
    defer { schema = after }
    try connection.run("SAVEPOINT migration")
    do {
      try body(&after)
      try connection.run("RELEASE migration")
    } catch {
      after = before
      if (try? connection.execute("ROLLBACK TO migration; RELEASE migration")) == nil {
        failure = error
      }
      throw error
    }
  }
}
