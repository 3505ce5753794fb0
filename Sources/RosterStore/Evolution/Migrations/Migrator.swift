/// The steps of a migration. Valid only in its closure.
///
/// A step on a model or a property that the store does not have does nothing, since a user may
/// have skipped the version that added it. A step that throws changes nothing.
public final class Migrator {
  private var schema: StoredSchema?
  /// What ended the transaction. Later steps would each commit alone.
  private var failure: (any Error)?

  /// The steps so far. Nil once the closure has returned.
  private var steps: [MigrationStep]? = []
  /// Whether there is no store to change, and the steps are only noted.
  private let isDryRun: Bool

  private init(_ schema: StoredSchema?) {
    self.schema = schema
    isDryRun = schema == nil
  }

  /// The steps that a migration takes when it finds no rows. If it throws because there are none,
  /// that ends its steps, and is no reason to refuse a store.
  static func steps(of migration: Migration) -> [MigrationStep] {
    let migrator = Migrator(nil)
    try? migration.steps(migrator)
    return migrator.steps.take() ?? []
  }

  static func run(_ migration: Migration, on schema: inout StoredSchema) throws {
    let migrator = Migrator(schema)
    defer { migrator.schema = nil }
    do {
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

  /// Renames a property. A name that is in use is an error.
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

  /// Reads every row of `model` as `Old`, and writes it back as `New`. Other columns stay.
  ///
  /// What the store lacks is taken from `Old()`. Where ids change, references to them follow when
  /// the migration ends, unless it has changed those references itself.
  public func transform<Old: Model, New: Model>(_ model: String, _ change: (Old) throws -> New)
    throws
  {
    try step(.write(New.self, model: model)) { try $0.transform(model, change) }
  }

  /// Every row of `model`, read as `Old`. None where the store lacks the model.
  public func fetch<Old: Model>(_ type: Old.Type, from model: String) throws -> [Old] {
    var rows: [Old] = []
    try step { rows = try $0.fetch(type, from: model) }
    return rows
  }

  /// Adds a row. A table or a column that the store lacks is made first.
  public func add<New: Model>(_ row: New, to model: String) throws {
    try step(.write(New.self, model: model)) { try $0.add(row, to: model) }
  }

  /// Runs SQL statements, as an outside writer would: no delete rule applies. A new store gets the
  /// indexes, triggers, views, tables and columns that they make too.
  public func execute(_ sql: String) throws { try step(.execute(sql)) { try $0.execute(sql) } }

  private func step(
    _ note: MigrationStep? = nil, _ body: (inout StoredSchema) throws -> Void
  ) throws {
    if let note, !note.repeats(steps?.last) { steps?.append(note) }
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
