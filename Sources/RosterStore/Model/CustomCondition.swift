/// A kind of filter that a feature defines, such as a search.
protocol CustomCondition: Sendable {
  /// The same test, in terms of the model's columns.
  func condition(in coding: ModelCoding) throws -> Condition
  /// Whether it is sure to take only rows that an earlier condition took. A list can then test just
  /// the rows that it already shows.
  func narrows(_ earlier: any CustomCondition) -> Bool
}
