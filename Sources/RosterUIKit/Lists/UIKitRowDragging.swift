#if canImport(UIKit) && !os(watchOS)
  import RosterList
  import UIKit

  /// Lets the user drag a row and drop it in the same view. The source's changes are held back
  /// during the drag.
  @MainActor final class UIKitRowDragging: NSObject {
    private let canMove: (IndexPath) -> Bool
    private let move: (IndexPath, IndexPath) -> Bool
    private let setDragging: (Bool) -> Void

    init<Element>(_ presenter: ListPresenter<Element>) {
      canMove = presenter.canMove
      move = presenter.move
      setDragging = { presenter.isDragging = $0 }
    }

    private func items(at indexPath: IndexPath) -> [UIDragItem] {
      canMove(indexPath) ? [UIDragItem(itemProvider: NSItemProvider())] : []
    }
  }

  /// A table view needs no drop delegate. It moves the row itself, and then tells its data source.
  extension UIKitRowDragging: UITableViewDragDelegate {
    func tableView(
      _ tableView: UITableView, itemsForBeginning session: any UIDragSession,
      at indexPath: IndexPath
    ) -> [UIDragItem] { items(at: indexPath) }

    func tableView(_ tableView: UITableView, dragSessionWillBegin session: any UIDragSession) {
      setDragging(true)
    }

    func tableView(_ tableView: UITableView, dragSessionDidEnd session: any UIDragSession) {
      setDragging(false)
    }
  }

  extension UIKitRowDragging: UICollectionViewDragDelegate, UICollectionViewDropDelegate {
    func collectionView(
      _ collectionView: UICollectionView, itemsForBeginning session: any UIDragSession,
      at indexPath: IndexPath
    ) -> [UIDragItem] { items(at: indexPath) }

    func collectionView(
      _ collectionView: UICollectionView, dragSessionWillBegin session: any UIDragSession
    ) {
      setDragging(true)
    }

    func collectionView(
      _ collectionView: UICollectionView, dragSessionDidEnd session: any UIDragSession
    ) {
      setDragging(false)
    }

    func collectionView(
      _ collectionView: UICollectionView, dropSessionDidUpdate session: any UIDropSession,
      withDestinationIndexPath destinationIndexPath: IndexPath?
    ) -> UICollectionViewDropProposal {
      UICollectionViewDropProposal(
        operation: collectionView.hasActiveDrag && destinationIndexPath != nil ? .move : .cancel,
        intent: .insertAtDestinationIndexPath)
    }

    func collectionView(
      _ collectionView: UICollectionView,
      performDropWith coordinator: any UICollectionViewDropCoordinator
    ) {
      guard let item = coordinator.items.first, let from: IndexPath = item.sourceIndexPath,
        var to: IndexPath = coordinator.destinationIndexPath
      else { return }
      // Within one section, UIKit may propose the index after the last item. That counts the
      // dragged item twice, so limit it to the last index.
      if to[0] == from[0] { to[1] = min(to[1], collectionView.numberOfItems(inSection: to[0]) - 1) }
      if move(from, to) { coordinator.drop(item.dragItem, toItemAt: to) }
    }
  }
#endif
