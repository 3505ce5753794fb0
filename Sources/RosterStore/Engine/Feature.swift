/// A part of the store that keeps something in the file, or follows every write.
///
/// Each is listed in `API/Registration.swift`, and the engine knows it only through this protocol.
/// A feature implements just the members that it needs: the rest do nothing.
protocol Feature: Sendable {
  // MARK: Declaring

  /// The type of what it records in each model's layout.
  static var layoutPartType: (any LayoutPart.Type)? { get }
  /// Reads and checks what the program's models declare. Returns a part for each, by its name.
  static func layoutParts(for models: [ModelTable]) throws -> [String: any LayoutPart]
  /// For each file that it keeps beside the store, what follows the store's name.
  static var fileSuffixes: [String] { get }

  // MARK: Reading and writing

  /// Finds what it has in the file. Each connection makes it anew whenever the schema has changed.
  init(tables: [String: Table], on connection: Connection) throws
  /// A condition that takes the same rows sooner. It need hold only until the transaction next writes.
  func speedUp(_ condition: Condition, in query: TableQuery) throws -> Condition
  /// What follows the rows of one write transaction. Nil where there is nothing to follow.
  func observer(of reader: ReadContext) -> (any RowObserver)?
  /// Drops every copy that it keeps of a value that has been deleted or replaced.
  func forgetOldValues(in reader: ReadContext) throws
  /// Throws if a backup may not take the store's place.
  func checkMayRestore(_ path: String) throws

  // MARK: Upgrading

  /// The triggers and indexes that belong to no one table's layout. They name columns, so an upgrade
  /// drops them before it changes any table, and makes them again afterwards.
  var schemaObjects: [SchemaObject] { get }
  /// Called after an upgrade has made `schemaObjects` again. Any row may have changed meanwhile.
  func didRecreateObjects(on connection: Connection) throws
  /// These three are called on the value that was made before the upgrade. The first two surround the
  /// app's named migrations, if any are due. The last comes after all changes to the tables.
  func willMigrate(on connection: Connection) throws
  func didMigrate(_ models: [String: MigratedModel], on connection: Connection) throws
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
  var schemaObjects: [SchemaObject] { [] }
  func didRecreateObjects(on connection: Connection) {}
  func willMigrate(on connection: Connection) {}
  func didMigrate(_ models: [String: MigratedModel], on connection: Connection) {}
  func didUpgrade(to layouts: [String: TableLayout], on connection: Connection) {}
}
