import RosterStore

/// A mapping, checked against the store: where each field of the model comes from.
struct EntityPlan {
  /// Where in the Core Data store a field's value comes from.
  enum FieldOrigin {
    case nothing
    /// An attribute. It has several columns if several sub-entities declare its name.
    case attribute([SourceColumn], ExternalData?)
    /// A composite attribute, for each sub-entity that declares its name.
    case composite([PlacedProperty])
    case toOne([SourceColumn], TargetRows)
    case toMany(ToManyQuery, TargetRows)

    var columns: [SourceColumn] {
      switch self {
      case .attribute(let columns, _), .toOne(let columns, _): columns
      case .composite(let composites): composites.flatMap(\.leaves).compactMap(\.column)
      case .nothing, .toMany: []
      }
    }
  }

  let mapping: EntityMapping
  let family: EntityFamily
  let coding: ModelCoding
  /// The attribute or relationship that each field asks for.
  let names: [String]
  /// The origin of each field. The `Planner` fills this in.
  var origins: [FieldOrigin] = []
  /// The column that gives the order in which to add the rows. Ties, or all rows if this is nil, go
  /// by `Z_PK`.
  var order: String?

  init(_ mapping: EntityMapping, in source: SourceStore) throws {
    let coding = try ModelCoding(mapping.model)
    var names: [String] = coding.fields.map(\.name)
    for (property, attribute) in mapping.attributes {
      guard let field = coding.field(named: property) else {
        throw RosterError(
          .notFound,
          """
          \(coding.name) has no stored property "\(property)". \
          It has \(coding.fields.map(\.name).joined(separator: ", ")).
          """)
      }
      names[field] = attribute
    }
    let family: EntityFamily = try source.family(named: mapping.entity)
    // A property that is coded under another key still reads the attribute of its own name.
    for case let label? in Mirror(reflecting: mapping.model.init()).children.map(\.label)
    where family.has(label) {
      guard let field = coding.field(named: label), !family.has(names[field]),
        !mapping.attributes.values.contains(names[field])
      else { continue }
      names[field] = label
    }
    self.mapping = mapping
    self.family = family
    self.coding = coding
    self.names = names
  }

  func leavesOut(_ name: String) -> Bool {
    mapping.leftOut.contains { $0.uppercased() == name.uppercased() }
  }
  func isNamedByMapping(_ field: Int) -> Bool { mapping.attributes.values.contains(names[field]) }

  func label(of field: Int) -> String { "\(mapping.entity).\(names[field])" }

  /// The error for a field that cannot be imported. Pass `key` if the fault is in one row.
  func misfit(_ field: Int, key: Int64? = nil, _ reason: String) -> RosterError {
    RosterError(
      .invalidValue,
      """
      \(label(of: field))\(key.map { " in the row with Z_PK \($0)" } ?? "") cannot become \
      \(coding.name).\(coding.fields[field].name): \(reason).
      """)
  }
}

/// The rows that a relationship leads to: those of one source table that became one model.
struct TargetRows: Hashable {
  let model: String
  let root: Int64
}

/// Two columns of one table, which pair the keys of owners with the keys of their targets.
struct KeyColumns {
  let table: String
  let owner: String
  let target: String
  /// The column that orders the targets, if the relationship is ordered.
  let order: String?
  /// An SQL condition that the table's rows must meet.
  var test: String = "1"
}

/// The query that finds the targets of a to-many relationship.
struct ToManyQuery {
  let parts: [KeyColumns]
  /// Selects the targets' keys, in order. Its one parameter is the owner's key.
  let sql: String

  /// Also indexes each owner column in the store's copy, since Core Data may not have done so.
  init(_ parts: [KeyColumns], in source: SourceStore) throws {
    self.parts = parts
    var selects: [String] = []
    for part in parts {
      let index = "roster:\(part.table):\(part.owner)".quoted
      try source.connection.execute(
        "CREATE INDEX IF NOT EXISTS \(index) ON \(part.table.quoted) (\(part.owner.quoted))")
      selects.append(
        """
        SELECT \(part.target.quoted) AS target, \(part.order?.quoted ?? "NULL") AS place \
        FROM \(part.table.quoted) INDEXED BY \(index) WHERE \(part.owner.quoted) = ?1 AND \(part.test)
        """)
    }
    sql = """
      SELECT target FROM (\(selects.joined(separator: " UNION ALL "))) \
      GROUP BY target ORDER BY min(place), target
      """
  }
}
