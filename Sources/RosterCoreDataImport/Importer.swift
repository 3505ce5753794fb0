import Foundation
import RosterStore

/// Copies the rows from a Core Data store in two passes. The first pass records every row's new id
/// in a table, in the temporary copy of the store. The second looks ids up there to turn
/// relationships into references, so nothing has to be kept in memory.
final class Importer {
  private let source: SourceStore
  private var report: ImportReport = .init()
  /// The names of relationships that lead to a row that was not imported, and of composite
  /// attributes' elements that no property read.
  private var leftBehind: Set<String> = []

  init(_ source: SourceStore) throws {
    self.source = source
    try source.connection.execute(
      """
      CREATE TABLE roster_ids (
        model TEXT, root INTEGER, key INTEGER, id, PRIMARY KEY (model, root, key), UNIQUE (model, id)
      ) WITHOUT ROWID
      """)
  }

  func run(_ plans: [EntityPlan], in transaction: StoreTransaction, progress: (Double) -> Void)
    throws -> ImportReport
  {
    let total: Int = 2 * plans.reduce(0) { $0 + $1.family.rowCount }
    var done = 0
    func advance() {
      if done % 1000 == 0 { progress(Double(done) / Double(max(total, 1))) }
      done += 1
    }
    for plan in plans {
      try each(of: plan, fields: [plan.coding.id]) { row in
        try recordID(of: row, plan)
        advance()
      }
    }
    for plan in plans {
      report.rows[plan.mapping.entity] = plan.family.rowCount
      try each(of: plan, fields: Array(plan.origins.indices), by: plan.order) { row in
        let isNew: Bool = try transaction.addIfAbsent(values(of: row, plan), to: plan.mapping.model)
        if !isNew { report.alreadyStored += 1 }
        advance()
      }
    }
    progress(1)
    report.leftBehind = Array(leftBehind)
    return report
  }

  /// One row of the Core Data store.
  private struct SourceRow {
    /// Its primary key, `Z_PK`.
    let key: Int64
    /// For each field that was read and is not NULL, its value and the column that held it.
    var cells: [Int: (column: SourceColumn, value: SQLValue)] = [:]
    /// The values of composite attributes' elements, by column.
    var elements: [String: SQLValue] = [:]
  }

  /// Calls `body` for each of a plan's rows, with the given fields read. The rows are sorted by the
  /// `order` column if there is one, and then by `Z_PK`.
  private func each(
    of plan: EntityPlan, fields: [Int], by order: String? = nil, _ body: (SourceRow) throws -> Void
  ) throws {
    let read: [(field: Int, column: SourceColumn)] = fields.flatMap { field in
      plan.origins[field].columns.map { (field, $0) }
    }
    let list: String = (["Z_PK"] + read.map(\.column.sqlName.quoted)).joined(separator: ", ")
    let family: EntityFamily = plan.family
    let keys: String = order.map { "\($0.quoted), Z_PK" } ?? "Z_PK"
    try source.connection.each(
      "SELECT \(list) FROM \(family.table.sqlName.quoted) WHERE +\(family.sqlTest) ORDER BY \(keys)"
    ) { statement in
      var row = SourceRow(key: statement.integer(0))
      for (index, (field, column)) in read.enumerated() {
        let value: SQLValue = statement[index + 1]
        guard !value.isNull else { continue }
        row.cells[field] = (column, value)
        if case .composite = plan.origins[field] { row.elements[column.sqlName] = value }
      }
      try releasingTemporaries { try body(row) }
    }
  }

  /// Records the id that a row will have, so that relationships can find it by the row's `Z_PK`.
  private func recordID(of row: SourceRow, _ plan: EntityPlan) throws {
    let field: Int = plan.coding.id
    let kind: ColumnKind = plan.coding.fields[field].codec.kind
    let stored: SQLValue? = try value(of: field, in: row, plan)
    let id: SQLValue = kind.canonical(
      stored ?? DerivedID.of(row.key, in: source.identifier + plan.family.table.sqlName, as: kind))
    guard !id.isNull else { throw plan.misfit(field, key: row.key, "an id cannot be nil") }
    do {
      try source.connection.run(
        "INSERT INTO roster_ids VALUES (?, ?, ?, ?)",
        [.text(plan.coding.name), .integer(plan.family.table.root), .integer(row.key), id])
    } catch let error as RosterError where error.code == .duplicate {
      throw RosterError(
        .duplicate,
        """
        Duplicate id: the \(plan.mapping.entity) with Z_PK \(row.key) would be a second \
        \(plan.coding.name) with id \(id.label). Take the id from an attribute that is unique, \
        and map each row to a model once.
        """)
    }
  }

