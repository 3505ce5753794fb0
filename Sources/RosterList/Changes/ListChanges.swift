import Foundation

/// The changes from one snapshot to the next, as a batch that a table view can apply directly.
///
/// The rows of a deleted or inserted section are not listed, and sections never move.
public struct ListChanges: Equatable, Sendable {
  /// A row that changes place.
  public struct Move: Equatable, Sendable {
    /// Its place in the old snapshot.
    public let from: IndexPath
    /// Its place in the new snapshot.
    public let to: IndexPath

    package init(from: IndexPath, to: IndexPath) {
      self.from = from
      self.to = to
    }
  }

  /// Whether too much changed to be worth animating. The other properties are then empty.
  public private(set) var isReload: Bool = false
  /// The sections that leave, counted in the old snapshot.
  public package(set) var deletedSections: IndexSet
  /// The sections that arrive, counted in the new snapshot.
  public package(set) var insertedSections: IndexSet
  /// The sections that stay and have another title or total, counted in the new snapshot.
  public package(set) var updatedSections: IndexSet = []
  /// The rows that leave, counted in the old snapshot.
  public package(set) var deletedRows: [IndexPath]
  /// The rows that arrive, counted in the new snapshot.
  public package(set) var insertedRows: [IndexPath]
  /// The rows that move. No move starts in a deleted section or ends in an inserted one.
  public package(set) var movedRows: [Move]
  /// The rows to refresh after the batch, moved or not, counted in the new snapshot.
  public package(set) var updatedRows: [IndexPath]

  package init(
    deletedSections: IndexSet = [], insertedSections: IndexSet = [],
    deletedRows: [IndexPath] = [], insertedRows: [IndexPath] = [],
    movedRows: [Move] = [], updatedRows: [IndexPath] = []
  ) {
    self.deletedSections = deletedSections
    self.insertedSections = insertedSections
    self.deletedRows = deletedRows
    self.insertedRows = insertedRows
    self.movedRows = movedRows
    self.updatedRows = updatedRows
  }

  package static var reload: ListChanges {
    var changes = ListChanges()
    changes.isReload = true
    return changes
  }

  /// Whether there is nothing to deliver. A reload is not empty.
  package var isEmpty: Bool {
    !isReload && editCount == 0 && updatedRows.isEmpty && updatedSections.isEmpty
  }

  /// How many deletes, inserts and moves a view would animate.
  package var editCount: Int {
    deletedSections.count + insertedSections.count + deletedRows.count + insertedRows.count
      + movedRows.count
  }
}
