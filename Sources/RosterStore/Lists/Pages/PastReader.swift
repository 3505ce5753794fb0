/// Reads rows as they were at a list's bookmark, by undoing later writes from the log.
///
/// It is called on the main actor, so each read must be short. It therefore keeps the log entries
/// that it has read, and stops after a few large rows.
final class PastReader: Sendable {
  /// A read takes no further row once it has this many bytes.
  private static let bytesAtOnce: Int = 256 << 10

  let bookmark: Bookmark
  private let store: StoreHandle
  /// The log entries after the bookmark that have been read so far, by table name.
  private let changes: Locked<[String: LogTail]> = .init([:])

  init(_ bookmark: Bookmark, store: StoreHandle) {
    self.bookmark = bookmark
    self.store = store
  }

  var catalog: Catalog { store.database.catalog }

  /// The values of the leading rows of `rows`: always the first, and more until `bytesAtOnce` is
  /// reached. An element is nil if the row did not exist.
  func values(ofRows rows: [Int64], in table: Table) throws -> [[SQLValue]?] {
    try read(table) { log, changes in
      var found: [[SQLValue]?] = []
      var bytes = 0
      for row in rows where bytes < PastReader.bytesAtOnce {
        let values: [SQLValue]? = try log.values(ofRow: row, before: changes)
        found.append(values)
        bytes += values?.size ?? 0
      }
      return found
    }
  }

  /// The values of all the `needed` rows, and of `nearby` rows until `bytesAtOnce` is reached. The
  /// value for an id is nil if the row did not exist.
  func values(withIDs needed: [RowID], nearby: [RowID], in table: Table) throws -> [RowID:
    [SQLValue]?]
  {
    try read(table) { log, changes in
      var found: [RowID: [SQLValue]?] = [:]
      var bytes = 0
      for (index, id) in (needed + nearby).enumerated()
      where found[id] == nil && (index < needed.count || bytes < PastReader.bytesAtOnce) {
        let values: [SQLValue]? = try log.unwrittenValues(withID: id, since: changes)
        found.updateValue(values, forKey: id)
        bytes += values?.size ?? 0
      }
      let missing = Set<RowID>(found.filter { $0.value == nil }.keys)
      guard !missing.isEmpty else { return found }
      for (id, values) in try log.writtenValues(withIDs: missing, before: changes) {
        found[id] = values
      }
      return found
    }
  }

  /// Calls `body` with a table's log and its entries after the bookmark. A table that the list does
  /// not follow gets no entries, and so is read as it is now.
  private func read<T>(_ table: Table, _ body: (ChangeLog, LogTail) throws -> T) throws
    -> T
  {
    try changes.withLock { known in
      let cursor: Int64? = bookmark.cursors[table.name]
      return try store.database.readers.peek { context in
        let log: ChangeLog = context.log(of: table)
        guard let cursor else { return try body(log, LogTail(after: 0)) }
        // Taken out of the dictionary, so that adding to it does not copy it.
        var changes: LogTail =
          known.removeValue(forKey: table.name) ?? .init(after: cursor)
        if changes.cursor != cursor { changes = LogTail(after: cursor) }
        try log.read(into: &changes)
        known[table.name] = changes
        return try body(log, changes)
      }
    }
  }
}

extension [SQLValue] {
  /// The bytes of a row's texts and blobs.
  var size: Int { reduce(0) { $0 + $1.size } }
}
