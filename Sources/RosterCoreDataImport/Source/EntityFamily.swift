/// An entity and its sub-entities: the rows that one mapping takes.
struct EntityFamily {
  let entity: SourceEntity
  let table: EntityTable
  /// The `Z_ENT` numbers of the entity and its sub-entities.
  let numbers: [Int64]
  /// The names of the entities whose properties these rows may have: the entity, its sub-entities
  /// and its ancestors.
  let lineage: [String]
  let properties: [CachedProperty]

  init(_ entity: SourceEntity, _ table: EntityTable) {
    let members: [SourceEntity] = entity.withDescendants(among: table.entities)
    var lineage: [String] = members.map(\.name)
    var parent: Int64 = entity.parent
    for other in table.entities.reversed() where other.number == parent {
      lineage.append(other.name)
      parent = other.parent
    }
    self.entity = entity
    self.table = table
    self.lineage = lineage
    numbers = members.map(\.number)
    properties = table.properties.filter { lineage.contains($0.entity) }
  }

  var rowCount: Int { numbers.reduce(0) { $0 + (table.usage[$1]?.rowCount ?? 0) } }
  /// The SQL condition that picks these rows out of their table.
  var sqlTest: String { "Z_ENT IN (\(numbers.map(String.init).joined(separator: ", ")))" }

  func properties(named name: String) -> [CachedProperty] {
    properties.filter { $0.name.uppercased() == name.uppercased() }
  }

  /// Whether the cached model gives this name to any entity of the table.
  func declares(_ name: String) -> Bool {
    table.properties.contains { $0.name.uppercased() == name.uppercased() }
  }

  func has(_ name: String) -> Bool { !columns(named: name).isEmpty || declares(name) }

  /// Finds an attribute's columns. If several sub-entities declare it, the second's column ends in
  /// 1, the third's in 2. `others` are the names of other properties, whose columns are left out.
  func columns(named name: String, beside others: [String] = []) -> [SourceColumn] {
    guard let first = table.columns.first(where: { $0.name == name.uppercased() }) else {
      return []
    }
    let numbered: [SourceColumn] = table.columns.filter { column in
      guard isNumbered(column.name, after: first.name), !declares(column.name) else { return false }
      if declares(name) { return true }
      // With no cached model, treat `line1` as a column of `line` only if the table has
      // sub-entities, no property asks for `line1`, and no entity has values in both.
      let isAskedFor = others.contains { $0.uppercased() == column.name }
      let areBothFilled = table.usage.values.contains {
        [first, column].allSatisfy($0.filled.contains)
      }
      return table.entities.count > 1 && !isAskedFor && !areBothFilled
    }
    return [first] + numbered
  }

  /// The composite attributes with this name, or the properties with this name whose columns clash
  /// with an element's.
  ///
  /// If no property has the name, it finds an element instead, by the element's own name or by its
  /// path, as in `author.id`.
  func placed(named name: String) -> [PlacedProperty] {
    let own: [PlacedProperty] = table.placed.filter { lineage.contains($0.entity) }
    if declares(name) { return own.filter { $0.name.uppercased() == name.uppercased() } }
    return own.flatMap(\.leaves).filter {
      [$0.name, $0.label].contains { $0.uppercased() == name.uppercased() }
    }
  }

  /// A name from the tables as the model spells it, or else in lower case.
  func spelling(of name: String) -> String {
    if let leaf = table.placed.flatMap(\.leaves).first(where: { $0.column?.name == name }) {
      return leaf.label
    }
    let property: CachedProperty? =
      table.properties.first { $0.name.uppercased() == name }
      ?? properties.first { isNumbered(name, after: $0.name.uppercased()) }
    return property?.name ?? name.lowercased()
  }
}

/// Whether `name` is `stem` followed by digits, as `LINE1` is for `LINE`.
func isNumbered(_ name: String, after stem: String) -> Bool {
  name != stem && name.hasPrefix(stem) && name.dropFirst(stem.count).allSatisfy(\.isNumber)
}
