/// The subscribers that follow one table. `Subscriptions` guards it.
///
/// A list of one parent's rows *sleeps* once it has skipped a commit. Its bookmark then reads `head`, so
/// a commit moves all sleepers on at once, and looks only at those whose parent it mentions.
final class Audience {
  private var awake: Set<ObjectIdentifier> = []
  private var asleep: [RowID: [ObjectIdentifier: Bookmark]] = [:]
  /// The id under which each sleeper is in `asleep`.
  private var owners: [ObjectIdentifier: RowID] = [:]
  /// The log's last entry, as of the last commit that the sleepers have skipped.
  private let head: Locked<Int64> = .init(0)
  private let table: String

  init(of table: String) { self.table = table }

  func add(_ subscriber: ObjectIdentifier) { awake.insert(subscriber) }

  func remove(_ subscriber: ObjectIdentifier) {
    rouse(subscriber)
    awake.remove(subscriber)
  }

  /// Moves the bookmarks past a commit, and returns the subscribers that have to read it.
  /// - Complexity: O(k), for k subscribers that are awake or that the commit mentions.
  func pass(_ commit: CommitDigest?, bookmarks: (ObjectIdentifier) -> Bookmark?)
    -> [ObjectIdentifier]
  {
    if let commit, commit.previousHead == head.current {
      commit.mentionedIDs.flatMap { asleep[$0] ?? [:] }.map(\.key).forEach(rouse)
    } else {
      Array(owners.keys).forEach(rouse)
    }
    guard let commit else { return Array(awake) }
    head.exchange(commit.head)
    var concerned: [ObjectIdentifier] = []
    for subscriber in Array(awake) {
      guard let bookmark = bookmarks(subscriber), bookmark.skip(commit, in: table) else {
        concerned.append(subscriber)
        continue
      }
      guard let owner: RowID = bookmark.sleep(in: table, at: head) else { continue }
      awake.remove(subscriber)
      asleep[owner, default: [:]][subscriber] = bookmark
      owners[subscriber] = owner
    }
    // A set keeps its size in memory, and going through it takes that long.
    if awake.capacity > 4 * awake.count + 64 { awake = Set(Array(awake)) }
    return concerned
  }

  private func rouse(_ subscriber: ObjectIdentifier) {
    guard let owner: RowID = owners.removeValue(forKey: subscriber) else { return }
    asleep[owner]?.removeValue(forKey: subscriber)?.wake(in: table)
    if asleep[owner]?.isEmpty == true { asleep[owner] = nil }
    awake.insert(subscriber)
  }
}
