import RosterStore

/// A to-many relationship has no column of its own. It is a join table, or a column of its targets.
extension Planner {
  func toMany(_ field: Int, in plan: EntityPlan) throws -> EntityPlan.Origin? {
    let name: String = plan.names[field].uppercased()
    let declared: [CachedProperty] = plan.family.properties(named: name)
    guard declared.allSatisfy(\.isToMany) || plan.isNamedByMapping(field) else { return nil }
    let sides: [JoinSide] = source.joinSides(of: plan.family).filter {
      $0.name == name || (isNumbered($0.name, after: name) && !plan.family.declares($0.name))
    }
    var parts: [Links.Part] = sides.flatMap(\.parts)
    if parts.isEmpty, declared.contains(where: \.isToMany) {
      _ = try destination(of: field, in: plan)
      for property in declared {
        guard let entity = property.destination else { continue }
        let family: Family = try source.family(named: entity)
        let columns: [Column] =
          property.inverse.map { family.columns(named: $0) } ?? oneWay(name, plan, family)
        parts += columns.map(family.link)
      }
    } else if parts.isEmpty {
      parts = try inferred(field, in: plan)
    }
    guard !parts.isEmpty else { return nil }
    return .toMany(
      try Links(parts, in: source), try destination(of: field, in: plan, root: sides.first?.root))
  }

  /// With no inverse, the targets' column is `Z`, the owner's number and the relationship's name.
  private func oneWay(_ name: String, _ plan: EntityPlan, _ targets: Family) -> [Column] {
    targets.table.columns.filter { column in
      plan.family.table.entities.contains { column.name == "\($0.number)\(name)" }
    }
  }

  /// For a name that no cached model explains: the inverse that the mapping names in its place, or
  /// else the one column of the targets that can be the inverse.
  private func inferred(_ field: Int, in plan: EntityPlan) throws -> [Links.Part] {
    let name: String = plan.names[field]
    return try targets(of: field, in: plan).flatMap { target -> [Links.Part] in
      let family: Family = target.family
      var columns: [Column] = oneWay(name.uppercased(), plan, family)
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

  /// The columns that the target's model reads as references to the owner, or that are named after
  /// the owner's entity. Failing those, every relationship that the target's model does not read.
  private func possibleInverses(in target: EntityPlan, of owner: EntityPlan) throws -> [Column] {
    let references: [Column] = zip(target.names, target.shape.fields)
      .filter { $1.codec.kind != .json && $1.codec.target?.modelName == owner.shape.name }
      .flatMap { target.family.columns(named: $0.0) }
    let unread: [Column] = target.family.table.columns.filter { column in
      column.type == "INTEGER" && column.name.first?.isNumber == false
        && !target.names.contains { $0.uppercased() == column.name }
    }
    let likely: [Column] =
      references + unread.filter { $0.name == owner.family.entity.name.uppercased() }
    guard likely.isEmpty else { return likely }
    return try unread.filter {
      try target.family.link($0).place != nil || source.isIndexed($0, in: target.family.table)
    }
  }
}

extension Family {
  /// The link that a column of these rows makes from the row that it names back to them.
  fileprivate func link(_ column: Column) -> Links.Part {
    let place: String? = table.sqlColumns.first {
      $0 == "Z_FOK_\(column.name)" || $0 == "Z_FOK_\(column.sqlName)"
    }
    return Links.Part(
      table: table.sqlName, owner: column.sqlName, target: "Z_PK", place: place, test: sqlTest)
  }
}
