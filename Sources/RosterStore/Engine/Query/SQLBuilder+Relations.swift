/// Conditions on the rows that a row refers to, and on those that refer to it.
extension SQLBuilder {
  func related(_ column: Int, _ condition: Condition, in scope: Scope, depth: Int) throws -> String
  {
    let target: Scope = try follow(.forward(column), from: scope)
    let id: String = target.column(target.table.id)
    let test: String = try sql(condition, in: target, depth: depth)
    func leads(_ reference: String) -> String {
      isForOneRow
        ? "EXISTS (SELECT 1 FROM \(target.from) WHERE \(id) = \(reference) AND \(test))"
        : "\(reference) IN (SELECT +\(id) FROM \(target.from) WHERE \(test))"
    }
    return scope.table.columns[column].isList
      ? links(column, in: scope, leads) : leads(value(column, in: scope))
  }

  /// True where some id in an array of references passes `test`.
  func links(_ column: Int, in scope: Scope, _ test: (String) -> String) -> String {
    let alias = "l\(scope.path.count)"
    guard trusts(scope) else {
      let ids: String = listedIDs(column, in: scope)
      return "EXISTS (SELECT 1 FROM \(ids) AS \(alias) WHERE \(test("\(alias).value")))"
    }
    let links: String =
      "\(scope.table.layout.sqlLinks(column)) AS \(alias) WHERE \(test("\(alias).target"))"
    return isForOneRow
      ? "EXISTS (SELECT 1 FROM \(links) AND \(alias).row = \(scope.row))"
      : "\(scope.row) IN (SELECT \(alias).row FROM \(links))"
  }

  /// True where some row that meets the condition refers to this one.
  func having(_ reference: InverseReference, _ condition: Condition, in scope: Scope, depth: Int)
    throws -> String
  {
    let (table, column): (Table, Int) = try context.referringColumn(of: reference)
    let child: Scope = try follow(.back(model: table.name, column: column), from: scope)
    let alias = "l\(child.path.count)"
    // The children, each with one id that it refers to.
    var children: String = child.from
    var target: String = child.column(column)
    if table.columns[column].isList, trusts(child) {
      children +=
        " JOIN \(table.layout.sqlLinks(column)) AS \(alias) ON \(alias).row = \(child.row)"
      target = "\(alias).target"
    } else if table.columns[column].isList {
      children += ", \(listedIDs(column, in: child)) AS \(alias)"
      target = "\(alias).value"
    }
    let id: String = scope.column(scope.table.id)
    let test: String = try sql(condition, in: child, depth: depth)
    // If any child will do, one look in the reference's index decides each parent.
    guard isForOneRow || (condition.requirements.isEmpty && trusts(child)) else {
      return "\(id) IN (SELECT +\(target) FROM \(children) WHERE \(test))"
    }
    // The table of links has no collation, so it is asked for the id's one spelling.
    var isChild = "\(target) = \(id)"
    if table.columns[column].isList {
      let kind: ColumnKind = scope.table.idKind
      let spelt: String = trusts(scope) ? "+\(id)" : call(on: id, kind.canonical)
      isChild = trusts(child) ? "\(target) = \(spelt) COLLATE BINARY" : "\(id) = \(target)"
    }
    // The low likelihood has SQLite start from this row's children, and not from an index that
    // serves only the condition.
    let any =
      "EXISTS (SELECT 1 FROM \(children) WHERE likelihood(\(isChild), 0.000001) AND \(test))"
    // A child that has just begun to meet the condition saves a look at all of its siblings.
    guard isForOneRow, scope.path.isEmpty, let likely = context.likelyChildren[table.name] else {
      return any
    }
    let keys: String = bind(.list(likely.map { .integer($0) }))
    return """
      (EXISTS (SELECT 1 FROM json_each(\(keys)) AS likely CROSS JOIN \(children) \
      WHERE \(child.row) = likely.value AND \(isChild) AND \(test)) OR \(any))
      """
  }

  /// A table of the ids in an array of references, for when its links await repair.
  private func listedIDs(_ column: Int, in scope: Scope) -> String {
    "json_each(\(call(on: scope.column(column)) { .list($0.listed ?? []) }))"
  }
}
