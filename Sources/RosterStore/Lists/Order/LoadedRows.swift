/// A list's rows as they were loaded. Later orders share them, until one is flattened.
final class LoadedRows: Sendable {
  private struct Lookup {
    let byNumber: RowFinder
    let byID: PositionTable?
  }

  let rows: RowList
  private let lookup: Locked<Lookup?> = .init(nil)
  /// Held while the tables are built, so that they are built once and `lookup` is never locked for
  /// long.
  private let building: Locked<Void> = .init(())

  init(_ rows: RowList) { self.rows = rows }

  /// Builds the lookup tables. That takes longer than a frame at a million rows, so it is done off
  /// the main actor, once the list is already showing.
  func prepare() { _ = built() }

  func position(ofRow number: Int64) -> Int? { built().byNumber.position(of: number) }

  /// Finds a row by id. It never waits for the tables: until they are there, it scans.
  func position(of id: RowID) -> Int? {
    let lookup: Lookup? = lookup.current
    if let lookup, case .integer(let number) = id { return lookup.byNumber.position(of: number) }
    return rows.position(of: id, using: lookup?.byID)
  }

  private func built() -> Lookup {
    lookup.current
      ?? building.withLock { _ in
        let made: Lookup =
          lookup.current ?? Lookup(byNumber: RowFinder(rows.numbers), byID: rows.makeIDTable())
        lookup.withLock { $0 = made }
        return made
      }
  }
}
