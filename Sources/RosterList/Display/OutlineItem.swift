import Foundation

/// The object that stands for a row in an outline view. The view identifies rows by object, so a
/// row has the same item for as long as it keeps its parent.
///
/// An item holds its children as the view last saw them, and makes their items only on demand.
@MainActor package final class OutlineItem<Element: Identifiable & Sendable> {
  package typealias ChildrenHandler =
    @MainActor (OutlineItem, ListChanges, FlatList<Element>) -> Void

  /// Nil for the root, which is not a row.
  package let id: Element.ID?
  package private(set) weak var parent: OutlineItem?
  /// The items that have been made for its children so far.
  package private(set) var items: [Element.ID: OutlineItem] = [:]
  /// The children as the view last saw them. The handler must set this after each change.
  package var rows: FlatList<Element> = .init(ListSnapshot())
  private var level: OutlineDataSource<Element>?
  private var observation: ListObservation?
  private let handler: ChildrenHandler

  /// Makes the root item. Whenever any item's children change, `handler` receives that item, the
  /// changes, and the children as they are afterwards.
  package convenience init(root: OutlineDataSource<Element>, handler: @escaping ChildrenHandler) {
    self.init(id: nil, parent: nil, handler: handler)
    follow(root)
  }

  private init(id: Element.ID?, parent: OutlineItem?, handler: @escaping ChildrenHandler) {
    self.id = id
    self.parent = parent
    self.handler = handler
  }

  /// The row that this item stands for; nil for the root, and for a row that has gone.
  package var row: (element: Element, isBlank: Bool)? {
    guard let id, let snapshot: ListSnapshot<Element> = parent?.rows.snapshot,
      let path: IndexPath = snapshot.indexPath(of: id)
    else { return nil }
    return (snapshot[path], snapshot.element(at: path) == nil)
  }

  package var isExpandable: Bool {
    guard let row, !row.isBlank else { return false }
    return parent?.level?.isExpandable(row.element) ?? false
  }

  /// Whether its children are loaded. After their level has left the tree, this stays true until
  /// the handler has emptied `rows`.
  package var isLoaded: Bool { level?.source != nil || !rows.isEmpty }

  /// This item and those that have been made below it, parents first.
  package var subtree: [OutlineItem] { [self] + items.values.flatMap { $0.subtree } }

  /// Counts the children, and first loads them if they are not loaded.
  package func countChildren() -> Int {
    if !isLoaded, let id, let next: OutlineDataSource<Element> = parent?.level?.children(of: id) {
      follow(next)
    }
    return rows.count
  }

  /// The object for the child at a position, if one has been made.
  package func existingChild(at position: Int) -> OutlineItem? {
    rows.id(at: position).flatMap { items[$0] }
  }

  /// The object for a child, or nil if there is no such child.
  package func child(withID id: Element.ID) -> OutlineItem? {
    guard rows.position(ofID: id) != nil else { return nil }
    if items[id] == nil { items[id] = OutlineItem(id: id, parent: self, handler: handler) }
    return items[id]
  }

  /// Releases this item and those below it, if its row is no longer among its parent's children.
  package func discardIfGone() {
    guard let id, let parent, parent.rows.position(ofID: id) == nil else { return }
    parent.items[id] = nil
    for item in subtree { item.observation = nil }
  }

  private func follow(_ level: OutlineDataSource<Element>) {
    self.level = level
    rows = FlatList(level.snapshot, hasHeaders: false)
    observation = level.observe { [weak self, unowned level] changes in
      guard let self else { return }
      handler(self, changes, FlatList(level.snapshot, hasHeaders: false))
    }
  }
}
