/// A kind of filter that a feature defines, such as a search.
protocol CustomCondition: Sendable {
  /// The same test, in terms of the model's columns.
  func condition(in coding: ModelCoding) throws -> Condition
  /// Whether every row that passes this condition is sure to pass `earlier` too. A list can then
  /// test only the rows that it already shows.
  func narrows(_ earlier: any CustomCondition) -> Bool
}
