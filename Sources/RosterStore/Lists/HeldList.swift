/// A list's rows as of one commit: those that it holds in memory, and those of them that it shows.
///
/// A `WholeList` holds every row that the filter takes. A `ListWindow` holds only those near the ones
/// that its limit shows. `ListState` chooses between them.
protocol HeldList: Sendable {
  /// Its sections are set anew when a parent that heads one has been written.
  var plan: ListPlan { get set }
  var focus: ListFocus { get }
  var shown: LimitedOrder { get }
  /// Every row that the filter and the search take, whatever the limit. Nil if it holds only some.
  var allMatches: ListOrder? { get }

  /// Reads the rows afresh.
  mutating func load(in context: ReadContext) throws
  /// Moves on to this transaction's commit.
  mutating func apply(_ writes: ListWrites, in context: ReadContext) throws
  /// Builds the tables that find a row, which the first write would otherwise wait for.
  func prepare()
}

extension HeldList {
  /// What a longer search term finds, from these rows alone. Nil where it takes a query of the table.
  func matches(narrowedBy next: ListPlan, in context: ReadContext) throws -> ListOrder? {
    guard next.narrowsSearch(of: plan), let found = allMatches,
      try found.count <= ReadContext.alwaysFew || found.count <= context.fewRows(of: plan.table)
    else { return nil }
    // In the table's order, in which its pages are quickest to read.
    let query = TableQuery(plan.table, in: context)
    return found.keeping(try query.rows(among: found.rowNumbers.sorted(), where: next.search))
  }
}
