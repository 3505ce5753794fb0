import RosterStore

/// A column that holds data in the rows of a mapped entity, and that no plan reads.
struct UnreadColumn {
  /// The entity's number.
  let entity: Int64
  let column: SourceColumn
  /// The name of the attribute or relationship.
  let name: String
  /// The name as a report shows it: `Entity.name`, with the mapping's entity.
  let label: String
}

extension SourceStore {
  /// The entities, attributes and relationships that hold data and that no plan reads.
  func leftBehind(by plans: [EntityPlan]) throws -> [String] {
    var names: [String] = unreadColumns(beside: plans).map(\.label)
    for table in tables {
      for entity in table.entities where table.usage[entity.number] != nil {
        if !plans.contains(where: { $0.family.numbers.contains(entity.number) }) {
          names.append(entity.name)
        }
      }
    }
    let linkedTables = Set<String>(links(in: plans).map(\.table))
    for plan in plans {
      for side in joinSides(of: plan.family) where !linkedTables.contains(side.table) {
        let sql = """
          SELECT 1 FROM \(side.table.quoted) WHERE \(side.parts[0].owner.quoted) IN \
          (SELECT Z_PK FROM \(plan.family.table.sqlName.quoted) WHERE \(plan.family.sqlTest)) LIMIT 1
          """
        guard try connection.integer(sql) != nil else { continue }
        names.append("\(plan.mapping.entity).\(plan.family.spelling(of: side.name))")
      }
    }
    return names
  }

  func unreadColumns(beside plans: [EntityPlan]) -> [UnreadColumn] {
    let linked = Set<[String]>(links(in: plans).map { [$0.table, $0.owner] })
    var unread: [UnreadColumn] = []
    for table in tables {
      for entity in table.entities {
        let takers: [EntityPlan] = plans.filter { $0.family.numbers.contains(entity.number) }
        guard let usage = table.usage[entity.number], let taker = takers.first else { continue }
        let taken: [SourceColumn] = takers.flatMap(\.origins).flatMap(\.columns)
        for column in usage.filled
        where !taken.contains(column) && !linked.contains([table.sqlName, column.sqlName]) {
          let name: String = taker.family.spelling(of: column.name)
          let declared: [CachedProperty] = taker.family.properties(named: name)
          if declared.contains(where: { isInverseRead($0, plans) }) { continue }
          unread.append(
            UnreadColumn(
              entity: entity.number, column: column, name: name,
              label: "\(taker.mapping.entity).\(name)"))
        }
      }
    }
    return unread
  }

  /// The columns that plans read as to-many relationships.
  private func links(in plans: [EntityPlan]) -> [KeyColumns] {
    plans.flatMap(\.origins).flatMap { origin -> [KeyColumns] in
      if case .toMany(let query, _) = origin { query.parts } else { [] }
    }
  }

  /// Whether a plan reads the relationship's other end, which brings over the same links.
  private func isInverseRead(_ property: CachedProperty, _ plans: [EntityPlan]) -> Bool {
    guard let inverse = property.inverse?.uppercased() else { return false }
    return plans.contains { plan in
      plan.family.lineage.contains { $0 == property.destination }
        && plan.names.contains { $0.uppercased() == inverse }
    }
  }
}
