/// A property with the column that holds it, or a composite attribute with its elements' columns.
///
/// Each element has a column, named after the element alone. Where names clash, as `id` and
/// `author.id` do, the columns are `ZID`, `ZID1` and so on. They are numbered in order of entity,
/// then of the name of the entity's own property, and then of the elements.
struct PlacedProperty {
  let entity: String
  /// The names from the entity's own property down to this one.
  let path: [String]
  /// Nil for a composite, and where the store does not show which column it is.
  let column: SourceColumn?
  let elements: [PlacedProperty]

  var name: String { path.last ?? "" }
  /// Its path, as in `author.id`.
  var label: String { path.joined(separator: ".") }
  /// The parts that have a column each.
  var leaves: [PlacedProperty] { elements.isEmpty ? [self] : elements.flatMap(\.leaves) }
}

extension EntityTable {
  /// The composites, and the other properties whose names clash with an element's.
  /// `isIndexed` tells a relationship's column from an attribute's.
  func placedProperties(isIndexed: (SourceColumn) throws -> Bool) rethrows -> [PlacedProperty] {
    let composites: [CachedProperty] = properties.filter { !$0.elements.isEmpty }
    let elementNames = Set<String>(composites.flatMap(\.leafPaths).map(stem))
    let involved: [CachedProperty] = properties.filter {
      !$0.elements.isEmpty || (elementNames.contains($0.name.uppercased()) && !$0.isToMany)
    }
    let declared = Set<String>(properties.flatMap(\.leafPaths).map(stem))
    var places: [[String]: SourceColumn] = [:]
    for name in elementNames {
      let all: [SourceColumn] = columns.filter {
        $0.name == name || (isNumbered($0.name, after: name) && !declared.contains($0.name))
      }.sorted { ($0.name.count, $0.name) < ($1.name.count, $1.name) }
      let links: [SourceColumn] = try all.filter(isIndexed)
      for isLink in [false, true] {
        let owners: [CachedProperty] = involved.filter { ($0.destination != nil) == isLink }
        let free: [SourceColumn] = isLink ? links : all.filter { !links.contains($0) }
        // It is not known whether Core Data sorts names with regard to case. So assign the columns
        // only if both ways of sorting give the same order.
        let claims: [[String]] = leafPaths(named: name, in: owners, by: \.name)
        guard claims.count == free.count,
          claims == leafPaths(named: name, in: owners, by: { $0.name.uppercased() })
        else { continue }
        for (claim, column) in zip(claims, free) { places[claim] = column }
      }
    }
    func placed(_ property: CachedProperty, under parent: [String]) -> PlacedProperty {
      let path: [String] = parent + [property.name]
      return PlacedProperty(
        entity: property.entity, path: path, column: places[[property.entity] + path],
        elements: property.elements.map { placed($0, under: path) })
    }
    return involved.map { placed($0, under: []) }
  }

  /// The paths of the leaves that have this name, in the order of their columns. Each path begins
  /// with its entity's name.
  private func leafPaths(
    named name: String, in owners: [CachedProperty], by key: (CachedProperty) -> String
  ) -> [[String]] {
    entities.sorted { $0.number < $1.number }.flatMap { entity in
      owners.filter { $0.entity == entity.name }.sorted { key($0) < key($1) }
        .flatMap(\.leafPaths).filter { stem($0) == name }.map { [entity.name] + $0 }
    }
  }

  /// The name of a leaf's column, without the number that a clash adds.
  private func stem(_ path: [String]) -> String { path.last?.uppercased() ?? "" }
}

extension CachedProperty {
  fileprivate var leafPaths: [[String]] {
    elements.isEmpty ? [[name]] : elements.flatMap(\.leafPaths).map { [name] + $0 }
  }
}
