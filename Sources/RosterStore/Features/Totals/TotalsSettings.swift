/// Everything that decides what some totals count.
package struct TotalsSettings<M: Model>: Sendable {
  package var filter: Filter<M>? { didSet { version += 1 } }
  private(set) var groupings: [Grouping<M>]
  private(set) var measured: [Property]
  /// Goes up with each change, since filters cannot be compared.
  package private(set) var version: Int = 0

  package init(filter: Filter<M>?, groupings: [Grouping<M>], measured: [PartialKeyPath<M>]) {
    self.filter = filter
    self.groupings = groupings
    self.measured = measured.map { Property($0) }
  }

  package mutating func regroup(
    by groupings: [Grouping<M>], measuring measured: [PartialKeyPath<M>]
  ) {
    self.groupings = groupings
    self.measured = measured.map { Property($0) }
    version += 1
  }

  /// Whether these are known to be its groupings and its measured properties.
  package func counts(by groupings: [Grouping<M>], measuring measured: [PartialKeyPath<M>]) -> Bool
  {
    self.groupings.elementsEqual(groupings) { $0.isSame(as: $1) }
      && self.measured == measured.map { Property($0) }
  }

  /// Whether a group's id means the same under both settings.
  func hasSameGroups(as other: TotalsSettings) -> Bool {
    groupings.elementsEqual(other.groupings) { $0.hasSameGroups(as: $1) }
  }
}
