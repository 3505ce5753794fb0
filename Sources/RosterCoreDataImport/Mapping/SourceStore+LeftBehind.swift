import RosterStore

extension SourceStore {
  /// The entities, attributes and relationships that hold data and that no plan reads.
  func leftBehind(by plans: [EntityPlan]) throws -> [String] {
    let linked = Set(
      plans.flatMap(\.origins).flatMap { origin -> [[String]] in
        guard case .toMany(let query, _) = origin else { return [] }
        return query.parts.map { [$0.table, $0.owner] }
      })
    var names: [String] = []
    for table in tables {
      for entity in table.entities {
        guard let usage = table.usage[entity.number] else { continue }
        let takers: [EntityPlan] = plans.filter { $0.family.numbers.contains(entity.number) }
        guard let taker = takers.first else {
          names.append(entity.name)
          continue
        }
        let taken: [Column] = takers.flatMap(\.origins).flatMap(\.columns)
        for column in usage.filled
        where !taken.contains(column) && !linked.contains([table.sqlName, column.sqlName]) {
          let name: String = taker.family.spelling(of: column.name)
          let declared: [CachedProperty] = taker.family.properties(named: name)
          if declared.contains(where: { isInverseRead($0, plans) }) { continue }
          names.append("\(taker.mapping.entity).\(name)")
        }
      }
    }
    let linkedTables = Set(linked.map { $0[0] })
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

  /// Whether a plan reads the relationship's other end, which brings over the same links.
  private func isInverseRead(_ property: CachedProperty, _ plans: [EntityPlan]) -> Bool {
    guard let inverse = property.inverse?.uppercased() else { return false }
    return plans.contains { plan in
      plan.family.lineage.contains { $0 == property.destination }
        && plan.names.contains { $0.uppercased() == inverse }
    }
  }
}
