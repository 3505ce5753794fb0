/// One summary from a layout, with its names resolved to tables and column numbers. The parent's
/// `column` holds the summary of the children whose `reference` points at that parent.
struct Summary {
  let kind: SummaryKind
  let parent: Table
  let column: Int
  let child: Table
  let reference: Int
  /// The child's column that a sum adds up, or that `last` orders by. Nil for a count.
  let value: Int?
  let filter: Condition
  /// The child's columns that it depends on.
  let sources: [Int]

  /// Every summary that these tables record.
  ///
  /// A summary is left out while a table or a column that it names is missing. Only a program that
  /// lacks its model can cause that, and the next program that has the model works it out again.
  static func all(among tables: [String: Table]) -> [Summary] {
    tables.values.flatMap { parent in
      (parent.layout.parts[SummaryLayout.self]?.all ?? []).compactMap { recorded in
        guard let child = tables[recorded.model],
          let column = parent.column(named: recorded.property),
          let reference = child.column(named: recorded.reference),
          recorded.sources.allSatisfy({ child.layout[$0] != nil })
        else { return nil }
        return Summary(
          kind: recorded.kind, parent: parent, column: column, child: child, reference: reference,
          value: recorded.value.flatMap(child.column(named:)),
          filter: recorded.filter?.condition(on: child) ?? .constant(true),
          sources: recorded.sources.compactMap(child.column(named:)))
      }
    }
  }

  /// The trigger and any index. They depend on both tables, so an upgrade drops them before it
  /// changes any table, and makes them again afterwards.
  var schemaObjects: [SchemaObject] { [trigger] + [index].compactMap { $0 } }

  private var role: String { parent.columns[column].name }

  /// Marks a child's old parent and its current one for repair, when an outside writer changes the
  /// child. It fires on the child's log, where each such write is entered with its old values.
  private var trigger: SchemaObject {
    let reference: String = child.sqlColumns[reference]
    let parentID = "p.\(parent.sqlColumns[parent.id])"
    func isParent(in value: String) -> String {
      guard child.columns[self.reference].isList else { return "\(parentID) = \(value)" }
      // The writer may have stored something that is not JSON, and its write must not fail here.
      let ids = "json_each(CASE WHEN json_valid(\(value)) THEN \(value) END)"
      return "\(parentID) IN (SELECT value FROM \(ids))"
    }
    let marks: [String] = [
      "NEW.\(reference)",
      "(SELECT c.\(reference) FROM \(child.sqlName) AS c WHERE c.\(child.sqlRow) = NEW._roster_row)",
    ].map { value in
      """
      INSERT INTO \(FileTables.repairs) SELECT \(parent.name.literal), p.\(parent.sqlRow) \
      FROM \(parent.sqlName) AS p WHERE \(isParent(in: value)) AND NOT EXISTS (SELECT 1 FROM \
      \(FileTables.repairs) AS r WHERE r.model = \(parent.name.literal) AND r.row = p.\(parent.sqlRow));
      """
    }
    return SchemaObject(
      "TRIGGER", parent.layout.objectName("summary:\(role)"),
      "AFTER INSERT ON \(child.sqlLog) BEGIN \(marks.joined(separator: " ")) END")
  }

  /// The index with which `last` finds a parent's last child. Nil if the child's table has such an
  /// index already, or if the value is a text or a decimal whose sort key is not stored.
  private var index: SchemaObject? {
    guard kind == .last, let value else { return nil }
    let key: TableLayout.Column = child.columns[value]
    let names: [String] = [child.columns[reference].name, key.name]
    guard !child.layout.indexes.contains(where: { $0.terms.map(\.column).starts(with: names) }),
      !key.hasKey || child.keyed.contains(value)
    else { return nil }
    return SchemaObject(
      "INDEX", parent.layout.objectName("last:\(role)"),
      "ON \(child.sqlName) (\(names[0].quoted), \(key.hasKey ? key.sqlKey : key.name.quoted))")
  }
}
