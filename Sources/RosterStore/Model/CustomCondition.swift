/// A kind of filter that a feature defines, such as a search.
protocol CustomCondition: Sendable {
  /// The same test, in terms of the model's columns.
  func condition(in coding: ModelCoding) throws -> Condition
  /// Whether every row that passes this condition is sure to pass `earlier` too. A list can then
  /// test only the rows that it already shows.
  func narrows(_ earlier: any CustomCondition) -> Bool
  /// Whether `other` is sure to pass the same rows. A list then need not load again.
  func isSame(as other: any CustomCondition) -> Bool
}

/// A sort key that says how well a row meets a query's custom conditions. Lower comes first.
protocol RowScore: Sendable {
  /// `typed` is a list's search term. Returns nil if all rows would tie.
  init?(for conditions: [any CustomCondition], typed: String)
  /// A condition that reads the same columns as the score, so that a list knows what to follow.
  var reads: Condition { get }
  /// SQL for the score of a row of the builder's table.
  func sql(in builder: SQLBuilder) throws -> String
}
