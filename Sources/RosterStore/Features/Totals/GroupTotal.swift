/// The count of some rows, and their sums.
///
/// ```swift
/// for month in try await models.totals(
///   Expense.self, by: [.by(.month, of: \.date)], measuring: [\.amount])
/// {
///   print(month.title, month.count, month.sum(of: \.amount) ?? 0)
/// }
/// ```
public struct GroupTotal<M: Model>: Identifiable, Equatable, Sendable {
  private let group: GroupAmounts
  private let levels: [GroupLevel]
  private let measures: [Measure]
  /// What takes the rows of all groups.
  private let condition: Condition?

  init(
    _ group: GroupAmounts, levels: [GroupLevel], measures: [Measure], where condition: Condition?
  ) {
    self.group = group
    self.levels = levels
    self.measures = measures
    self.condition = condition
  }

  init(_ group: GroupAmounts, of plan: TotalsPlan) {
    self.init(group, levels: plan.levels, measures: plan.measures, where: plan.filter)
  }

  /// The total of no rows, for when none have been counted.
  package static var empty: GroupTotal {
    let group = GroupAmounts(id: "", place: .overall, amounts: Amounts([]), of: [])
    return GroupTotal(group, levels: [], measures: [], where: .constant(false))
  }

  /// Identifies the group among its totals. It stays the same as the group's rows change.
  public var id: String { group.id }

  /// What a section of this group would be titled. With two groupings, that is the second's title.
  public var title: String { levels.last?.grouping.title(of: group.place.row) ?? "" }

  /// The number of rows.
  public var count: Int { group.amounts.count }

  /// Takes just this group's rows, to list them when the user taps it.
  public var filter: Filter<M> {
    let parts: [Condition] = groups.map { $0.level.condition(for: $0.group) }
    return Filter(.all([condition].compactMap { $0 } + parts))
  }

  /// The sum of a property. Nil if it is not measured, or if an error says why it has no sum.
  public func sum<V: AdditiveArithmetic>(of property: KeyPath<M, V>) -> V? {
    sum(at: property) as? V
  }

  /// The sum of a property's values that are not nil.
  public func sum<V: AdditiveArithmetic>(of property: KeyPath<M, V?>) -> V? {
    sum(at: property) as? V
  }

  /// The group's value of a grouped property, or nil for any other property.
  ///
  /// For a period it is the start, and for first letters the letter. For `each` it is an array or a
  /// set of the group's one element.
  public func value<V>(_ property: KeyPath<M, V>) -> V? {
    // If both groupings are over one property, such as years and months, the second is the finer.
    groups.last { $0.level.grouping.isOver(property) }
      .flatMap { $0.level.value(of: $0.group, as: V.self) }
  }

  /// Whether two totals have the same id, title, count and sums.
  public static func == (left: GroupTotal, right: GroupTotal) -> Bool {
    left.id == right.id && left.group.amounts == right.group.amounts && left.title == right.title
  }

  private var groups: [(level: GroupLevel, group: Group)] {
    Array(zip(levels, [group.place.section, group.place.row].suffix(levels.count)))
  }

  private func sum(at keyPath: AnyKeyPath) -> Any? {
    measures.firstIndex { $0.property.keyPath == keyPath }.flatMap { group.values.value[$0] }
  }
}
