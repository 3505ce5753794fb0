/// One edit to a `FlatList`. Its positions refer to the list as it is after the earlier steps.
public enum ListStep: Equatable, Sendable {
  /// The entries at these positions are removed.
  case remove(Range<Int>)
  /// One entry is taken out, and put back so that it stands at `to`.
  case move(from: Int, to: Int)
  /// Entries are inserted at these positions, which are also their positions in the new list.
  case insert(Range<Int>)
  /// The entry at this position in the new list must be drawn again. It is an updated row, or the
  /// header of a section whose rows or title changed.
  case refresh(Int)
}
