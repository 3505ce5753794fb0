import Foundation

/// What a program declares: its models' tables, and the names of its migrations.
final class Catalog: Sendable {
  /// The file's own tables.
  static let models: String = "\(TableLayout.prefix)models"
  static let migrations: String = "\(TableLayout.prefix)migrations"
  static let repairs: String = "\(TableLayout.prefix)repairs"

  let tables: [Table]
  let migrationNames: [String]
  let derivedKinds: [any DerivedData.Type]
  private let byType: [ObjectIdentifier: Table]

  init(models: [any Model.Type], migrationNames: [String], deriving kinds: [any DerivedData.Type])
    throws
  {
    func table<M: Model>(_: M.Type) throws -> Table {
      let coding = try ModelCoding(M.self)
      return Table(try TableLayout(M.self, coding: coding), coding: coding, deriving: kinds)
    }
    var tables: [Table] = []
    var byType: [ObjectIdentifier: Table] = [:]
    for model in models where byType[ObjectIdentifier(model)] == nil {
      tables.append(try table(model))
      byType[ObjectIdentifier(model)] = tables.last
    }
    try TableLayout.check(names: tables.map(\.name), of: "The models")
    var seen: Set<String> = []
    if let name = migrationNames.first(where: { !seen.insert($0).inserted }) {
      throw RosterError(.misuse, "Two migrations are named \"\(name)\". Give each its own name.")
    }
    self.tables = tables
    self.byType = byType
    self.migrationNames = migrationNames
    derivedKinds = kinds
  }

  func table(_ type: any Model.Type) throws -> Table {
    guard let table = byType[ObjectIdentifier(type)] else {
      throw RosterError(unregistered: type.modelName)
    }
    return table
  }

  /// The layouts that the file records, by model name.
  static func layouts(on connection: Connection) throws -> [String: TableLayout] {
    var layouts: [String: TableLayout] = [:]
    try connection.each("SELECT name, layout FROM \(models)") { row in
      let json = Data((row[1].text ?? "").utf8)
      guard let layout = try? JSONDecoder().decode(TableLayout.self, from: json),
        layout.columns.contains(where: { $0.name == layout.id })
      else {
        throw RosterError(
          .damaged, "The record of \(row[0].label) in \(connection.path) is damaged.")
      }
      layouts[layout.name] = layout
    }
    return layouts
  }

  static func record(_ layout: TableLayout, on connection: Connection) throws {
    let json = String(decoding: try JSONEncoder.nested.encode(layout), as: UTF8.self)
    try connection.run("REPLACE INTO \(models) VALUES (?, ?)", [.text(layout.name), .text(json)])
  }

  /// The migrations that the file records. One that this program does not know is an error.
  func migrationsRun(on connection: Connection) throws -> Set<String> {
    let names: [String] = try connection.rows("SELECT name FROM \(Catalog.migrations)")
      .compactMap { $0[0].text }
    if let unknown = names.first(where: { !migrationNames.contains($0) }) {
      throw RosterError(
        .newerStore,
        """
        \(connection.path) has had the migration "\(unknown)", which this program does not know. \
        Use the newer version of the app.
        """)
    }
    return Set(names)
  }

  /// The listed tables that the file does not hold just as they are declared.
  func outdatedTables(on connection: Connection) throws -> [Table] {
    let layouts: [String: TableLayout] = try Catalog.layouts(on: connection)
    let present: Set<String> = try connection.schemaNames()
    return tables.filter { layouts[$0.name] != $0.layout || !$0.isAttached(among: present) }
  }
}
