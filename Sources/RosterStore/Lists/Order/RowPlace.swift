/// Where a row stands in a list's order: its section, and its key within that.
struct RowPlace: Comparable, Sendable {
  let group: Group
  let key: SortKey

  static func == (left: RowPlace, right: RowPlace) -> Bool { left.order(right) == 0 }
  static func < (left: RowPlace, right: RowPlace) -> Bool { left.order(right) < 0 }

  private func order(_ other: RowPlace) -> Int {
    let sections: Int = group === other.group ? 0 : group.key.order(other.group.key)
    return sections == 0 ? key.order(other.key) : sections
  }
}

/// A row, and where it belongs now.
struct PlacedRow: Sendable {
  let row: Int64
  let id: RowID
  let place: RowPlace
}
