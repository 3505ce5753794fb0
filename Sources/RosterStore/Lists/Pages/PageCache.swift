/// All that one snapshot has read of the store.
struct PageCache: Sendable {
  let rows: RowCache
  let parents: ParentCache

  init(
    _ list: any HeldList, cursors: [String: Int64], store: StoreHandle, rowErrors: RowErrors,
    viewReads: ViewReads
  ) {
    let past = PastReader(Bookmark(cursors, ownerIDs: list.plan.ownerIDs), store: store)
    rows = RowCache(list, past: past, rowErrors: rowErrors, viewReads: viewReads)
    parents = ParentCache(of: rows, rowErrors: rowErrors, viewReads: viewReads)
  }

  /// The commit that the rows are read as of.
  var bookmark: Bookmark { rows.past.bookmark }
}
