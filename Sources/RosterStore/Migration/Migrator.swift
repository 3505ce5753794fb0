/// The steps of a migration. Valid only in its closure.
///
/// A step on a model or a property that the store does not have does nothing, since a user may
/// have skipped the version that added it. A step that throws changes nothing.
public final class Migrator {
  private var schema: StoredSchema?
  /// What ended the transaction. Later steps would each commit alone.
  private var failure: (any Error)?

  private init(_ schema: StoredSchema) { self.schema = schema }

  static func run(_ migration: Migration, on schema: inout StoredSchema) throws {
    let migrator = Migrator(schema)
    defer { migrator.schema = nil }
    do {
      try migration.steps(migrator)
      try migrator.step { try $0.followChangedIDs() }
    } catch let error as RosterError {
      throw RosterError(error.code, "The migration \"\(migration.name)\" failed. \(error)")
    }
    schema = migrator.schema ?? schema
  }

  /// Renames a property. A name that is in use is an error.
  public func rename(property old: String, to new: String, in model: String) throws {
    try step { try $0.rename(property: old, to: new, in: model) }
  }

  /// Renames a model. References to it follow. A name that is in use is an error.
  public func rename(model old: String, to new: String) throws {
    try step { try $0.rename(model: old, to: new) }
  }

  /// Deletes a property's values for good.
  public func drop(property: String, in model: String) throws {
    try step { try $0.drop(property: property, in: model) }
  }

  /// Deletes a model's rows for good. No delete rule applies.
  public func drop(model: String) throws { try step { try $0.drop(model: model) } }

  /// Reads every row of `model` as `Old`, and writes it back as `New`. Other columns stay.
  ///
  /// What the store lacks is taken from `Old()`. Where ids change, references to them follow when
  /// the migration ends, unless it has changed those references itself.
  public func transform<Old: Model, New: Model>(_ model: String, _ change: (Old) throws -> New)
    throws
  {
    try step { try $0.transform(model, change) }
  }

  /// Runs SQL statements, as an outside writer would: no delete rule applies.
  public func execute(_ sql: String) throws { try step { try $0.execute(sql) } }

  private func step(_ body: (inout StoredSchema) throws -> Void) throws {
    if let failure { throw failure }
    guard let before = schema else {
      throw RosterError(.misuse, "Use a migrator only in its own closure, one step at a time.")
    }
    let connection: Connection = before.connection
    var after: StoredSchema = before
    schema = nil
    defer { schema = after }
    try connection.execute("SAVEPOINT migration")
    do {
      try body(&after)
      try connection.execute("RELEASE migration")
    } catch {
      after = before
      if (try? connection.execute("ROLLBACK TO migration; RELEASE migration")) == nil {
        failure = error
      }
      throw error
    }
  }
}
