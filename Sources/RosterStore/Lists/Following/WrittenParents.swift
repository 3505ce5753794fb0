import RosterList

/// Written rows that a list's rows refer to. A cell may show them, so the rows that refer to them
/// are updated, even where they keep their places.
struct WrittenParents: Sendable {
  /// The ids of the written rows, by the reference column that can refer to them.
  var ids: [Int: Set<RowID>] = [:]
  private let table: Table

  init(_ table: Table) { self.table = table }

  /// Those that are rows of these models.
  func only(of models: Set<String>) -> WrittenParents {
    var parents: WrittenParents = self
    parents.ids = ids.filter { column, _ in
      table.columns[column].target.map(models.contains) == true
    }
    return parents
  }

  /// Whether a row refers to one of them. Only its references are looked at.
  func areReferredTo(by values: [SQLValue]) -> Bool {
    ids.contains { column, ids in
      table.targets(of: values, in: column).contains(where: ids.contains)
    }
  }

  /// The positions of the rows in a list that refer to them. Nil if they are too many for a batch.
  /// - Complexity: O(k) lookups, for k the fewer of the referring rows and of the list's.
  func positions(in list: LimitedOrder, of plan: ListPlan, in context: ReadContext) throws
    -> Set<Int>?
  {
    let most: Int = ListChanges.mostAnimated
    // The filter fixes this reference, so every row of the list refers to the written parent.
    if ids.keys.contains(where: { plan.fixedValues[$0] != nil }) {
      return list.count > most ? nil : Set(0..<list.count)
    }
    var positions: Set<Int> = []
    var visits = 0
    for (column, ids) in ids {
      try TableQuery(table, in: context).visitRows(whose: column, refersTo: ids.lazy.map(\.stored))
      { row in
        if let position = list.position(ofRow: row) { positions.insert(position) }
        visits += 1
        return positions.count <= most && visits <= list.count
      }
    }
    if visits > list.count {
      // More rows refer to these parents than the list shows, so test the list's rows instead.
      let sql: String = table.sqlSelectByRow(only: Array(ids.keys))
      for position in 0..<list.count where positions.count <= most {
        let row: Row? = try context.connection.row(sql, [.integer(list.entry(at: position).row)])
        if let row, areReferredTo(by: row.values) { positions.insert(position) }
      }
    }
    return positions.count > most ? nil : positions
  }
}
