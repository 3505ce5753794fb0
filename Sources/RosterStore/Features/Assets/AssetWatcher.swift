/// Refuses a row that names an asset which the store does not know, and notes when rows take assets
/// and let go of them.
final class AssetWatcher: RowObserver {
  private struct Note {
    /// The number of the change, so that those which a savepoint rolls back can be dropped.
    let number: Int
    let table: Table
    let column: Int
    let taken: Set<StoredAsset>
    let dropped: Set<StoredAsset>
  }

  private var notes: [Note] = []
  private var changeCount: Int = 0

  var hasPendingWrites: Bool { !notes.isEmpty }

  func didWrite(_ change: RowChange) {
    changeCount += 1
    for column in change.table.nestedColumns where change.touches(column) {
      let before: Set<StoredAsset> = StoredAsset.all(in: change.old?[column])
      let after: Set<StoredAsset> = StoredAsset.all(in: change.new?[column])
      guard before != after else { continue }
      notes.append(
        Note(
          number: changeCount, table: change.table, column: column,
          taken: after.subtracting(before), dropped: before.subtracting(after)))
    }
  }

  func didRollBack(_ count: Int) { notes.removeAll { $0.number > changeCount - count } }

  /// Where it may not refuse, the row is another device's, and the bytes have yet to be fetched.
  func writePending(with writer: WriteContext, mayRefuse: Bool) throws {
    let table = AssetTable(on: writer.connection)
    let now: Int64 = writer.reader.catalog.options.now()
    for note in notes {
      for asset in note.dropped { try table.loosen(asset, at: now) }
    }
    for note in notes {
      for asset in note.taken {
        guard try !mayRefuse || table.storedSize(of: asset) != nil else {
          throw RosterError(
            .missingReference,
            """
            \(note.table.name).\(note.table.columns[note.column].name) names the asset \(asset.id), \
            which this store does not have. It is another store's, or it was removed while no row had \
            it. Add its bytes with addAsset.
            """)
        }
        try table.take(asset)
      }
    }
    notes = []
  }
}
