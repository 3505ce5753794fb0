/// Properties that Roster keeps current from the rows that refer to theirs: see `ModelSummary`.
///
/// A `Summarizer` notes how each write changes them, and a `SummaryWriter` stores the new values.
/// When an outside writer changes a child, a trigger marks the parent for repair instead.
struct Summaries: Feature {
  static var layoutPartType: (any LayoutPart.Type)? { SummaryLayout.self }

  static func layoutParts(for models: [ModelTable]) throws -> [String: any LayoutPart] {
    var layouts: [String: SummaryLayout] = [:]
    for model in models { layouts[model.name] = try SummaryLayout(of: model, among: models) }
    try SummaryLayout.refuseRings(in: layouts)
    return layouts
  }

  private let summaries: [Summary]

  init(tables: [String: Table], on connection: Connection) {
    summaries = Summary.all(among: tables)
  }

  func observer(of reader: ReadContext) -> (any RowObserver)? {
    summaries.isEmpty ? nil : Summarizer(summaries)
  }

  var schemaObjects: [SchemaObject] { summaries.flatMap(\.schemaObjects) }

  /// A migration may have written anything, so every parent is marked for repair, which works its
  /// summaries out again.
  func didRecreateObjects(on connection: Connection) throws {
    for summary in summaries { try summary.parent.markForRepair(on: connection) }
  }
}
