import Foundation
import RosterStore

/// All that decides what a fetched list shows.
struct ListSettings<M: Model>: Sendable {
  var filter: Filter<M>?
  var related: Filter<M>?
  var sort: [Sort<M>]
  var grouping: Grouping<M>?
  var search: @Sendable () throws -> Filter<M>? = { nil }
  var limit: Int?
  var limitsFromEnd: Bool = false
  var versions: Versions = Versions()
  /// A list whose order disagrees with the store loads again. In Roster's own tests it fails
  /// instead, so that a reload cannot hide a fault.
  var failsWhenOutOfStep: Bool = getenv("ROSTER_CHECK_LISTS") != nil

  /// Filters cannot be compared, so each kind of change is counted.
  struct Versions: Equatable {
    var order: Int = 0
    var filter: Int = 0
    var search: Int = 0
    var limit: Int = 0
  }

  func plan(in session: Session) throws -> ListPlan {
    guard limit ?? 0 >= 0 else {
      throw RosterError(.invalidQuery, "A list's limit cannot be negative.")
    }
    return try ListPlan(
      filter: related.map { related in filter.map { $0 && related } ?? related } ?? filter,
      search: search(), sort: sort, grouping: grouping, in: session)
  }

  func window(on order: Order) -> Window { Window(order, limit: limit, fromEnd: limitsFromEnd) }
}
