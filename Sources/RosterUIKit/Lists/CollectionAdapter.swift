#if canImport(UIKit) && !os(watchOS)
  import RosterList
  import UIKit

  /// Keeps a collection view showing a data source. Hold on to it, as the view does not.
  ///
  /// It is the view's data source only: the delegate and the layout stay yours.
  @MainActor
  public final class CollectionAdapter<Element: Identifiable & Sendable>: NSObject,
    UICollectionViewDataSource
  {
    /// Fills a header, where the layout has them, and again when the section's rows change.
    public var configureHeader:
      @MainActor (UICollectionViewListCell, ListSection<Element>) -> Void = { header, section in
        var content: UIListContentConfiguration = header.defaultContentConfiguration()
        content.text = section.title
        header.contentConfiguration = content
      }
    {
      didSet { view.reloadData() }
    }
    /// Whether the index bar shows. While it does, a change of sections reloads the view.
    public var showsIndexBar: Bool = false {
      didSet { view.reloadData() }
    }

    private let view: UICollectionView
    private let presenter: ListPresenter<Element>
    private let identifier: String
    private let configure: @MainActor (UICollectionViewCell, Element) -> Void

    /// Binds the view. Give `reuseIdentifier` for a cell from a storyboard or a registered nib.
    public init<Cell: UICollectionViewCell>(
      _ view: UICollectionView, showing source: some DataSource<Element>,
      reuseIdentifier: String? = nil,
      configure: @escaping @MainActor (Cell, Element) -> Void
    ) {
      self.view = view
      self.presenter = ListPresenter(source)
      self.identifier = reuseIdentifier ?? String(reflecting: Cell.self)
      self.configure = configuring(configure)
      super.init()
      if reuseIdentifier == nil { view.register(Cell.self, forCellWithReuseIdentifier: identifier) }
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

    /// Swipe to delete, for a list layout's `trailingSwipeActionsConfigurationProvider` to return.
    ///
    /// `onDelete` gets the element that was swiped, even if rows have moved since.
    public func swipeToDelete(
      at indexPath: IndexPath, title: String = "Delete",
      onDelete: @escaping @MainActor (Element) -> Void
    ) -> UISwipeActionsConfiguration? {
      guard let element: Element = element(at: indexPath) else { return nil }
      let action = UIContextualAction(style: .destructive, title: title) {
        _, _, done in
        onDelete(element)
        done(true)
      }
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
      let cell: UICollectionViewCell = collectionView.dequeueReusableCell(
        withReuseIdentifier: identifier, for: indexPath)
      configure(cell, snapshot[indexPath])
      return cell
    }

    /// For the collection view to call. Views of other kinds than the section header are empty.
    public func collectionView(
      _ collectionView: UICollectionView, viewForSupplementaryElementOfKind kind: String,
      at indexPath: IndexPath
    ) -> UICollectionReusableView {
      collectionView.register(
        UICollectionViewListCell.self, forSupplementaryViewOfKind: kind, withReuseIdentifier: kind)
      let header: UICollectionReusableView = collectionView.dequeueReusableSupplementaryView(
        ofKind: kind, withReuseIdentifier: kind, for: indexPath)
      if kind == UICollectionView.elementKindSectionHeader { fill(header, section: indexPath[0]) }
      return header
    }

    /// For the collection view to call.
    public func indexTitles(for collectionView: UICollectionView) -> [String]? {
      showsIndexBar && snapshot.count > 0 ? snapshot.indexTitles.map { $0.title } : nil
    }

    /// For the collection view to call.
    public func collectionView(
      _ collectionView: UICollectionView, indexPathForIndexTitle title: String, at index: Int
    ) -> IndexPath {
      IndexPath(item: 0, section: presenter.section(forIndexTitle: title))
    }

    private func fill(_ header: UICollectionReusableView?, section: Int) {
      guard let cell = header as? UICollectionViewListCell,
        snapshot.sections.indices.contains(section)
      else { return }
      configureHeader(cell, snapshot.sections[section])
    }
  }

  extension CollectionAdapter: ListDisplay {
    package func canAnimate(_ changes: ListChanges) -> Bool {
      // A collection view has no call that reloads only its index bar.
      let changesIndexBar = showsIndexBar && changes.changesSections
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
      if !changes.updatedRows.isEmpty { view.reconfigureItems(at: changes.updatedRows) }
      let kind: String = UICollectionView.elementKindSectionHeader
      for section in changes.editedSections {
        let path = IndexPath(item: 0, section: section)
        fill(view.supplementaryView(forElementKind: kind, at: path), section: section)
      }
    }

    package func reload(swap: () -> Void) {
      swap()
      view.reloadData()
    }
  }
#endif
