/// A recorded summary, bound to the file's tables.
struct Summary {
  let kind: SummaryKind
  let parent: Table
  let column: Int
  let child: Table
  let reference: Int
  /// What a sum adds, or what `last` goes by.
  let value: Int?
  let filter: Condition
  /// The child's columns that it depends on.
  let sources: [Int]

  /// Those of some tables. One is left out while a column that it names is missing. Only a program
  /// without its model can bring that about, and the next that has it counts again.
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

  /// Each names two tables, so they are dropped before any table changes, and made again after.
  var schemaObjects: [SchemaObject] { [trigger] + [index].compactMap { $0 } }

  private var role: String { parent.columns[column].name }

  /// Every outside write of a child is logged with its old values. This leaves the parent that it
  /// had, and the one that it has now, awaiting repair.
  private var trigger: SchemaObject {
    let reference: String = child.sqlColumns[reference]
    let isParent = "p.\(parent.sqlColumns[parent.id])"
    let marks: [String] = [
      "NEW.\(reference)",
      "(SELECT c.\(reference) FROM \(child.sqlName) AS c WHERE c.\(child.sqlRow) = NEW._roster_row)",
    ].map { id in
      """
      INSERT INTO \(FileTables.repairs) SELECT \(parent.name.literal), p.\(parent.sqlRow) \
      FROM \(parent.sqlName) AS p WHERE \(isParent) = \(id) AND NOT EXISTS (SELECT 1 FROM \
      \(FileTables.repairs) AS r WHERE r.model = \(parent.name.literal) AND r.row = p.\(parent.sqlRow));
      """
    }
    return SchemaObject(
      "TRIGGER", parent.layout.objectName("summary:\(role)"),
      "AFTER INSERT ON \(child.sqlLog) BEGIN \(marks.joined(separator: " ")) END")
  }

  /// For `last`, unless the child has one like it. A text or a decimal needs its stored sort key.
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
