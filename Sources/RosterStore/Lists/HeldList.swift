/// The rows that a list keeps in memory as of one commit, and the part of them that it shows.
///
/// A `WholeList` holds every row that the filter takes. A `ListWindow` holds only the rows near
/// those that its limit shows. `ListState` chooses between the two.
protocol HeldList: Sendable {
  /// Settable, because a write to a parent that heads a section gives the plan new sections.
  var plan: ListPlan { get set }
  var focus: ListFocus { get }
  var shown: LimitedOrder { get }
  /// Every row that the filter and the search take, whatever the limit. Nil if it holds only some.
  var allMatches: ListOrder? { get }

  /// Reads the rows afresh.
  mutating func load(in context: ReadContext) throws
  /// Applies the writes, which brings the rows up to the commit that `context` reads.
  mutating func apply(_ writes: ListWrites, in context: ReadContext) throws
  /// Builds the lookup tables of the loaded rows now, so that the first write does not wait for
  /// them.
  func prepare()
}

extension HeldList {
  /// The rows that a longer search term finds, worked out by testing only the current matches.
  ///
  /// Returns nil if the table must be searched instead: the new term may find other rows, only some
  /// of the current matches are held, or they are too many to test one by one.
  func matches(narrowedBy next: ListPlan, in context: ReadContext) throws -> ListOrder? {
    guard next.narrowsSearch(of: plan), let found = allMatches,
      try found.count <= ReadContext.alwaysFew || found.count <= context.fewRows(of: plan.table)
    else { return nil }
    // The keys are sorted because SQLite reads rows fastest in the order of the table.
    let query = TableQuery(plan.table, in: context)
    let search: Condition? = next.search ?? next.filter
    return found.keeping(try query.rows(among: found.rowNumbers.sorted(), where: search))
  }
}
