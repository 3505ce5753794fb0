/// The toolkit's side of a `ListPresenter`.
@MainActor package protocol ListDisplay: AnyObject {
  /// Whether the view is in a window, and its counts are those of the presenter's snapshot.
  func canAnimate(_ changes: ListChanges) -> Bool
  /// Calls `swap` at the moment from which the view must be given the new counts.
  func animate(_ changes: ListChanges, swap: @escaping @MainActor () -> Void)
  /// Calls `swap`, and has the view read everything again.
  func reload(swap: () -> Void)
}

/// Holds the snapshot that one view shows, and decides how the view reaches the next.
///
/// A view may ask for its old counts after the source has moved on, so it never reads the source.
@MainActor package final class ListPresenter<Element: Identifiable & Sendable> {
  package private(set) var snapshot: ListSnapshot<Element>
  package weak var display: (any ListDisplay)?
  /// Follows the source. It queues a change that the view causes while it is showing another.
  private let switcher: SwitchingDataSource<Element>
  private var observation: ListObservation?

  package init(_ source: some DataSource<Element>) {
    snapshot = source.snapshot
    switcher = SwitchingDataSource(source)
    observation = switcher.observe { [weak self] in self?.show($0) }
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
    let next: ListSnapshot<Element> = switcher.snapshot
    guard let display else {
      snapshot = next
      return
    }
    if changes.isWorthAnimating, display.canAnimate(changes) {
      display.animate(changes) { self.snapshot = next }
    } else {
      display.reload { snapshot = next }
    }
  }
}

extension ListChanges {
  /// Whether the batch is small enough to animate. A view spends time on each animated edit.
  package var isWorthAnimating: Bool { !isReload && editCount <= 2_000 }

  package var changesSections: Bool { !deletedSections.isEmpty || !insertedSections.isEmpty }
}
