import Foundation

extension ModelController {
  /// Counts the rows of each group, and adds up some of their properties. These are the rows that a
  /// `FetchedTotals` would have, once.
  ///
  /// ```swift
  /// let months = try await models.totals(
  ///   Expense.self, by: [.by(.month, of: \.date)], measuring: [\.amount])
  /// ```
  ///
  /// - Throws: `invalidQuery` for more than two groupings, or a property that cannot be added up.
  ///   `invalidValue` if a sum is too large for its type. `undecodable` if a value that is needed
  ///   does not fit the model.
  public func totals<M: Model>(
    _ type: M.Type, where filter: Filter<M>? = nil, by groupings: [Grouping<M>],
    measuring properties: [PartialKeyPath<M>] = []
  ) async throws -> [GroupTotal<M>] {
    let settings = TotalsSettings(filter: filter, groupings: groupings, measured: properties)
    return try await readAbandonably { try $0.totals(settings) }
  }

  /// The totals of the rows that meet a predicate.
  public func totals<M: Model>(
    _ type: M.Type, where predicate: Predicate<M>, by groupings: [Grouping<M>],
    measuring properties: [PartialKeyPath<M>] = []
  ) async throws -> [GroupTotal<M>] {
    try await totals(type, where: Filter(predicate), by: groupings, measuring: properties)
  }
}

extension StoreTransaction {
  /// Counts the rows of each group, and adds up some of their properties.
  public func totals<M: Model>(
    _ type: M.Type, where filter: Filter<M>? = nil, by groupings: [Grouping<M>],
    measuring properties: [PartialKeyPath<M>] = []
  ) throws -> [GroupTotal<M>] {
    try totals(TotalsSettings(filter: filter, groupings: groupings, measured: properties))
  }

  /// The totals of the rows that meet a predicate.
  public func totals<M: Model>(
    _ type: M.Type, where predicate: Predicate<M>, by groupings: [Grouping<M>],
    measuring properties: [PartialKeyPath<M>] = []
  ) throws -> [GroupTotal<M>] {
    try totals(type, where: Filter(predicate), by: groupings, measuring: properties)
  }

  fileprivate func totals<M>(_ settings: TotalsSettings<M>) throws -> [GroupTotal<M>] {
    try reading(M.self) { query in
      let plan = try TotalsPlan(settings, in: query.context)
      let tally = try Tally(
        counting: plan, where: query.keys.spedUp(plan.filter), noting: nil, in: query.context)
      if let error = tally.error { throw error }
      return tally.all.map { GroupTotal($0, of: plan) }
    }
  }
}
