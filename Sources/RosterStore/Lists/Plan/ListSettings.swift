import Foundation

/// How much of a list's settings is unchanged, which decides how much of its rows can be reused.
/// Each case includes the earlier ones.
enum SettingsLikeness: Comparable {
  case nothing
  /// The sort, the grouping and the filter are the same.
  case filter
  /// The search is the same too.
  case search
  /// The focus is the same too. Only the limit may differ.
  case focus
}

/// Everything that decides what a live list shows.
///
/// Filters cannot be compared for equality. So each setter adds one to a counter in `versions`, and
/// two copies of the settings are compared by those counters.
package struct ListSettings<M: Model>: Sendable {
  struct Versions: Equatable {
    var order: Int = 0
    var filter: Int = 0
    var search: Int = 0
    var limit: Int = 0
    /// Which rows the limit keeps.
    var focus: Int = 0
    var summary: Int = 0

    func likeness(to other: Versions) -> SettingsLikeness {
      guard order == other.order, filter == other.filter else { return .nothing }
      guard search == other.search else { return .filter }
      return focus == other.focus ? .focus : .search
    }
  }

  /// The locales and the calendar that the order depends on. They can change without any setter
  /// being called, when the user changes the system's settings.
  struct Region: Equatable {
    let locales: [Locale?]
    let rule: GroupRule?
  }

  package var filter: Filter<M>? { didSet { versions.filter += 1 } }
  package var related: Filter<M>? { didSet { versions.filter += 1 } }
  package var sort: [Sort<M>] { didSet { versions.order += 1 } }
  package var grouping: Grouping<M>? { didSet { versions.order += 1 } }
  /// What was typed, and what makes a filter of it.
  package var search: (term: String, filter: @Sendable (String) throws -> Filter<M>?)? {
    didSet { versions.search += 1 }
  }
  package var limit: Int? {
    didSet {
      versions.limit += 1
      keptAboveFocus = nil
    }
  }
  package var limitsFromEnd: Bool = false { didSet { moveFocus() } }
  package var limitsAround: M.ID? { didSet { moveFocus() } }
  /// Set once the user has paged. See `ListFocus.keptAbove`.
  package private(set) var keptAboveFocus: Int?
  var summarizer: SectionSummarizer? { didSet { versions.summary += 1 } }
  private(set) var versions: Versions = .init()

  /// A nil sort or grouping is the model's own.
  package init(filter: Filter<M>?, sort: [Sort<M>]?, grouping: Grouping<M>?) {
    self.filter = filter
    self.sort = sort ?? M.ownSort
    self.grouping = grouping ?? M.ownGrouping
  }

  /// Sets a higher limit, with so many of its rows above the focus, and has the shown rows stay.
  package mutating func raiseLimit(to newLimit: Int, aboveFocus: Int) {
    limit = newLimit
    keptAboveFocus = aboveFocus
  }

  private mutating func moveFocus() {
    versions.focus += 1
    keptAboveFocus = nil
  }

  /// Whether nothing has been set since this was copied from `earlier`.
  package func isUnchanged(since earlier: ListSettings) -> Bool { versions == earlier.versions }

  /// Whether `other` is known to give the same sections.
  package func isGrouped(by other: Grouping<M>?) -> Bool {
    guard let grouping, let other else { return grouping == nil && other == nil }
    return grouping.isSame(as: other)
  }

  var region: Region { Region(locales: sort.map { $0.locale?.fixed }, rule: grouping?.rule.fixed) }

  /// The focus for these settings. Throws `invalidQuery` if the limit is negative.
  func focus() throws -> ListFocus {
    guard limit ?? 0 >= 0 else {
      throw RosterError(.invalidQuery, "A list's limit cannot be negative.")
    }
    return ListFocus(
      isFromEnd: limitsFromEnd, rowID: try limitsAround.map { try RowID($0, of: M.self) },
      keptAbove: keptAboveFocus)
  }

  func plan(in context: ReadContext) throws -> ListPlan {
    if let grouping, grouping.rule == .each {
      throw RosterError(
        .invalidQuery,
        """
        A list shows each row once, so it cannot be grouped by each of \(grouping.property.keyPath). \
        Use that grouping for `FetchedTotals`, and list one group's rows with its `filter`.
        """)
    }
    var both: Filter<M>? = filter ?? related
    if let filter, let related { both = filter && related }
    let plan = try ListPlan(
      filter: both, search: search.flatMap { try $0.filter($0.term) }, typed: search?.term ?? "",
      sort: sort, grouping: grouping, in: context)
    // A ranked list has another order for each term, so it holds only the rows that are found.
    return plan.sort.score == nil ? plan : plan.withSearchInFilter()
  }
}
