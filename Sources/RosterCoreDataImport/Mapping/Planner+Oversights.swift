import RosterStore

/// If a property has nothing to read, and the store has data that fits it and that no property
/// reads, the mapping has most likely missed a name.
///
/// Such an import is refused. It would store default values, and importing again would not repair
/// them, because an import never changes a row that is already stored.
extension Planner {
  func refuseOversights(in plans: [EntityPlan]) throws {
    let unread: [UnreadColumn] = source.unreadColumns(beside: plans)
    let leftBehind: [String] = try source.leftBehind(by: plans)
    for plan in plans {
      for field in plan.origins.indices where field != plan.coding.id {
        guard case .nothing = plan.origins[field], !plan.leavesOut(plan.names[field]) else {
          continue
        }
        let candidates: [String] =
          plan.coding.fields[field].codec.target == nil
          ? try attributes(fitting: field, in: plan, among: unread)
          : relationships(fitting: field, in: plan, among: leftBehind)
        guard let name = candidates.first(where: { !plan.leavesOut($0) }) else { continue }
        let property: String = plan.coding.fields[field].name
        throw RosterError(
          .invalidValue,
          """
          \(plan.coding.name).\(property) has nothing to read, and nothing reads \
          \(plan.mapping.entity).\(name), which would fit it. In the mapping, write \
          attributes: ["\(property)": "\(name)"], or else leavingOut: ["\(name)"].
          """)
      }
    }
  }

  /// The names of the unread attributes that would fit a field, judged by one value of each.
  private func attributes(fitting field: Int, in plan: EntityPlan, among unread: [UnreadColumn])
    throws
    -> [String]
  {
    let family: EntityFamily = plan.family
    return try unread.filter { unread in
      let isRelationship: Bool = family.properties(named: unread.name).contains {
        $0.destination != nil
      }
      guard family.numbers.contains(unread.entity), !isRelationship else { return false }
      let name: String = unread.column.sqlName.quoted
      let sample: SQLValue? = try source.connection.first(
        "SELECT \(name) FROM \(family.table.sqlName.quoted) WHERE \(family.sqlTest) AND \(name) NOTNULL"
      )?.first
      let codec: Codec = plan.coding.fields[field].codec
      return sample.flatMap { try? codec.converting($0, declared: unread.column.type) } != nil
    }.map(\.name)
  }

  /// The names of the unread relationships that lead to the model that a field refers to.
  private func relationships(fitting field: Int, in plan: EntityPlan, among leftBehind: [String])
    -> [String]
  {
    let targets: [EntityPlan] = targets(of: field, in: plan)
    return plan.family.properties.filter { property in
      guard property.isToMany != plan.coding.fields[field].codec.isToOne,
        !plan.names.contains(property.name),
        let target = targets.first(where: { $0.family.lineage.contains(property.destination ?? "") }
        )
      else { return false }
      // A to-many relationship's data may stand in the column of its inverse.
      return leftBehind.contains("\(plan.mapping.entity).\(property.name)")
        || leftBehind.contains("\(target.mapping.entity).\(property.inverse ?? "")")
    }.map(\.name)
  }
}
