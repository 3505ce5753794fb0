import RosterStore

/// A Core Data entity, as the `Z_PRIMARYKEY` table lists it.
struct SourceEntity {
  let number: Int64
  let name: String
  /// The number of its parent entity, or 0 for a root entity.
  let parent: Int64
}

/// A column of a table in the Core Data store.
struct SourceColumn: Equatable {
  let sqlName: String
  /// The declared type: `INTEGER`, `TIMESTAMP` and so on.
  let type: String

  /// The attribute's name, in capitals.
  var name: String { String(sqlName.dropFirst()) }

  /// Whether it holds an attribute or a relationship, and not Core Data's own bookkeeping.
  fileprivate var holdsProperty: Bool {
    let isKeyOrOrder = ["Z_PK", "Z_ENT", "Z_OPT"].contains(sqlName) || sqlName.hasPrefix("Z_FOK_")
    // A column such as `Z4_OWNER` says which entity the target of `owner` belongs to.
    let isEntity = name.first?.isNumber == true && name.drop(while: \.isNumber).hasPrefix("_")
    return !isKeyOrOrder && !isEntity
  }
}

/// The table that a root entity shares with its sub-entities.
struct EntityTable {
  /// What the rows of one entity hold.
  struct EntityUsage {
    let rowCount: Int
    /// The columns that are not always NULL.
    let filled: [SourceColumn]
  }

  let sqlName: String
  let sqlColumns: [String]
  /// The root entity and its sub-entities, each after its parent.
  let entities: [SourceEntity]
  /// The columns that hold attributes and relationships.
  let columns: [SourceColumn]
  /// What the store's cached model says of these entities; empty if it has none.
  let properties: [CachedProperty]
  /// The composite attributes, and the properties whose names clash with their elements. The
  /// columns of these cannot be found by name alone.
  private(set) var placed: [PlacedProperty] = []
  /// What each entity that has rows holds, by the entity's number.
  private(set) var usage: [Int64: EntityUsage] = [:]

  var root: Int64 { entities[0].number }

  /// Reads the app's tables. Core Data's own, for history and CloudKit, begin with `A`, not `Z`.
  static func all(on connection: Connection, among names: [String], properties: [CachedProperty])
    throws -> [EntityTable]
  {
    let entities: [SourceEntity] = try connection.rows(
      "SELECT Z_ENT, Z_NAME, Z_SUPER FROM Z_PRIMARYKEY WHERE Z_ENT > 0 GROUP BY Z_ENT"
    ).map {
      SourceEntity(number: $0[0].integer ?? -1, name: $0[1].label, parent: $0[2].integer ?? 0)
    }
    return try entities.filter { $0.parent == 0 && names.contains("Z" + $0.name.uppercased()) }
      .map { try EntityTable($0.withDescendants(among: entities), properties, on: connection) }
  }

  /// Whether Core Data indexed the column, as it does each one that holds a relationship.
  func isIndexed(_ column: SourceColumn, on connection: Connection) throws -> Bool {
    let name = SQLValue.text("\(sqlName)_\(column.sqlName)_INDEX")
    return try connection.integer("SELECT 1 FROM sqlite_schema WHERE name = ?", [name]) != nil
  }

  private init(
    _ entities: [SourceEntity], _ properties: [CachedProperty], on connection: Connection
  )
    throws
  {
    assert(entities.first?.parent == 0, "The root entity must come first")
    sqlName = "Z" + entities[0].name.uppercased()
    let all: [SourceColumn] = try connection.columns(of: sqlName)
    self.entities = entities
    self.properties = properties.filter { property in
      entities.contains { $0.name == property.entity }
    }
    sqlColumns = all.map(\.sqlName)
    columns = all.filter(\.holdsProperty)
    placed = try placedProperties { try isIndexed($0, on: connection) }
    // One scan finds, for each entity, how many rows it has and which columns hold any value.
    let counts: String = columns.map { ", max(typeof(\($0.sqlName.quoted)) <> 'null')" }.joined()
    let sql = "SELECT Z_ENT, count(*)\(counts) FROM \(sqlName.quoted) GROUP BY 1"
    for row in try connection.rows(sql) {
      guard let number = row[0].integer, entities.contains(where: { $0.number == number }) else {
        // `SourceStore.init` supplies the message.
        throw RosterError(.damaged, "")
      }
      usage[number] = EntityUsage(
        rowCount: Int(row[1].integer ?? 0),
        filled: zip(columns, row.dropFirst(2)).filter { $1 == .integer(1) }.map(\.0))
    }
  }
}

extension SourceEntity {
  /// This entity and all that inherit from it, each after its parent.
  func withDescendants(among entities: [SourceEntity]) -> [SourceEntity] {
    var found: [SourceEntity] = [self]
    var index = 0
    while index < found.count {
      found += entities.filter { [parent = found[index].number] in $0.parent == parent }
      index += 1
    }
    return found
  }
}

extension Connection {
  func columns(of table: String) throws -> [SourceColumn] {
    try rows("SELECT name, upper(type) FROM pragma_table_info(?)", [.text(table)])
      .map { SourceColumn(sqlName: $0[0].label, type: $0[1].label) }
  }
}
