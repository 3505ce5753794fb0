/// Something that reads again after commits: a live list or a live value. It runs one pass at a
/// time, on a reading thread. However often it is woken during a pass, one more pass follows.
protocol CommitFollower: AnyObject, Sendable {
  var database: Database { get }
  var passes: Coalescer { get }
  /// Where its next pass is to run. Asked only between passes.
  var nextQueue: ReaderQueue { get }
  /// Does one pass. It must call `finishPass`, at once or later.
  func runPass()
}

extension CommitFollower {
  /// Has this follower woken after commits, and when the store closes or resumes. The database
  /// retains it until `stopFollowing`.
  func startFollowing() {
    database.subscriptions.add(self) { self.wake() }
    if !database.writer.isPolling { database.updatePolling() }
  }

  /// If it was the last follower, the writer stops polling at its next look.
  func stopFollowing() { database.subscriptions.remove(self) }

  func wake() { if passes.request() { nextQueue.run { self.runPass() } } }
  func finishPass() { if passes.finish() { nextQueue.run { self.runPass() } } }
}
