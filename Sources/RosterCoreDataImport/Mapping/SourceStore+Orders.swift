import RosterStore

/// Core Data keeps the order of an ordered relationship in a column of its own. An import can
/// preserve it in two ways. An array of references holds the order itself. Or, if each child refers
/// to its parent, the children are added in that order, and rows that tie in a sort stay in the
/// order in which they were added.
extension SourceStore {
  /// The column that gives the order in which to add a plan's rows; nil unless the plan reads a
  /// to-one relationship whose inverse is ordered.
  func order(of plan: EntityPlan) throws -> String? {
    for case .toOne(let columns, _) in plan.origins {
      for order in columns.compactMap({ plan.family.link($0).order })
      where try isFilled(order, in: plan.family.table.sqlName) {
        return order
      }
    }
    return nil
  }

  /// The ordered relationships whose order no plan keeps.
  func ordersLeftBehind(by plans: [EntityPlan]) throws -> [String] {
    var kept: Set<[String]> = []
    for plan in plans {
      if let order = plan.order, plan.keepsOrderOfAdding {
        kept.insert([plan.family.table.sqlName, order])
      }
      for (origin, field) in zip(plan.origins, plan.coding.fields) {
        guard case .toMany(let query, _) = origin, !(field.codec.type is any SetAlgebra.Type) else {
          continue
        }
        for part in query.parts { kept.insert([part.table, part.order ?? ""]) }
      }
    }
    var names: [String] = []
    for plan in plans {
      for (name, link) in relationships(of: plan) {
        guard let order = link.order, !kept.contains([link.table, order]),
          try isFilled(order, in: link.table)
        else { continue }
        names.append(name)
      }
    }
    return names
  }

  /// The relationships of a plan's entity that may be ordered. Each is named after its to-many
  /// side, if the store says what that is.
  private func relationships(of plan: EntityPlan) -> [(name: String, link: KeyColumns)] {
    let family: EntityFamily = plan.family
    let inColumns: [(String, KeyColumns)] = family.table.columns.map { column in
      let name: String = family.spelling(of: column.name)
      guard let toOne = family.properties(named: name).first, let parent = toOne.destination,
        let toMany = toOne.inverse
      else { return ("\(plan.mapping.entity).\(name)", family.link(column)) }
      return ("\(parent).\(toMany)", family.link(column))
    }
    return inColumns
      + joinSides(of: family).map {
        ("\(plan.mapping.entity).\(family.spelling(of: $0.name))", $0.parts[0])
      }
  }

  private func isFilled(_ column: String, in table: String) throws -> Bool {
    try connection.first("SELECT 1 FROM \(table.quoted) WHERE \(column.quoted) NOTNULL") != nil
  }
}

extension EntityPlan {
  /// Whether the order in which the rows are added can be seen afterwards. Rows with integer ids
  /// break ties by id, which loses that order. A `SortRank` keeps it even then, because each new
  /// rank comes after the one before.
  fileprivate var keepsOrderOfAdding: Bool {
    coding.fields[coding.id].codec.kind != .integer
      || coding.fields.contains { $0.codec.kind == .rank }
  }
}
