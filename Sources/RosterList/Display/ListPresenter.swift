import Foundation

/// What a `ListPresenter` needs from a view. The UIKit and AppKit list adapters implement it.
@MainActor package protocol ListDisplay: AnyObject {
  /// Whether the view is in a window, and its counts are those of the presenter's snapshot.
  func canAnimate(_ changes: ListChanges) -> Bool
  /// Animates a batch. `swap` replaces the presenter's snapshot, so call it just before the view
  /// needs the new counts.
  func animate(_ changes: ListChanges, swap: @escaping @MainActor () -> Void)
  /// Calls `swap`, which replaces the presenter's snapshot, and then reloads the whole view.
  func reload(swap: () -> Void)
  /// Whether the end of the list is in view.
  var isAtEnd: Bool { get }
  /// The rows in view, from the top.
  var visibleRows: [IndexPath] { get }
  /// Runs `update` with no animation, and scrolls so that the row that goes from `old` to `new`
  /// stays in the same place on screen.
  func hold(_ old: IndexPath, at new: IndexPath, during update: () -> Void)
  func scrollToEnd()
}

/// Holds the snapshot that one view shows, and decides how to update the view for each change: by
/// animation or by a reload, and whether to scroll.
///
/// The view reads this snapshot and never the source, because it may ask for its old counts after
/// the source has already changed.
@MainActor package final class ListPresenter<Element: Identifiable & Sendable> {
  package private(set) var snapshot: ListSnapshot<Element>
  package weak var display: (any ListDisplay)?
  package var onMove: RowMover<Element>?
  package var holdsScrollPosition: Bool = false
  package var followsEnd: Bool = false {
    didSet { if followsEnd { display?.scrollToEnd() } }
  }

  /// Follows the source. If updating the view causes another change, this queues that change until
  /// the first has been shown.
  private let switcher: SwitchingDataSource<Element>
  private let reorderer: Reorderer<Element>
  private var observation: ListObservation?
  /// True while the presenter records a move that the view has already made by itself. The view
  /// must not be told to make it again.
  private var viewIsAhead: Bool = false
  /// True while the presenter shows the user's own drop, which must not scroll the view.
  private var isDropping: Bool = false

  package init(_ source: some DataSource<Element>) {
    snapshot = source.snapshot
    switcher = SwitchingDataSource(source)
    reorderer = Reorderer(switcher)
    observation = reorderer.observe { [weak self] in self?.show($0) }
  }

  /// Whether the user is dragging a row. The source's changes are held back until the drag ends.
  package var isDragging: Bool {
    get { reorderer.isHeld }
    set { reorderer.isHeld = newValue }
  }

  package func canMove(_ indexPath: IndexPath) -> Bool {
    onMove != nil && snapshot.element(at: indexPath) != nil
  }

  /// Moves a row that the user has dropped. Returns false if the row stays where it was.
  @discardableResult
  package func move(from: IndexPath, to: IndexPath) -> Bool {
    isDropping = true
    defer { isDropping = false }
    return onMove.map { reorderer.move(from: from, to: to, with: $0) } ?? false
  }

  /// Moves rows that the user has dropped just above the entry at a position of a flat view.
  package func move(_ ids: [Element.ID], above position: Int, in shown: FlatList<Element>) {
    isDropping = true
    defer { isDropping = false }
    if let onMove { reorderer.move(ids, above: position, in: shown, with: onMove) }
  }

  /// Records a move that the view has already made. If the move is refused, the view reloads to put
  /// the row back.
  package func viewDidMove(from: IndexPath, to: IndexPath) {
    viewIsAhead = true
    let didMove: Bool = move(from: from, to: to)
    viewIsAhead = false
    if !didMove, from != to { display?.reload {} }
  }

  package var source: any DataSource<Element> {
    get { switcher.current }
    set { switcher.current = newValue }
  }

  /// Whether a view with these counts shows `snapshot`.
  package func matches(sections: Int, rows: (Int) -> Int) -> Bool {
    sections == snapshot.sections.count
      && snapshot.sections.indices.allSatisfy { rows($0) == snapshot.sections[$0].count }
  }

  /// The section that an entry of the index bar leads to.
  package func section(forIndexTitle title: String) -> Int {
    snapshot.indexTitles.first { $0.title == title }?.section ?? 0
  }

  private func show(_ changes: ListChanges) {
    let next: ListSnapshot<Element> = reorderer.snapshot
    guard let display, !viewIsAhead else {
      snapshot = next
      return
    }
    func update() {
      if changes.isWorthAnimating, display.canAnimate(changes) {
        display.animate(changes) { self.snapshot = next }
      } else {
        display.reload { snapshot = next }
      }
    }
    if isDropping {
      update()
    } else if followsEnd, display.isAtEnd {
      update()
      display.scrollToEnd()
    } else if holdsScrollPosition,
      let (old, new) = anchor(among: display.visibleRows, after: changes, in: next)
    {
      display.hold(old, at: new, during: update)
    } else {
      update()
    }
  }

  /// Picks the row to hold still on screen: the first visible one that is neither deleted nor
  /// moved. Returns its index paths before and after the batch, or nil if no row needs holding.
  private func anchor(
    among visible: [IndexPath], after changes: ListChanges, in next: ListSnapshot<Element>
  )
    -> (IndexPath, IndexPath)?
  {
    let leaving = Set<IndexPath>(changes.deletedRows + changes.movedRows.map(\.from))
    for old in visible
    where snapshot.position(of: old) != nil && !leaving.contains(old)
      && !changes.deletedSections.contains(old[0])
    {
      guard let new: IndexPath = next.indexPath(of: snapshot.id(at: old)) else { continue }
      // If nothing changes above the row, it stays still without help, and the view can animate.
      return changes.reaches(above: old, new) ? (old, new) : nil
    }
    return nil
  }
}

extension ListChanges {
  /// Whether the batch is small enough to animate. A view spends time on each animated edit.
  package var isWorthAnimating: Bool { !isReload && editCount <= 2_000 }

  /// Whether the batch may change anything above a row that goes from `old` to `new`.
  fileprivate func reaches(above old: IndexPath, _ new: IndexPath) -> Bool {
    isReload || old != new || changesSections
      || (insertedRows + updatedRows + movedRows.map(\.to)).contains { $0 < new }
      || (deletedRows + movedRows.map(\.from)).contains { $0 < old }
  }

  /// Whether a section has come, gone or been renamed.
  package var mayChangeIndexTitles: Bool { changesSections || !updatedSections.isEmpty }

  package var changesSections: Bool { !deletedSections.isEmpty || !insertedSections.isEmpty }
}
