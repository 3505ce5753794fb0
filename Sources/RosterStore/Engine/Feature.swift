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
  /// Throws if the store at `path` must not be replaced by a backup.
  func checkMayRestore(_ path: String) throws

  // MARK: Upgrading

  /// Upgrades what the feature keeps in a file of an earlier format.
  static func upgrade(fromFormat version: Int64, with catalog: Catalog, on connection: Connection)
    throws
  /// The triggers and indexes that belong to no one table's layout. They name columns, so an
  /// upgrade drops them before it changes any table, and makes them again afterwards.
  var schemaObjects: [SchemaObject] { get }
  /// Called after an upgrade has made `schemaObjects` again. Any row may have changed meanwhile.
  func didRecreateObjects(on connection: Connection) throws
  /// Called before the app's named migrations, if any are due.
  ///
  /// This method and the next two are called on the value that was made before the upgrade began.
  func willMigrate(on connection: Connection) throws
  /// Called after the named migrations, if any were due, and before the automatic changes.
  func didMigrate(_ models: [String: MigratedModel], on connection: Connection) throws
  /// Called after all changes to the tables.
  func didUpgrade(to layouts: [String: TableLayout], on connection: Connection) throws
}

/// One model, as the app's named migrations have left it.
struct MigratedModel {
  let layout: TableLayout
  /// The columns that a `transform` or an `add` has written.
  let writtenColumns: Set<String>
}

extension Feature {
  static var layoutPartType: (any LayoutPart.Type)? { nil }
  static func layoutParts(for models: [ModelTable]) -> [String: any LayoutPart] { [:] }
  static var fileSuffixes: [String] { [] }
  func speedUp(_ condition: Condition, in query: TableQuery) -> Condition { condition }
  func observer(of reader: ReadContext) -> (any RowObserver)? { nil }
  func forgetOldValues(in reader: ReadContext) {}
  func checkMayRestore(_ path: String) {}
  static func upgrade(fromFormat version: Int64, with catalog: Catalog, on connection: Connection) {
  }
  var schemaObjects: [SchemaObject] { [] }
  func didRecreateObjects(on connection: Connection) {}
  func willMigrate(on connection: Connection) {}
  func didMigrate(_ models: [String: MigratedModel], on connection: Connection) {}
  func didUpgrade(to layouts: [String: TableLayout], on connection: Connection) {}
}
