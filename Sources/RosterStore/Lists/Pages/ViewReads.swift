/// What a list's views have read, which decides the rows to refresh when a parent is written.
final class ViewReads: Sendable {
  /// The references of the rows that were read lately, by integer key.
  let lateRows: Locked<RecentValues<Int64, [SQLValue]>> = .init(RecentValues(count: 1024))
  /// The names of the models whose rows were read through a reference.
  let resolvedModels: Locked<Set<String>> = .init([])
}
