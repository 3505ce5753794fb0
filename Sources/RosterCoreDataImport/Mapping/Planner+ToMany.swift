import RosterStore

/// A to-many relationship has no column of its own. Core Data stores it either in a join table, or
/// in a column of the targets' table that points back to the owner.
extension Planner {
  /// Finds the to-many relationship that a field reads; nil if there is none.
  func toMany(_ field: Int, in plan: EntityPlan) throws -> EntityPlan.FieldOrigin? {
    let name: String = plan.names[field].uppercased()
    let declared: [CachedProperty] = plan.family.properties(named: name)
    guard declared.allSatisfy(\.isToMany) || plan.isNamedByMapping(field) else { return nil }
    let sides: [JoinSide] = source.joinSides(of: plan.family).filter { side in
      side.name == name || (isNumbered(side.name, after: name) && !plan.family.declares(side.name))
    }
    var parts: [KeyColumns] = sides.flatMap(\.parts)
    if parts.isEmpty, declared.contains(where: \.isToMany) {
      _ = try destination(of: field, in: plan)  // Throws if the targets are not mapped.
      for property in declared {
        guard let entity = property.destination else { continue }
        let family: EntityFamily = try source.family(named: entity)
        let columns: [SourceColumn] =
          property.inverse.map { family.columns(named: $0) } ?? oneWay(name, plan, family)
        parts += columns.map(family.link)
      }
    } else if parts.isEmpty {
      parts = try inferred(field, in: plan)
    }
    guard !parts.isEmpty else { return nil }
    return .toMany(
      try ToManyQuery(parts, in: source),
      try destination(of: field, in: plan, root: sides.first?.root))
  }

  /// Finds the columns of a relationship with no inverse: `Z4TAGS` holds the `tags` of entity 4.
  private func oneWay(_ name: String, _ plan: EntityPlan, _ targets: EntityFamily) -> [SourceColumn]
  {
    targets.table.columns.filter { column in
      plan.family.table.entities.contains { column.name == "\($0.number)\(name)" }
    }
  }

  /// Finds a relationship that no cached model describes, by looking for its inverse among the
  /// targets' columns. It takes the column that the mapping names, or else the only candidate, and
  /// throws if there are several.
  private func inferred(_ field: Int, in plan: EntityPlan) throws -> [KeyColumns] {
    let name: String = plan.names[field]
    return try targets(of: field, in: plan).flatMap { target -> [KeyColumns] in
      let family: EntityFamily = target.family
      var columns: [SourceColumn] = oneWay(name.uppercased(), plan, family)
      if columns.isEmpty, plan.isNamedByMapping(field) {
        let leadsBack = family.properties(named: name).allSatisfy { property in
          plan.family.table.entities.contains { $0.name == property.destination }
        }
        columns = family.columns(named: name).filter { leadsBack && $0.type == "INTEGER" }
      } else if columns.isEmpty, !source.hasModel {
        columns = try possibleInverses(in: target, of: plan)
        guard columns.count <= 1 else {
          throw plan.misfit(
            field,
            """
            the store does not say which relationship is its inverse. Name that in `attributes`: \
            it may be \(columns.map { $0.name.lowercased() }.joined(separator: ", "))
            """)
        }
      }
      return columns.map(family.link)
    }
  }

  /// The columns that may be a relationship's inverse. The likely ones are those that the target's
  /// model reads as references to the owner, and those named after the owner's entity. If there are
  /// none, it returns every relationship column that the target's model does not read.
  private func possibleInverses(in target: EntityPlan, of owner: EntityPlan) throws
    -> [SourceColumn]
  {
    let references: [SourceColumn] = zip(target.names, target.coding.fields)
      .filter { $1.codec.isToOne && $1.codec.target?.modelName == owner.coding.name }
      .flatMap { target.family.columns(named: $0.0) }
    let unread: [SourceColumn] = target.family.table.columns.filter { column in
      column.type == "INTEGER" && column.name.first?.isNumber == false
        && !target.names.contains { $0.uppercased() == column.name }
    }
    let likely: [SourceColumn] =
      references + unread.filter { $0.name == owner.family.entity.name.uppercased() }
    guard likely.isEmpty else { return likely }
    return try unread.filter {
      try target.family.link($0).order != nil
        || target.family.table.isIndexed($0, on: source.connection)
    }
  }
}

extension EntityFamily {
  /// Treats a to-one column as the to-many relationship that is its inverse. The column holds the
  /// owner's key, and the rows that hold that key are the targets.
  func link(_ column: SourceColumn) -> KeyColumns {
    let order: String? = table.sqlColumns.first {
      $0 == "Z_FOK_\(column.name)" || $0 == "Z_FOK_\(column.sqlName)"
    }
    return KeyColumns(
      table: table.sqlName, owner: column.sqlName, target: "Z_PK", order: order, test: sqlTest)
  }
}
