import RosterStore

struct Entity {
  let number: Int64
  let name: String
  let parent: Int64
}

struct Column: Equatable {
  let sqlName: String
  /// As declared: `INTEGER`, `TIMESTAMP` and so on.
  let type: String

  /// The attribute's name, in capitals.
  var name: String { String(sqlName.dropFirst()) }

  /// Core Data's own are `Z_PK` and its like, and `Z4_OWNER`, which holds a target's entity.
  fileprivate var holdsProperty: Bool {
    !["Z_PK", "Z_ENT", "Z_OPT"].contains(sqlName) && !sqlName.hasPrefix("Z_FOK_")
      && !(name.first?.isNumber == true && name.drop(while: \.isNumber).hasPrefix("_"))
  }
}

/// The table that a root entity shares with its sub-entities.
struct EntityTable {
  /// What the rows of one entity hold.
  struct Usage {
    let rowCount: Int
    /// The columns that are not always NULL.
    let filled: [Column]
  }

  let sqlName: String
  let sqlColumns: [String]
  /// Each after its parent.
  let entities: [Entity]
  /// Those of attributes and relationships.
  let columns: [Column]
  /// Empty where the store has no cached model.
  let properties: [CachedProperty]
  /// By the number of each entity that has rows.
  private(set) var usage: [Int64: Usage] = [:]

  var root: Int64 { entities[0].number }

  /// Leaves out Core Data's own entities, for history and CloudKit, whose tables begin with `A`.
  static func all(on connection: Connection, among names: [String], properties: [CachedProperty])
    throws -> [EntityTable]
  {
    let entities: [Entity] = try connection.rows(
      "SELECT Z_ENT, Z_NAME, Z_SUPER FROM Z_PRIMARYKEY WHERE Z_ENT > 0 GROUP BY Z_ENT"
    ).map { Entity(number: $0[0].integer ?? -1, name: $0[1].label, parent: $0[2].integer ?? 0) }
    return try entities.filter { $0.parent == 0 && names.contains("Z" + $0.name.uppercased()) }
      .map { try EntityTable($0.withDescendants(among: entities), properties, on: connection) }
  }

  private init(_ entities: [Entity], _ properties: [CachedProperty], on connection: Connection)
    throws
  {
    sqlName = "Z" + entities[0].name.uppercased()
    let all: [Column] = try connection.columns(of: sqlName)
    self.entities = entities
    self.properties = properties.filter { property in
      entities.contains { $0.name == property.entity }
    }
    sqlColumns = all.map(\.sqlName)
    columns = all.filter(\.holdsProperty)
    let counts: String = columns.map { ", max(typeof(\($0.sqlName.quoted)) <> 'null')" }.joined()
    for row in try connection.rows(
      "SELECT Z_ENT, count(*)\(counts) FROM \(sqlName.quoted) GROUP BY 1")
    {
      guard let number = row[0].integer, entities.contains(where: { $0.number == number }) else {
        throw RosterError(.damaged, "")
      }
      usage[number] = Usage(
        rowCount: Int(row[1].integer ?? 0),
        filled: zip(columns, row.dropFirst(2)).filter { $1 == .integer(1) }.map(\.0))
    }
  }
}

extension Entity {
  func withDescendants(among entities: [Entity]) -> [Entity] {
    var found: [Entity] = [self]
    var index = 0
    while index < found.count {
      found += entities.filter { [parent = found[index].number] in $0.parent == parent }
      index += 1
    }
    return found
  }
}

extension Connection {
  func columns(of table: String) throws -> [Column] {
    try rows("SELECT name, upper(type) FROM pragma_table_info(?)", [.text(table)])
      .map { Column(sqlName: $0[0].label, type: $0[1].label) }
  }
}
