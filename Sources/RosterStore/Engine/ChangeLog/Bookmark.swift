/// What one commit added to one table's log.
struct CommitDigest: Sendable {
  let previousHead: Int64
  let head: Int64
  /// The ids of the written rows, and of the rows that they referred to before or refer to now.
  let mentionedIDs: Set<RowID>
  /// The columns that were written. The id stands for all those of an added or a removed row.
  let columns: Set<Int>
}

/// How far a list has followed the logs. The writer moves it past commits that cannot concern the
/// list, so that a write to one folder does not wake the lists of a thousand others.
final class Bookmark: Sendable {
  /// Its place in one table's log.
  private struct Mark {
    let table: String
    var ownCursor: Int64
    let ownerID: RowID?
    let columnsRead: Set<Int>?
    /// Set while it sleeps: see `Audience`.
    var sharedCursor: Locked<Int64>?

    var cursor: Int64 { sharedCursor?.current ?? ownCursor }
  }

  private let marks: Locked<[Mark]> = .init([])
  private let columnsRead: [String: Set<Int>]

  /// A commit to a table in `ownerIDs` concerns the list only if it mentions that id. One to a table
  /// in `columnsRead` does only if it writes one of those columns.
  init(
    _ cursors: [String: Int64], ownerIDs: [String: RowID] = [:],
    columnsRead: [String: Set<Int>] = [:]
  ) {
    self.columnsRead = columnsRead
    move(to: cursors, ownerIDs: ownerIDs)
  }

  /// The last entry seen in each log.
  var cursors: [String: Int64] {
    Dictionary(uniqueKeysWithValues: marks.current.map { ($0.table, $0.cursor) })
  }

  func move(to cursors: [String: Int64], ownerIDs: [String: RowID]) {
    marks.exchange(
      cursors.map {
        Mark(table: $0, ownCursor: $1, ownerID: ownerIDs[$0], columnsRead: columnsRead[$0])
      })
  }

  /// Moves past a commit. False if the list has to read it, or has earlier entries still to read.
  func skip(_ commit: CommitDigest, in table: String) -> Bool {
    marks.withLock { marks in
      guard let index = marks.firstIndex(where: { $0.table == table }),
        marks[index].cursor == commit.previousHead
      else { return false }
      let isOfOtherOwner: Bool = marks[index].ownerID.map(commit.mentionedIDs.contains) == false
      guard isOfOtherOwner || marks[index].columnsRead?.isDisjoint(with: commit.columns) == true
      else { return false }
      marks[index].ownCursor = commit.head
      return true
    }
  }

  /// Takes its cursor in a table from `head`, until it is woken or moved. Returns the owner's id, or nil
  /// if it has none there, or stands elsewhere.
  func sleep(in table: String, at head: Locked<Int64>) -> RowID? {
    marks.withLock { marks in
      guard let index = marks.firstIndex(where: { $0.table == table }),
        let ownerID: RowID = marks[index].ownerID, marks[index].cursor == head.current
      else { return nil }
      marks[index].sharedCursor = head
      return ownerID
    }
  }

  /// Keeps the cursor that it has reached in its sleep.
  func wake(in table: String) {
    marks.withLock { marks in
      guard let index = marks.firstIndex(where: { $0.table == table }) else { return }
      marks[index].ownCursor = marks[index].cursor
      marks[index].sharedCursor = nil
    }
  }
}