  /// The id that the first pass recorded for a `Z_PK`; nil if that row is not imported.
  private func id(of key: SQLValue, in target: TargetRows) throws -> SQLValue? {
    try source.connection.first(
      "SELECT id FROM roster_ids WHERE model = ? AND root = ? AND key = ?",
      [.text(target.model), .integer(target.root), key])?.first
  }

  /// The values to store for a row, one for each field. Throws if they do not decode as the model.
  private func values(of row: SourceRow, _ plan: EntityPlan) throws -> [SQLValue] {
    let coding: ModelCoding = plan.coding
    let own = TargetRows(model: coding.name, root: plan.family.table.root)
    var fresh: [SQLValue]?
    let values: [SQLValue] = try coding.fields.indices.map { field in
      let value: SQLValue? =
        try field == coding.id
        ? id(of: .integer(row.key), in: own) : value(of: field, in: row, plan)
      if let value, !value.isNull || coding.fields[field].isOptional { return value }
      // Each row gets its own `init()` value, since a default such as `UUID()` differs each time.
      let defaults: [SQLValue] = try fresh ?? coding.encode(coding.type.init())
      fresh = defaults
      if coding.fields[field].codec.isToOne, !coding.fields[field].isOptional {
        throw plan.misfit(field, key: row.key, "it leads to no imported row. Make it optional")
      }
      return defaults[field]
    }
    func check<M: Model>(_ type: M.Type) throws { _ = try coding.decode(values, as: type) }
    try check(coding.type)
    return values
  }

  /// The value that a field takes from a row; nil if the store has nothing for that field.
  private func value(of field: Int, in row: SourceRow, _ plan: EntityPlan) throws -> SQLValue? {
    func reference(_ key: SQLValue, _ target: TargetRows) throws -> SQLValue? {
      let id: SQLValue? = try id(of: key, in: target)
      if id == nil { leftBehind.insert(plan.label(of: field)) }
      return id
    }
    switch plan.origins[field] {
    case .nothing: return nil
    case .attribute(_, let external):
      guard let (column, value) = row.cells[field] else { return .null }
      do {
        return try plan.coding.fields[field].codec.converting(
          external?.contents(of: value) ?? value, declared: column.type)
      } catch let misfit as Misfit {
        throw plan.misfit(field, key: row.key, misfit.reason)
      }
    case .composite(let composites): return try value(of: field, from: composites, in: row, plan)
    case .toOne(_, let target):
      // Core Data writes an empty relationship as NULL or as 0.
      guard let key = row.cells[field]?.value, key != .integer(0) else { return .null }
      return try reference(key, target) ?? .null
    case .toMany(let query, let target):
      let keys: [[SQLValue]] = try source.connection.rows(query.sql, [.integer(row.key)])
      return .list(try keys.compactMap { try reference($0[0], target) })
    }
  }

  private func value(
    of field: Int, from composites: [PlacedProperty], in row: SourceRow, _ plan: EntityPlan
  )
    throws -> SQLValue
  {
    let codec: Codec = plan.coding.fields[field].codec
    let cells = CompositeDecoder.CompositeCells(row.elements)
    let decoders: [CompositeDecoder] = composites.map {
      CompositeDecoder(property: $0, cells: cells) {
        try? codec.decode(plan.coding.encode(plan.coding.type.init())[field])
      }
    }
    guard let decoder = decoders.first(where: { !$0.decodeNil() }) else { return .null }
    do {
      let value: SQLValue = try decoder.stored(as: codec)
      for element in decoder.unread {
        leftBehind.insert("\(plan.mapping.entity).\(element.label)")
      }
      return value
    } catch let misfit as Misfit {
      throw plan.misfit(field, key: row.key, misfit.reason)
    }
  }
}
