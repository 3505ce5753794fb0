/// What one commit added to one table's log.
struct CommitDigest: Sendable {
  let previousHead: Int64
  let head: Int64
  /// The ids of the written rows, and of the rows that they referred to before or refer to now.
  let mentionedIDs: Set<RowID>
}

/// How far a list has followed the logs. The writer moves it past commits that cannot concern the
/// list, so that a write to one folder does not wake the lists of a thousand others.
final class Bookmark: Sendable {
  private let state: Locked<(cursors: [String: Int64], ownerIDs: [String: RowID])>

  /// A commit to a table in `ownerIDs` concerns the list only if it mentions that id.
  init(_ cursors: [String: Int64], ownerIDs: [String: RowID] = [:]) {
    state = Locked((cursors, ownerIDs))
  }

  /// The last entry seen in each log.
  var cursors: [String: Int64] { state.current.cursors }

  func move(to cursors: [String: Int64], ownerIDs: [String: RowID]) {
    state.exchange((cursors, ownerIDs))
  }

  /// Moves past a commit. False if the list has to read it, or has earlier entries still to read.
  func skip(_ commit: CommitDigest, in table: String) -> Bool {
    state.withLock { state in
      guard let owner = state.ownerIDs[table], state.cursors[table] == commit.previousHead,
        !commit.mentionedIDs.contains(owner)
      else { return false }
      state.cursors[table] = commit.head
      return true
    }
  }
}
