#if canImport(UIKit) && !os(watchOS)
  import RosterList
  import UIKit

  /// Keeps a collection view showing a data source. Keep a strong reference to the adapter, because
  /// the view does not.
  ///
  /// The adapter becomes the view's data source. If you set `onMove`, it also sets the drag and
  /// drop delegates. You still provide the view's delegate and its layout.
  @MainActor
  public final class CollectionAdapter<Element: Identifiable & Sendable>: NSObject,
    UICollectionViewDataSource
  {
    /// Fills in a section's header, if the layout has headers. It is called again when the
    /// section's rows change.
    public var configureHeader:
      @MainActor (UICollectionViewListCell, ListSection<Element>) -> Void = { header, section in
        var content: UIListContentConfiguration = header.defaultContentConfiguration()
        content.text = section.title
        header.contentConfiguration = content
      }
    {
      didSet { view.reloadData() }
    }
    /// Fills in a section's footer, if the layout has footers. It is called again when the
    /// section's rows change.
    public var configureFooter:
      @MainActor (UICollectionViewListCell, ListSection<Element>) -> Void = { _, _ in }
    {
      didSet { view.reloadData() }
    }

    /// Whether the index bar shows. While it does, a change of sections reloads the view.
    public var showsIndexBar: Bool = false {
      didSet { view.reloadData() }
    }

    /// Set this to let the user drag rows, as in `adapter.onMove = list.move`. The row stays where
    /// it was dropped, and goes back if the closure throws.
    public var onMove: RowMover<Element>? {
      get { presenter.onMove }
      set {
        presenter.onMove = newValue
        view.dragDelegate = dragging
        view.dropDelegate = dragging
        view.dragInteractionEnabled = newValue != nil
      }
    }

    /// Whether the rows in view stay put when others arrive or leave above them.
    public var holdsScrollPosition: Bool {
      get { presenter.holdsScrollPosition }
      set { presenter.holdsScrollPosition = newValue }
    }

    /// Whether the list stays scrolled to its end when rows arrive, as a chat does. This applies
    /// only while the end is in view. Setting it to true scrolls to the end.
    public var followsEnd: Bool {
      get { presenter.followsEnd }
      set { presenter.followsEnd = newValue }
    }

    private let view: UICollectionView
    private let presenter: ListPresenter<Element>
    private let provider: @MainActor (UICollectionView, IndexPath, Element) -> UICollectionViewCell
    /// Whether an updated item can keep its cell. With several kinds of cell, it may need another.
    private var hasOneKindOfCell: Bool = false
    private lazy var dragging: UIKitRowDragging = .init(presenter)

    /// Shows `source` in the view, and calls `configure` to fill in each cell. Pass
    /// `reuseIdentifier` if the cell comes from a storyboard or a registered nib.
    public convenience init<Cell: UICollectionViewCell>(
      _ view: UICollectionView, showing source: some DataSource<Element>,
      reuseIdentifier: String? = nil,
      configure: @escaping @MainActor (Cell, Element) -> Void
    ) {
      let identifier: String = reuseIdentifier ?? String(reflecting: Cell.self)
      if reuseIdentifier == nil { view.register(Cell.self, forCellWithReuseIdentifier: identifier) }
      self.init(view, showing: source) { view, indexPath, element in
        configured(
          view.dequeueReusableCell(withReuseIdentifier: identifier, for: indexPath), element,
          with: configure)
      }
      hasOneKindOfCell = true
    }

    /// Shows `source` in the view, with several kinds of cell. `cellProvider` dequeues a cell and
    /// fills it in.
    public init(
      _ view: UICollectionView, showing source: some DataSource<Element>,
      cellProvider:
        @escaping @MainActor (UICollectionView, IndexPath, Element) -> UICollectionViewCell
    ) {
      self.view = view
      self.presenter = ListPresenter(source)
      self.provider = cellProvider
      super.init()
      presenter.display = self
      view.dataSource = self
      view.reloadData()
    }

    /// The list that shows. Setting another reloads the view.
    public var source: any DataSource<Element> {
      get { presenter.source }
      set { presenter.source = newValue }
    }

    /// What the view shows now, which your delegate's index paths refer to.
    public var snapshot: ListSnapshot<Element> { presenter.snapshot }

    /// The element that a cell shows; nil for a blank row or one out of range.
    public func element(at indexPath: IndexPath) -> Element? { snapshot.element(at: indexPath) }

    /// Makes a swipe-to-delete action. Return it from a list layout's
    /// `trailingSwipeActionsConfigurationProvider`.
    ///
    /// `onDelete` gets the element that was swiped, even if rows have moved since.
    public func swipeToDelete(
      at indexPath: IndexPath, title: String = "Delete",
      onDelete: @escaping @MainActor (Element) -> Void
    ) -> UISwipeActionsConfiguration? {
      guard let element: Element = element(at: indexPath) else { return nil }
      // The style is `.normal`, because a destructive action removes the cell at once, and then
      // puts it back until the write has ended.
      let action = UIContextualAction(style: .normal, title: title) {
        _, _, done in
        onDelete(element)
        done(true)
      }
      action.backgroundColor = .systemRed
      return UISwipeActionsConfiguration(actions: [action])
    }

    /// For the collection view to call.
    public func numberOfSections(in collectionView: UICollectionView) -> Int {
      snapshot.sections.count
    }

    /// For the collection view to call.
    public func collectionView(
      _ collectionView: UICollectionView, numberOfItemsInSection section: Int
    ) -> Int {
      snapshot.sections[section].count
    }

    /// For the collection view to call.
    public func collectionView(
      _ collectionView: UICollectionView, cellForItemAt indexPath: IndexPath
    ) -> UICollectionViewCell {
      provider(collectionView, indexPath, snapshot[indexPath])
    }

    /// For the collection view to call.
    public func collectionView(
      _ collectionView: UICollectionView, canMoveItemAt indexPath: IndexPath
    ) -> Bool {
      presenter.canMove(indexPath)
    }

    /// For the collection view to call.
    public func collectionView(
      _ collectionView: UICollectionView, moveItemAt sourceIndexPath: IndexPath,
      to destinationIndexPath: IndexPath
    ) {
      presenter.viewDidMove(from: sourceIndexPath, to: destinationIndexPath)
    }

    /// For the collection view to call. Views of other kinds than header and footer are empty.
    public func collectionView(
      _ collectionView: UICollectionView, viewForSupplementaryElementOfKind kind: String,
      at indexPath: IndexPath
    ) -> UICollectionReusableView {
      collectionView.register(
        UICollectionViewListCell.self, forSupplementaryViewOfKind: kind, withReuseIdentifier: kind)
      let edge: UICollectionReusableView = collectionView.dequeueReusableSupplementaryView(
        ofKind: kind, withReuseIdentifier: kind, for: indexPath)
      fill(edge, ofKind: kind, section: indexPath[0])
      return edge
    }

    /// For the collection view to call.
    public func indexTitles(for collectionView: UICollectionView) -> [String]? {
      showsIndexBar && snapshot.count > 0 ? snapshot.indexTitles.map { $0.title } : nil
    }

    /// For the collection view to call.
    public func collectionView(
      _ collectionView: UICollectionView, indexPathForIndexTitle title: String, at index: Int
    ) -> IndexPath {
      // UIKit needs the index path of an item, and the section may be empty. So take the next
      // section that has items, or else the last item of the list.
      let section: Int = presenter.section(forIndexTitle: title)
      let filled: Int? = snapshot.sections[section...].firstIndex { !$0.isEmpty }
      return filled.map { IndexPath(item: 0, section: $0) } ?? snapshot.lastRow
        ?? IndexPath(item: 0, section: 0)
    }

    private func fill(_ edge: UICollectionReusableView?, ofKind kind: String, section: Int) {
      guard let cell = edge as? UICollectionViewListCell,
        snapshot.sections.indices.contains(section)
      else { return }
      if kind == UICollectionView.elementKindSectionHeader {
        configureHeader(cell, snapshot.sections[section])
      } else if kind == UICollectionView.elementKindSectionFooter {
        configureFooter(cell, snapshot.sections[section])
      }
    }
  }

  extension CollectionAdapter: ListDisplay {
    package func canAnimate(_ changes: ListChanges) -> Bool {
      // A collection view has no call that reloads only its index bar.
      let changesIndexBar = showsIndexBar && changes.mayChangeIndexTitles
      return view.window != nil && !changesIndexBar
        && presenter.matches(sections: view.numberOfSections) { view.numberOfItems(inSection: $0) }
    }

    package func animate(_ changes: ListChanges, swap: @escaping @MainActor () -> Void) {
      view.performBatchUpdates(
        {
          swap()
          self.view.deleteSections(changes.deletedSections)
          self.view.insertSections(changes.insertedSections)
          self.view.deleteItems(at: changes.deletedRows)
          self.view.insertItems(at: changes.insertedRows)
          for move in changes.movedRows { self.view.moveItem(at: move.from, to: move.to) }
        }, completion: nil)
      if !changes.updatedRows.isEmpty { refresh(changes.updatedRows) }
      for section in changes.editedSections {
        let path = IndexPath(item: 0, section: section)
        for kind in [
          UICollectionView.elementKindSectionHeader, UICollectionView.elementKindSectionFooter,
        ] {
          fill(
            view.supplementaryView(forElementKind: kind, at: path), ofKind: kind, section: section)
        }
      }
    }

    private func refresh(_ items: [IndexPath]) {
      guard !hasOneKindOfCell else { return view.reconfigureItems(at: items) }
      // UIKit raises an exception if a reconfigured item gets another kind of cell, so reload the
      // items. Reloading deselects them, so select them again.
      let selected: [IndexPath] = view.indexPathsForSelectedItems ?? []
      view.reloadItems(at: items)
      for item in selected where items.contains(item) {
        view.selectItem(at: item, animated: false, scrollPosition: [])
      }
    }

    package var isAtEnd: Bool { view.showsEnd }

    package var visibleRows: [IndexPath] { view.indexPathsForVisibleItems.sorted() }

    package func hold(_ old: IndexPath, at new: IndexPath, during update: () -> Void) {
      func top(_ item: IndexPath) -> CGFloat? { view.layoutAttributesForItem(at: item)?.frame.minY }
      view.compensate(from: top(old), to: { top(new) }, during: update)
    }

    package func scrollToEnd() {
      guard let last: IndexPath = snapshot.lastRow else { return }
      view.layoutIfNeeded()
      view.scrollToItem(at: last, at: .bottom, animated: false)
      view.scrollPastLastRow()
    }

    package func reload(swap: () -> Void) {
      swap()
      view.reloadData()
    }
  }
#endif
