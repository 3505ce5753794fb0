/// Follows the changes of one write transaction, from inside it.
protocol RowObserver {
  /// Called before a replace or a removal, which may still fail. An insert has no key until after.
  func willWrite(_ change: RowChange) throws
  func didWrite(_ change: RowChange) throws
  /// Called before an edit replaces a nested value that has a property which the program's type does
  /// not read. `trace` shows which. Return true to have the edit keep it, or throw to refuse the edit.
  func keepsUnreadProperty(in trace: Trace, column: Int, of table: Table) throws -> Bool
  /// Called for a row that an outside writer has written, once it is repaired.
  func didRepair(_ row: Row, in table: Table) throws
  /// Called when a savepoint has undone the last `count` changes, and what was written for them.
  func didRollBack(_ count: Int)

  /// Whether it has rows of its own to write, because of the changes so far.
  var hasPendingWrites: Bool { get }
  /// Writes them. It is called before the transaction's next read, and before its commit.
  /// `mayRefuse` is false where the changes were another writer's, and cannot be taken back.
  func writePending(with writer: WriteContext, mayRefuse: Bool) throws

  /// Called once, after the transaction's last change.
  func willCommit() throws
  func didCommit()
}

extension RowObserver {
  func willWrite(_ change: RowChange) {}
  func keepsUnreadProperty(in trace: Trace, column: Int, of table: Table) -> Bool { false }
  func didRepair(_ row: Row, in table: Table) {}
  var hasPendingWrites: Bool { false }
  func writePending(with writer: WriteContext, mayRefuse: Bool) {}
  func willCommit() {}
  func didCommit() {}
}
