/// Merges an app's unsaved changes into a stored row. The unsaved changes count as the later side.
struct DraftMerge: Sendable {
  let coding: ModelCoding
  private let rules: MergeRules
  private let computed: [Int]

  init(of type: any Model.Type, in catalog: Catalog) throws {
    let model: ModelTable = try catalog.model(type)
    coding = model.coding
    rules = catalog.mergeRules(of: model.name)
    computed = model.table.computed
  }

  /// The properties in which two values of one row differ, by column.
  func edits<M: Model>(from old: M, to new: M) throws -> [Int: Drafts.PropertyEdit] {
    let before: [SQLValue] = try coding.encode(old)
    let after: [SQLValue] = try coding.encode(new)
    let changed: [Int] = before.indices.filter {
      !coding.fields[$0].codec.isSame(before[$0], after[$0])
    }
    return Dictionary(
      uniqueKeysWithValues: withGroups(changed).map {
        ($0, Drafts.PropertyEdit(old: before[$0], new: after[$0]))
      })
  }

  /// Whether any of the edits, in this column or one that is `whole` with it, is a real change.
  func changes(_ column: Int, by edits: [Int: Drafts.PropertyEdit]) -> Bool {
    rules.group(of: column).contains { member in
      edits[member].map { !coding.fields[member].codec.isSame($0.old, $0.new) } ?? false
    }
  }

  func merging<M: Model>(_ edits: [Int: Drafts.PropertyEdit], into stored: M) throws -> M {
    let row: [SQLValue] = try coding.encode(stored)
    var versions: [Int: PropertyVersions] = [:]
    for (column, edit) in edits where !computed.contains(column) {
      versions[column] = PropertyVersions(
        base: .value(edit.old), mine: edit.new, theirs: row[column], times: (1, 0))
    }
    return try coding.decode(RowMerge(versions, over: row, coding: coding, rules: rules).values)
  }

  /// A draft and its base, with the stored values in the properties that the draft has not touched.
  func following<M: Model>(_ stored: M, base: M, draft: M) throws -> (base: M, draft: M) {
    let touched: [Int: Drafts.PropertyEdit] = try edits(from: base, to: draft)
    guard !touched.isEmpty else { return (stored, stored) }
    return (
      try coding.setting(touched.mapValues(\.old), in: stored),
      try coding.setting(touched.mapValues(\.new), in: stored)
    )
  }

  /// Properties that are `whole` are edited together.
  private func withGroups(_ columns: [Int]) -> Set<Int> { Set(columns.flatMap(rules.group)) }
}
