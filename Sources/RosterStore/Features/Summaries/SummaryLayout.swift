/// What the file records of a model's summaries. Its JSON is part of the file format.
struct SummaryLayout: LayoutPart {
  /// One summary, by the names of its columns.
  struct RecordedSummary: Codable, Equatable, Sendable {
    let kind: SummaryKind
    let property: String
    /// The referring model, to which the other names belong.
    let model: String
    let reference: String
    /// The property that a sum adds up, or that `last` orders by. Nil for a count.
    let value: String?
    let filter: RecordedFilter?

    /// The referring row's columns that it depends on.
    var sources: [String] { [reference] + [value].compactMap { $0 } + (filter?.columns ?? []) }
  }

  /// Nil, and not empty, if there are none, which leaves the key out of the JSON.
  private var summaries: [RecordedSummary]?

  var all: [RecordedSummary] { summaries ?? [] }
  var isEmpty: Bool { all.isEmpty }
  var computedColumns: [String] { all.map(\.property) }

  func isCovered(by stored: SummaryLayout) -> Bool { all.allSatisfy(stored.all.contains) }
}

extension SummaryLayout {
  /// Reads and checks a model's declarations.
  init(of parent: ModelTable, among models: [ModelTable]) throws {
    func declarations<M: Model>(_: M.Type) -> [SummaryDeclaration] {
      M.summaries.map(\.declaration)
    }
    for summary in declarations(parent.coding.type) {
      guard let child = models.first(where: { $0.coding.type == summary.child }) else {
        throw RosterError(unregistered: summary.child.modelName)
      }
      summaries = all + [try record(summary, of: parent, over: child)]
    }
  }

  /// Throws if a summary depends on itself, directly or through others. It would have no value
  /// where rows refer to each other in a ring.
  static func refuseRings(in layouts: [String: SummaryLayout]) throws {
    func visit(_ property: String, of model: String, after path: [String]) throws {
      guard let summary = layouts[model]?.all.first(where: { $0.property == property }) else {
        return
      }
      let name = "\(model).\(property)"
      guard !path.contains(name) else {
        throw RosterError(.invalidModel, "The summary \(name) depends on itself.")
      }
      for source in summary.sources { try visit(source, of: summary.model, after: path + [name]) }
    }
    for (model, layout) in layouts.sorted(by: { $0.key < $1.key }) {
      for summary in layout.all { try visit(summary.property, of: model, after: []) }
    }
  }

  private func record(_ summary: SummaryDeclaration, of parent: ModelTable, over child: ModelTable)
    throws -> RecordedSummary
  {
    func column(_ property: Property, of model: ModelTable, as subject: String) throws
      -> TableLayout.Column
    {
      model.layout.columns[try model.coding.requireColumn(for: property.keyPath, as: subject)]
    }
    func source(_ property: Property) throws -> TableLayout.Column {
      try column(property, of: child, as: "What a summary reads")
    }
    let own: TableLayout.Column = try column(summary.property, of: parent, as: "A summary")
    func refuse(unless isMet: Bool, _ requirement: String) throws {
      guard !isMet else { return }
      throw RosterError(.invalidModel, "The summary \(parent.name).\(own.name) \(requirement).")
    }
    let taken: [String] = [parent.layout.id] + parent.layout.uniqueKeys.joined() + computedColumns
    try refuse(unless: !taken.contains(own.name), "cannot also be the id, unique, or another")
    try refuse(unless: [nil, .nullify].contains(own.onDelete), "cannot have a delete rule")
    try refuse(
      unless: summary.kind != .sum || [.integer, .decimal].contains(own.kind),
      "must add integers or Decimals, since other sums drift")
    let value: TableLayout.Column? = try summary.value.map(source)
    try refuse(unless: value?.kind != .json, "must go by a number, a date, a text or a rank")
    let filter: RecordedFilter? = try summary.filter.flatMap { try RecordedFilter($0, on: child) }
    try refuse(
      unless: summary.filter == nil || filter != nil,
      "needs a filter that only compares stored properties of \(child.name) itself")
    return RecordedSummary(
      kind: summary.kind, property: own.name, model: child.name,
      reference: try source(summary.reference).name, value: value?.name, filter: filter)
  }
}
