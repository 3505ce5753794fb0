/// One of the two writers whose changes are merged.
package enum MergeSide: Sendable {
  case mine, theirs

  var other: MergeSide { self == .mine ? .theirs : .mine }
}

/// One property as two writers have it, and what they started from.
package struct PropertyVersions {
  package enum Ancestor {
    case value(SQLValue)
    /// Their histories have forked, and have no state in common. All that can be kept is kept.
    case forked
    /// Both may have changed it, and nothing says how. The later stands whole.
    case unknown
  }

  package var base: Ancestor
  package var mine: SQLValue
  package var theirs: SQLValue
  /// When each side wrote it. Only the order counts.
  package var times: (mine: Int64, theirs: Int64)

  package init(base: Ancestor, mine: SQLValue, theirs: SQLValue, times: (Int64, Int64)) {
    self.base = base
    self.mine = mine
    self.theirs = theirs
    self.times = times
  }

  /// A tie goes to the greater value, so that it does not matter which side merges.
  package var later: MergeSide { (times.mine, mine) > (times.theirs, theirs) ? .mine : .theirs }

  var baseValue: SQLValue? { if case .value(let value) = base { value } else { nil } }

  subscript(side: MergeSide) -> SQLValue { side == .mine ? mine : theirs }
}

/// The three-way merge of a row, which sync, drafts and editing contexts share. It is a pure
/// function of the values and the model's declarations, and knows of no store or server.
///
/// 1. A property that only one side has changed takes that side's value.
/// 2. One that both have changed goes by its rule, or else by its kind: see `ValueMerge`.
/// 3. If the model then refuses the row, those properties all come from the later side.
struct RowMerge {
  /// The merged row.
  private(set) var values: [SQLValue]
  /// For each side, the columns in which its value did not stand whole.
  private(set) var overruled: [MergeSide: Set<Int>] = [:]

  private let coding: ModelCoding
  private let rules: MergeRules
  private let versions: [Int: PropertyVersions]
  private let differ: Differ = .init()
  /// The columns that both sides have changed.
  private var contested: [Int] = []

  /// Merges the columns that have `versions`. The others keep the values of `row`.
  init(
    _ versions: [Int: PropertyVersions], over row: [SQLValue], coding: ModelCoding,
    rules: MergeRules
  ) {
    values = row
    self.versions = versions
    self.coding = coding
    self.rules = rules
    for (column, property) in versions where rules.group(of: column).count == 1 {
      merge(property, in: column)
    }
    for group in rules.groups where group.count > 1 { merge(group.filter { versions[$0] != nil }) }
    if !contested.isEmpty, isRefused { takeLaterSide(in: contested) }
  }

  /// If the model still refuses the row, takes the later side's row whole. That is for changes of
  /// different properties which do not go together, such as a start that is now after the end.
  mutating func giveWayIfRefused() {
    if isRefused { takeLaterSide(in: Array(versions.keys)) }
  }

  private mutating func merge(_ property: PropertyVersions, in column: Int) {
    guard hasChanged(column, on: .mine) else {
      values[column] = property.theirs
      return
    }
    guard hasChanged(column, on: .theirs) else {
      values[column] = property.mine
      return
    }
    let merge = PropertyMerge(field: coding.fields[column], rule: rules.byColumn[column])
    let outcome: PropertyMerge.MergedProperty = merge.merge(property, with: differ)
    values[column] = outcome.value
    contested.append(column)
    if outcome.hasConflict { overruled[property.later.other, default: []].insert(column) }
  }

  private mutating func merge(_ group: [Int]) {
    let changers: [MergeSide] = [.mine, .theirs].filter { side in
      group.contains { hasChanged($0, on: side) }
    }
    guard changers.count < 2 else {
      contested += group
      return takeLaterSide(in: group)
    }
    for column in group { values[column] = versions[column]?[changers.first ?? .theirs] ?? .null }
  }

  /// Takes all of these columns from the side that changed any of them last.
  private mutating func takeLaterSide(in columns: [Int]) {
    let myTime: Int64? = columns.filter { hasChanged($0, on: .mine) }
      .compactMap { versions[$0]?.times.mine }.max()
    let theirTime: Int64? = columns.filter { hasChanged($0, on: .theirs) }
      .compactMap { versions[$0]?.times.theirs }.max()
    let later: MergeSide = myTime ?? .min > theirTime ?? .min ? .mine : .theirs
    overruled[later]?.subtract(columns)
    for column in columns {
      guard let property = versions[column] else { continue }
      values[column] = property[later]
      if !coding.fields[column].codec.isSame(property.mine, property.theirs) {
        overruled[later.other, default: []].insert(column)
      }
    }
  }

  private func hasChanged(_ column: Int, on side: MergeSide) -> Bool {
    guard let property = versions[column], let base = property.baseValue else { return true }
    return !coding.fields[column].codec.isSame(base, property[side])
  }

  /// Whether the merged row fails a check that both sides' rows pass.
  private var isRefused: Bool {
    let sides: [[SQLValue]] = [MergeSide.mine, .theirs].map { side in
      values.indices.map { versions[$0]?[side] ?? values[$0] }
    }
    guard !sides.contains(values) else { return false }
    func passes<M: Model>(_: M.Type, _ row: [SQLValue], validating: Bool) -> Bool {
      guard let model = try? coding.decode(row, as: M.self) else { return false }
      return !validating || (try? coding.validate(model)) != nil
    }
    guard !passes(coding.type, values, validating: true) else { return false }
    // If the merged row decodes, it is `validate()` that refuses it.
    let decodes: Bool = passes(coding.type, values, validating: false)
    return sides.allSatisfy { passes(coding.type, $0, validating: decodes) }
  }
}
