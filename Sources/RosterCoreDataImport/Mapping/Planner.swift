import RosterStore

/// Works out which columns each property reads. The tables show which columns exist. The store's
/// cached model, if it has one, adds what the tables cannot show: which columns are relationships,
/// and where they lead.
struct Planner {
  let source: SourceStore
  /// A plan for each mapping, with no origins yet.
  let drafts: [EntityPlan]

  init(_ mappings: [EntityMapping], in source: SourceStore) throws {
    self.source = source
    drafts = try mappings.map { try EntityPlan($0, in: source) }
  }

  func plans() throws -> [EntityPlan] {
    let plans: [EntityPlan] = try drafts.map { draft in
      var plan: EntityPlan = draft
      plan.origins = try draft.names.indices.map { try origin(of: $0, in: draft) }
      plan.order = try source.order(of: plan)
      return plan
    }
    try refuseOversights(in: plans)
    return plans
  }

  private func origin(of field: Int, in plan: EntityPlan) throws -> EntityPlan.FieldOrigin {
    let name: String = plan.names[field]
    guard !plan.leavesOut(name) else { return .nothing }
    let codec: Codec = plan.coding.fields[field].codec
    let placed: [PlacedProperty] = try placed(field, in: plan)
    if placed.contains(where: { !$0.elements.isEmpty }), codec.target == nil {
      return .composite(placed)
    }
    let columns: [SourceColumn] =
      placed.isEmpty
      ? plan.family.columns(named: name, beside: plan.names)
      : placed.flatMap(\.leaves).compactMap(\.column)
    let declared: [CachedProperty] = plan.family.properties(named: name)
    let isRelationship = declared.contains { $0.destination != nil }
    if codec.target == nil {
      guard !isRelationship else {
        throw plan.misfit(
          field, "it is a relationship, which takes a Reference or an array of them")
      }
      if !columns.isEmpty {
        return .attribute(columns, try ExternalData(columns, declared, of: plan.family, in: source))
      }
    } else if !columns.isEmpty {
      guard columns.allSatisfy({ $0.type == "INTEGER" }), declared.isEmpty || isRelationship else {
        throw plan.misfit(field, "it is an attribute, not a relationship")
      }
      if codec.isToOne { return .toOne(columns, try destination(of: field, in: plan)) }
    }
    let isToMany = codec.target != nil && !codec.isToOne
    if isToMany, let origin = try toMany(field, in: plan) { return origin }
    if isRelationship || !columns.isEmpty {
      throw plan.misfit(field, "a to-one relationship takes a Reference, and a to-many an array")
    }
    guard plan.isNamedByMapping(field) else { return .nothing }
    throw RosterError(
      .notFound,
      """
      \(plan.mapping.entity) has no attribute or relationship "\(name)". \
      It has \(source.names(in: plan.family).joined(separator: ", ")).
      """)
  }

  /// The composite attributes or elements that a field reads, or the property whose column name
  /// clashes with an element's. It is empty for any other field.
  private func placed(_ field: Int, in plan: EntityPlan) throws -> [PlacedProperty] {
    let placed: [PlacedProperty] = plan.family.placed(named: plan.names[field])
    let paths: [String] = placed.map(\.label)
    guard Set(placed.map(\.entity)).count == placed.count else {
      throw plan.misfit(field, "it may be any of \(paths). Name one in `attributes`")
    }
    if let lost = placed.flatMap(\.leaves).first(where: { $0.column == nil }) {
      throw plan.misfit(
        field,
        "the store does not show which of its columns holds \(lost.label)")
    }
    return placed
  }

  /// The mappings to the model that a field refers to.
  func targets(of field: Int, in plan: EntityPlan) -> [EntityPlan] {
    drafts.filter { $0.coding.name == plan.coding.fields[field].codec.target?.modelName }
  }

  /// Finds the rows that a relationship leads to. Pass `root` if their table is already known.
  func destination(of field: Int, in plan: EntityPlan, root: Int64? = nil) throws -> TargetRows {
    let model: String = plan.coding.fields[field].codec.target?.modelName ?? ""
    let mapped = Set(targets(of: field, in: plan).map(\.family.table.root))
    let entities: [String] = plan.family.properties(named: plan.names[field])
      .compactMap(\.destination)
    let known: [Int64] =
      try root.map { [$0] } ?? entities.map { try source.family(named: $0).table.root }
    let roots: Set<Int64> = known.isEmpty ? mapped : Set(known)
    guard roots.count <= 1 else {
      throw plan.misfit(
        field,
        "it may lead to unrelated entities. Give each entity a mapping and a model of its own")
    }
    guard let root = roots.first, mapped.contains(root) else {
      let entity: String = entities.first ?? "the entity that it leads to"
      throw plan.misfit(field, "\(entity) must be mapped to \(model) in the same import")
    }
    return TargetRows(model: model, root: root)
  }
}
