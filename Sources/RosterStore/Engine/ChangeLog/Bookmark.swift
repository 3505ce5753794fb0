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
  private let state: Locked<(cursors: [String: Int64], ownerIDs: [String: RowID])>
  private let columnsRead: [String: Set<Int>]

  /// A commit to a table in `ownerIDs` concerns the list only if it mentions that id. One to a table
  /// in `columnsRead` does only if it writes one of those columns.
  init(
    _ cursors: [String: Int64], ownerIDs: [String: RowID] = [:],
    columnsRead: [String: Set<Int>] = [:]
  ) {
    state = Locked((cursors, ownerIDs))
    self.columnsRead = columnsRead
  }

  /// The last entry seen in each log.
  var cursors: [String: Int64] { state.current.cursors }

  func move(to cursors: [String: Int64], ownerIDs: [String: RowID]) {
    state.exchange((cursors, ownerIDs))
  }

  /// Moves past a commit. False if the list has to read it, or has earlier entries still to read.
  func skip(_ commit: CommitDigest, in table: String) -> Bool {
    state.withLock { state in
      let isOfOtherOwner: Bool = state.ownerIDs[table].map(commit.mentionedIDs.contains) == false
      let isUnread: Bool = columnsRead[table]?.isDisjoint(with: commit.columns) == true
      guard isOfOtherOwner || isUnread, state.cursors[table] == commit.previousHead else {
        return false
      }
      state.cursors[table] = commit.head
      return true
    }
  }
}
