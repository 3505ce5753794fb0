@MainActor public protocol UICollectionViewDataSource: NSObjectProtocol {
  func numberOfSections(in collectionView: UICollectionView) -> Int
  func collectionView(_ collectionView: UICollectionView, numberOfItemsInSection section: Int)
    -> Int
  func collectionView(_ collectionView: UICollectionView, cellForItemAt indexPath: IndexPath)
    -> UICollectionViewCell
  func collectionView(
    _ collectionView: UICollectionView, viewForSupplementaryElementOfKind kind: String,
    at indexPath: IndexPath
  ) -> UICollectionReusableView
  func collectionView(_ collectionView: UICollectionView, canMoveItemAt indexPath: IndexPath)
    -> Bool
  func collectionView(
    _ collectionView: UICollectionView, moveItemAt sourceIndexPath: IndexPath,
    to destinationIndexPath: IndexPath)
  func indexTitles(for collectionView: UICollectionView) -> [String]?
  func collectionView(
    _ collectionView: UICollectionView, indexPathForIndexTitle title: String, at index: Int
  ) -> IndexPath
}

open class UICollectionReusableView: UIView {
  public required override init(frame: CGRect) { super.init(frame: frame) }
  public required init?(coder: NSCoder) { super.init(coder: coder) }
}

open class UICollectionViewCell: UICollectionReusableView {
  public var contentConfiguration: (any UIContentConfiguration)?
}

open class UICollectionViewListCell: UICollectionViewCell {
  public func defaultContentConfiguration() -> UIListContentConfiguration {
    UIListContentConfiguration()
  }
}

@MainActor public final class UICollectionViewLayoutAttributes {
  public let frame: CGRect

  init(frame: CGRect) { self.frame = frame }
}

/// Its layout gives every section a header and a footer.
@MainActor public final class UICollectionViewFlowLayout: NSObject {}

open class UICollectionView: UIScrollView {
  public convenience init(frame: CGRect, collectionViewLayout: UICollectionViewFlowLayout) {
    self.init(frame: frame)
  }

  public struct ScrollPosition: OptionSet, Sendable {
    public static let bottom: Self = Self(rawValue: 4)
    public let rawValue: UInt

    public init(rawValue: UInt) { self.rawValue = rawValue }
  }

  public static let elementKindSectionFooter: String = "UICollectionElementKindSectionFooter"
  public static let elementKindSectionHeader: String = "UICollectionElementKindSectionHeader"

  public weak var dataSource: (any UICollectionViewDataSource)?
  public weak var dragDelegate: (any UICollectionViewDragDelegate)?
  public weak var dropDelegate: (any UICollectionViewDropDelegate)?
  public var dragInteractionEnabled: Bool = true
  public internal(set) var hasActiveDrag: Bool = false
  /// Not in UIKit: the index bar as it was last read.
  public private(set) var indexBar: [String]?

  public private(set) lazy var grid: CellGrid<UICollectionViewCell, UICollectionReusableView> = {
    let grid: CellGrid<UICollectionViewCell, UICollectionReusableView> = CellGrid()
    grid.readCounts = { [unowned self] in
      guard let dataSource else { return [] }
      return (0..<dataSource.numberOfSections(in: self)).map {
        dataSource.collectionView(self, numberOfItemsInSection: $0)
      }
    }
    grid.readCell = { [unowned self] in dataSource?.collectionView(self, cellForItemAt: $0) }
    grid.readHeader = { [unowned self] in
      dataSource?.collectionView(
        self, viewForSupplementaryElementOfKind: Self.elementKindSectionHeader, at: [$0, 0])
    }
    grid.readFooter = { [unowned self] in
      dataSource?.collectionView(
        self, viewForSupplementaryElementOfKind: Self.elementKindSectionFooter, at: [$0, 0])
    }
    return grid
  }()

  public var numberOfSections: Int { grid.sections.count }
  public func numberOfItems(inSection section: Int) -> Int { grid.sections[section].cells.count }

  open override func layoutIfNeeded() { _ = grid.layOut() }

  public func cellForItem(at indexPath: IndexPath) -> UICollectionViewCell? {
    grid.sections[indexPath[0]].cells[indexPath[1]]
  }

