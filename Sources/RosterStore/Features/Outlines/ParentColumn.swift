/// A model's reference to its own kind, which makes a tree of its rows. It reads ids alone, and
/// decodes nothing.
///
/// Two devices can each make a sound move, and leave rows that are their own ancestors. The row
/// with the least id in such a cycle is its *head*. An outline shows a head at the top level, so
/// every device shows the same tree, and nothing has to be written.
struct ParentColumn {
  let model: ModelTable
  let column: Int
  private let context: ReadContext
  private let sqlParent: String

  init<M>(_ parent: KeyPath<M, Reference<M>?>, in context: ReadContext) throws {
    self.context = context
    model = try context.catalog.model(M.self)
    column = try model.coding.referenceColumn(for: parent)
    let table: Table = model.table
    sqlParent = """
      SELECT \(table.sqlColumns[column]) FROM \(table.sqlName) WHERE \(table.sqlColumns[table.id]) = ?
      """
  }

  var table: Table { model.table }

  /// Nil if the row has no parent, or is not stored.
  func parent(of id: RowID) throws -> RowID? {
    try context.connection.checkForStop()
    let value: SQLValue = try context.connection.first(sqlParent, [id.stored])?[0] ?? .null
    return value.isNull ? nil : RowID(value, as: table.idKind)
  }

  /// The rows that have children. Only these can be in a cycle.
  func allParents() throws -> [RowID] {
    let parent: String = table.sqlColumns[column]
    var ids: [RowID] = []
    let sql = "SELECT DISTINCT \(parent) FROM \(table.sqlName) WHERE \(parent) NOTNULL"
    try context.connection.each(sql) { ids.append(RowID($0[0], as: table.idKind)) }
    return ids
  }

  /// The cycles that are met on the way up from some rows, each with its head first.
  /// - Complexity: One lookup for each row reached, as a walk stops where an earlier one has been.
  func cycles(above starts: [RowID]) throws -> [[RowID]] {
    var reached: Set<RowID> = []
    var cycles: [[RowID]] = []
    for start in starts {
      let (rows, stop) = try walkUp(from: start, reached: &reached)
      // A walk that comes back to one of its own rows has found a cycle.
      if let first = stop.flatMap(rows.firstIndex) { cycles.append(rows[first...].sorted()) }
    }
    return cycles
  }

  /// Whether a row is `ancestor`, or is somewhere below it.
  func isWithin(_ id: RowID, _ ancestor: RowID) throws -> Bool {
    var reached: Set<RowID> = []
    return try walkUp(from: id, reached: &reached).rows.contains(ancestor)
  }

  /// Goes from a row through its ancestors, to the top or to a row that has been reached before,
  /// which is then `stop`.
  private func walkUp(from start: RowID, reached: inout Set<RowID>) throws
    -> (rows: [RowID], stop: RowID?)
  {
    var rows: [RowID] = []
    var next: RowID? = start
    while let id = next, reached.insert(id).inserted {
      rows.append(id)
      next = try parent(of: id)
    }
    return (rows, next)
  }
}
