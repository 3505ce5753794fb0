/// The `SortRank` among the keys of an order.
struct RankKey: Sendable {
  let column: Int
  let isDescending: Bool
  /// How many keys come before it. A row can be moved only among those that tie with it on these.
  let place: Int
}

extension TableSort {
  /// Nil if no key is a rank that the sorted rows store.
  var rankKey: RankKey? {
    for (index, term) in terms.enumerated() {
      guard let column = term.property.ownColumn, table.columns[column].kind == .rank else {
        continue
      }
      let isAfterScore: Bool = score.map { $0.place <= index } ?? false
      return RankKey(
        column: column, isDescending: term.isDescending, place: index + (isAfterScore ? 1 : 0))
    }
    return nil
  }
}