  public func supplementaryView(forElementKind kind: String, at indexPath: IndexPath)
    -> UICollectionReusableView?
  {
    kind == Self.elementKindSectionHeader
      ? grid.sections[indexPath[0]].header : grid.sections[indexPath[0]].footer
  }

  public override var contentSize: CGSize { grid.size }
  /// In no order.
  public var indexPathsForVisibleItems: [IndexPath] { grid.paths(in: bounds).reversed() }
  public var indexPathsForSelectedItems: [IndexPath]? { grid.selection }

  public func layoutAttributesForItem(at indexPath: IndexPath) -> UICollectionViewLayoutAttributes?
  {
    UICollectionViewLayoutAttributes(frame: grid.rect(of: indexPath))
  }

  public func scrollToItem(
    at indexPath: IndexPath, at scrollPosition: ScrollPosition, animated: Bool
  ) {
    scrollToBottom(of: grid.rect(of: indexPath))
  }

  public func selectItem(at indexPath: IndexPath?, animated: Bool, scrollPosition: ScrollPosition) {
    grid.selection = indexPath.map { [$0] } ?? []
  }

  public func reloadItems(at indexPaths: [IndexPath]) { grid.reload(indexPaths) }

  public func register(_ cellClass: AnyClass?, forCellWithReuseIdentifier identifier: String) {
    grid.classes[identifier] = cellClass
  }

  public func register(
    _ viewClass: AnyClass?, forSupplementaryViewOfKind kind: String,
    withReuseIdentifier identifier: String
  ) {
    grid.classes["\(kind)/\(identifier)"] = viewClass
  }

  public func dequeueReusableCell(withReuseIdentifier identifier: String, for indexPath: IndexPath)
    -> UICollectionViewCell
  {
    grid.dequeue(identifier, at: indexPath) {
      ($0 as? UICollectionViewCell.Type)?.init(frame: .zero)
    } ?? UICollectionViewCell(frame: .zero)
  }

  public func dequeueReusableSupplementaryView(
    ofKind kind: String, withReuseIdentifier identifier: String, for indexPath: IndexPath
  ) -> UICollectionReusableView {
    let type: UICollectionReusableView.Type? =
      grid.classes["\(kind)/\(identifier)"] as? UICollectionReusableView.Type
    grid.faults.require(type != nil, "No \(kind) is registered as \(identifier)")
    return (type ?? UICollectionReusableView.self).init(frame: .zero)
  }

  public func reloadData() {
    grid.reload()
    indexBar = dataSource?.indexTitles(for: self)
  }

  public func reconfigureItems(at indexPaths: [IndexPath]) { grid.reconfigure(indexPaths) }

  public func performBatchUpdates(_ updates: (() -> Void)?, completion: ((Bool) -> Void)? = nil) {
    grid.perform(in: window) { updates?() }
    completion?(true)
  }

  public func deleteSections(_ sections: IndexSet) {
    grid.record { $0.deletedSections.formUnion(sections) }
  }
  public func insertSections(_ sections: IndexSet) {
    grid.record { $0.insertedSections.formUnion(sections) }
  }
  public func deleteItems(at indexPaths: [IndexPath]) { grid.record { $0.deleted += indexPaths } }
  public func insertItems(at indexPaths: [IndexPath]) { grid.record { $0.inserted += indexPaths } }
  public func moveItem(at indexPath: IndexPath, to newIndexPath: IndexPath) {
    grid.record { $0.moves.append((indexPath, newIndexPath)) }
  }
}

@MainActor public final class UIContextualAction {
  public enum Style: Sendable { case normal, destructive }
  public typealias Handler = (UIContextualAction, UIView, @escaping (Bool) -> Void) -> Void

  public let style: Style
  public let handler: Handler
  public var backgroundColor: UIColor!

  public init(style: Style, title: String?, handler: @escaping Handler) {
    self.style = style
    self.handler = handler
  }
}

@MainActor public final class UISwipeActionsConfiguration {
  public let actions: [UIContextualAction]

  public init(actions: [UIContextualAction]) { self.actions = actions }
}
