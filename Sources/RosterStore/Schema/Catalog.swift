import Foundation

/// What a program declares: its models' tables, and the names of its migrations.
final class Catalog: Sendable {
  /// The file's own tables.
  static let models: String = "\(TableLayout.prefix)models"
  static let migrations: String = "\(TableLayout.prefix)migrations"
  static let repairs: String = "\(TableLayout.prefix)repairs"
  static let format: String = "\(TableLayout.prefix)format"
  static let facts: String = "\(TableLayout.prefix)facts"
  static let history: String = "\(TableLayout.prefix)history"

  let tables: [Table]
  let migrationNames: [String]
  /// Whether the program never changes the file, and so may know only a part of it.
  let onlyReads: Bool
  let standIns: StandIns = .init()
  let derivedKinds: [any DerivedData.Type]
  /// The last time that nested values were filled in, as of opening. See `checkNestedTypes`.
  let lastFill: Locked<Int64?> = .init(nil)
  /// The time that sync gives a write, in milliseconds since 1970. A test may set it wrong.
  let clock: Locked<@Sendable () -> Int64> = .init({ Int64(Date.now.timeIntervalSince1970 * 1000) })
  private let byType: [ObjectIdentifier: Table]

  /// Finds the columns of a condition, which is the work of a higher layer.
  typealias Resolver = (UnresolvedCondition, Table) throws -> Condition

  init(
    models: [any Model.Type], migrationNames: [String], onlyReads: Bool,
    deriving kinds: [any DerivedData.Type],
    resolve: Resolver
  ) throws {
    var byType: [ObjectIdentifier: Table] = [:]
    func table<M: Model>(_: M.Type) throws -> Table {
      let coding = try ModelCoding(M.self)
      return Table(try TableLayout(M.self, coding: coding), coding: coding, deriving: kinds)
    }
    func addingSummaries<M: Model>(of _: M.Type, to table: Table) throws -> Table {
      var layout: TableLayout = table.layout
      for summary in M.summaries.map(\.declaration) {
        guard let child = byType[ObjectIdentifier(summary.child)] else {
          throw RosterError(unregistered: summary.child.modelName)
        }
        try layout.add(summary, coding: table.listedCoding(), child: child, resolve: resolve)
      }
      return layout.summaries == nil ? table : Table(layout, coding: table.coding, deriving: kinds)
    }
    var listed: [(type: any Model.Type, table: Table)] = []
    for model in models where byType[ObjectIdentifier(model)] == nil {
      listed.append((model, try table(model)))
      byType[ObjectIdentifier(model)] = listed.last?.table
    }
    var tables: [Table] = []
    for (model, plain) in listed {
      tables.append(try addingSummaries(of: model, to: plain))
      byType[ObjectIdentifier(model)] = tables.last
    }
    try TableLayout.checkSummaries(of: tables.map(\.layout))
    try TableLayout.check(names: tables.map(\.name), of: "The models")
    var seen: Set<String> = []
    if let name = migrationNames.first(where: { !seen.insert($0).inserted }) {
      throw RosterError(.misuse, "Two migrations are named \"\(name)\". Give each its own name.")
    }
    self.tables = tables
    self.byType = byType
    self.migrationNames = migrationNames
    self.onlyReads = onlyReads
    derivedKinds = kinds
  }

  func table(_ type: any Model.Type) throws -> Table {
    guard let table = byType[ObjectIdentifier(type)] else {
      throw RosterError(unregistered: type.modelName)
    }
    return table
  }

  /// The file's layouts, by model name, in today's format.
  static func layouts(on connection: Connection) throws -> [String: TableLayout] {
    Dictionary(try recordedLayouts(on: connection).map { ($0.name, $0.inFormat2) }) { $1 }
  }

  static func recordedLayouts(on connection: Connection) throws -> [TableLayout] {
    try connection.rows("SELECT name, layout FROM \(models)").map { row in
      let json = Data((row[1].text ?? "").utf8)
      guard let layout = try? JSONDecoder().decode(TableLayout.self, from: json),
        layout.columns.contains(where: { $0.name == layout.id })
      else {
        throw RosterError(
          .damaged, "The record of \(row[0].label) in \(connection.path) is damaged.")
      }
      return layout
    }
  }

  static func record(_ layout: TableLayout, on connection: Connection) throws {
    let json = String(decoding: try JSONEncoder.nested.encode(layout), as: UTF8.self)
    try connection.run("REPLACE INTO \(models) VALUES (?, ?)", [.text(layout.name), .text(json)])
  }

}

extension RosterError {
  /// For a program that only reads, and so cannot bring the file in line with its models.
  init(unreadable cause: String, in path: String) {
    self.init(
      .needsMigration,
      """
      \(path) cannot be read as this program declares it. \(cause). If the app has been updated, \
      open that first.
      """)
  }
  init(changed table: String, in path: String) {
    self.init(
      .newerStore,
      """
      Another program has changed the table \(table) in \(path). \
      Open the store again, with the newer version of the app if there is one.
      """)
  }
}
