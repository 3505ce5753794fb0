/// Something that a list works out about each of its sections, such as a total. It is always as of
/// the same commit as the list's rows, so both reach a view in one batch.
protocol SectionSummary: Sendable {
  /// Why some section has no summary. The list goes on all the same.
  var error: RosterError? { get }
  /// Whether it runs code of the app's, which may give another result on another day.
  var mayReadClock: Bool { get }

  /// Follows the writes that have led to `rows`. Returns the sections that may have changed, or nil
  /// if any may.
  mutating func follow(_ writes: ListWrites, to rows: any HeldList, in context: ReadContext) throws
    -> [Group]?
  func isSame(as other: any SectionSummary, in section: Group) -> Bool
}

/// Works a summary out afresh, for a list's rows.
typealias SectionSummarizer = @Sendable (any HeldList, ReadContext) throws -> any SectionSummary
