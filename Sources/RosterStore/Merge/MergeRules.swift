/// A model's `mergeRules`, checked and bound to its columns.
struct MergeRules: Sendable {
  /// The rule of each column that has one.
  private(set) var byColumn: [Int: MergeRuleKind] = [:]
  /// The columns of each `whole` rule.
  private(set) var groups: [[Int]] = []
  private(set) var localColumns: [Int] = []
  private(set) var deleteWins: Bool = false

  /// No rules.
  init() {}

  /// Throws for a rule that makes no sense. `computed` are the columns of the model's summaries.
  init(of coding: ModelCoding, computed: [Int]) throws {
    func declarations<M: Model>(_: M.Type) -> [(kind: MergeRuleKind, properties: [Property])] {
      M.mergeRules.map { ($0.kind, $0.properties) }
    }
    for (kind, properties) in declarations(coding.type) {
      let columns: [Int] = try properties.map {
        try coding.requireColumn(for: $0.keyPath, as: "What a merge rule names")
      }
      for column in columns {
        if let fault = fault(of: kind, for: column, in: coding, computed: computed) {
          let name = "\(coding.name).\(coding.fields[column].name)"
          throw RosterError(.invalidModel, "The merge rule for \(name) makes no sense: \(fault).")
        }
        byColumn[column] = kind
      }
      switch kind {
      case .whole where columns.isEmpty:
        throw RosterError(
          .invalidModel, "A `whole` merge rule of \(coding.name) names no property.")
      case .whole: groups.append(columns)
      case .local: localColumns += columns
      case .deleteWins: deleteWins = true
      case .counter, .custom: break
      }
    }
  }

  /// The columns that are one value with this one, itself included.
  func group(of column: Int) -> [Int] { groups.first { $0.contains(column) } ?? [column] }

  private func fault(
    of kind: MergeRuleKind, for column: Int, in coding: ModelCoding, computed: [Int]
  ) -> String? {
    let field: Field = coding.fields[column]
    if column == coding.id { return "an id never changes" }
    if computed.contains(column) { return "it is a summary, which each device works out itself" }
    if byColumn[column] != nil { return "the property is named twice. Keep one rule" }
    let isRequiredReference: Bool =
      field.codec.target != nil && field.codec.kind != .json && !field.isOptional
    if case .local = kind, isRequiredReference {
      return "on other devices this required reference would lead nowhere. Make it optional"
    }
    return nil
  }
}
