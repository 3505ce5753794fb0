/// A part of the store that keeps something in the file, or follows every write.
///
/// Each is listed in `API/Registration.swift`, and the engine knows it only through this protocol.
/// A feature implements just the members that it needs: the rest do nothing.
protocol Feature: Sendable {
  // MARK: Declaring

  /// The type of what it records in each model's layout.
  static var layoutPartType: (any LayoutPart.Type)? { get }
  /// Reads and checks what the program's models declare. Returns a part for each model that uses
  /// the feature, by the model's name.
  static func layoutParts(for models: [ModelTable]) throws -> [String: any LayoutPart]
  /// The suffixes of the files that the feature keeps beside the store's file. Erasing the store
  /// removes them too.
  static var fileSuffixes: [String] { get }

  // MARK: Reading and writing

  /// Reads the feature's state from the file. Each connection makes a new value whenever the schema
  /// has changed.
  init(tables: [String: Table], on connection: Connection) throws
  /// Returns a condition that selects the same rows faster, for example by using an index. It only
  /// has to stay correct until the transaction next writes.
  func speedUp(_ condition: Condition, in query: TableQuery) throws -> Condition
  /// Returns the feature's observer for one write transaction, or nil if it needs none.
  func observer(of reader: ReadContext) -> (any RowObserver)?
  /// Drops every copy that it keeps of a value that has been deleted or replaced.
  func forgetOldValues(in reader: ReadContext) throws
  /// The feature's own tables that hold values of rows, which may be needed again.
  var tablesOfKeptValues: [String] { get }
  /// Whether it has work for `tidy`. It is asked whenever the writer falls idle, so it must be quick.
  func needsTidying(in reader: ReadContext) throws -> Bool
  /// Does slow work in the background, beside the app's reads and writes.
  static func tidy(_ database: Database) async throws

  // MARK: Backups

  /// Brings into the store whatever a backup must not lack.
  static func willBackUp(_ database: Database) async throws
  /// Throws if a new backup is not complete.
  func check(backup: ReadContext) throws
  /// Whether a backup must not replace the file, and is passed to every feature's `merge` instead.
  var mergesBackups: Bool { get }
  /// Writes a backup's contents to the store. The backup has been upgraded to this program's models.
  func merge(_ backup: ReadContext, with writer: WriteContext) throws

  // MARK: Upgrading

  /// Upgrades what the feature keeps in a file of an earlier format.
  static func upgrade(fromFormat version: Int64, with catalog: Catalog, on connection: Connection)
    throws
  /// The triggers and indexes that belong to no one table's layout. They name columns, so an
  /// upgrade drops them before it changes any table, and makes them again afterwards.
  var schemaObjects: [SchemaObject] { get }
  /// Called after an upgrade has made `schemaObjects` again. Any row may have changed meanwhile.
  func didRecreateObjects(on connection: Connection) throws
  /// Runs one of the app's named migrations by calling `change`, with anything that the feature has
  /// to do before and after.
  static func run(
    _ migration: Migration, isBeforeMarker: Bool, on schema: inout StoredSchema,
    _ change: (inout StoredSchema) throws -> Void) throws
  /// Called after all changes to the tables. `before` are the layouts that the named migrations
  /// left, and `filled` the models whose nested values have been given a new property.
  static func didUpgrade(
    from before: [String: TableLayout], filling filled: Set<String>, in reader: ReadContext) throws
}

extension Feature {
  static var layoutPartType: (any LayoutPart.Type)? { nil }
  static func layoutParts(for models: [ModelTable]) -> [String: any LayoutPart] { [:] }
  static var fileSuffixes: [String] { [] }
  func speedUp(_ condition: Condition, in query: TableQuery) -> Condition { condition }
  func observer(of reader: ReadContext) -> (any RowObserver)? { nil }
  func forgetOldValues(in reader: ReadContext) {}
  var tablesOfKeptValues: [String] { [] }
  func needsTidying(in reader: ReadContext) -> Bool { false }
  static func tidy(_ database: Database) {}
  static func willBackUp(_ database: Database) {}
  func check(backup: ReadContext) {}
  var mergesBackups: Bool { false }
  func merge(_ backup: ReadContext, with writer: WriteContext) {}
  static func upgrade(fromFormat version: Int64, with catalog: Catalog, on connection: Connection) {
  }
  var schemaObjects: [SchemaObject] { [] }
  func didRecreateObjects(on connection: Connection) {}
  static func didUpgrade(
    from before: [String: TableLayout], filling filled: Set<String>, in reader: ReadContext
  ) {}

  static func run(
    _ migration: Migration, isBeforeMarker: Bool, on schema: inout StoredSchema,
    _ change: (inout StoredSchema) throws -> Void
  ) throws { try change(&schema) }
}
