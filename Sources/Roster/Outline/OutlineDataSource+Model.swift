import Foundation

extension OutlineDataSource where Element: Model {
  /// A live tree over a model that refers to its parent. Returns at once, and loads in the background.
  ///
  /// The top level holds the rows with no parent, those whose parent is missing, and one row of each
  /// cycle. A nil sort is the model's own. `isExpandable` says which rows can have children, such as
  /// folders.
  public convenience init(
    _ type: Element.Type, in controller: ModelController,
    parent: KeyPath<Element, Reference<Element>?> & Sendable, sort: [Sort<Element>]? = nil,
    isExpandable: @escaping (Element) -> Bool = { _ in true }
  ) {
    let query = OutlineQuery(parent: parent, sort: sort)
    let loader = ModelLoader(query, in: controller, isExpandable: isExpandable)
    self.init(loader.list(under: nil), in: OutlineTree(loader), under: [])
  }

  /// Which rows the whole tree shows. A row that it leaves out hides the rows below it too.
  ///
  /// An outline of values in memory cannot be filtered, and sets `error` instead.
  public var filter: Filter<Element>? {
    get { (try? modelLoader())?.query.filter }
    set {
      do {
        try modelLoader().setFilter(newValue)
      } catch {
        refusal = newValue == nil ? nil : error
      }
    }
  }

  /// Puts a row under a parent, or at the top level for nil, and returns once the tree shows that.
  ///
  /// ```swift
  /// try await notes.move(recipe.id, under: folder.id, at: 0)
  /// ```
  ///
  /// `position` is where the row stands afterwards among the children that `filter` takes. One past
  /// the end stands for the end. It counts only if the order has a `SortRank`, which is then written
  /// together with the parent.
  ///
  /// - Throws: A `RosterError`: `invalidValue` if the row would be its own ancestor, `notFound` if it
  ///   is not stored, `missingReference` if the parent is not, and `misuse` for a negative position
  ///   or an outline of values in memory. Also any error of the model's validation.
  public func move(_ id: Element.ID, under parent: Element.ID?, at position: Int) async throws {
    let loader: ModelLoader<Element> = try modelLoader()
    try await loader.controller.move(id, under: parent, at: position, in: loader.query)
    // The move is stored, so it has not failed. If the tree cannot show it, `error` says why.
    try? await settled()
  }

  private func modelLoader() throws -> ModelLoader<Element> {
    guard let loader = tree.loader as? ModelLoader<Element> else {
      throw RosterError(
        .misuse, "This outline shows values in memory. To filter or move them, set its `elements`.")
    }
    return loader
  }
}

extension ExpandedOutline where Row: Model {
  /// Moves a row, with all below it, to where it was dropped. It serves as an adapter's `onMove`.
  ///
  /// Just below an expanded row, it becomes that row's first child. Elsewhere it becomes a sibling
  /// of the row above. Below a last child it keeps its own parent, if that level ends there too.
  ///
  /// - Throws: As `OutlineDataSource.move(_:under:at:)` does, and `misuse` if the row is not shown or
  ///   `destination` is out of range.
  public func move(_ id: Row.ID, to destination: IndexPath) async throws {
    guard indexPath(of: id) != destination else { return }
    guard let (parent, position) = self.destination(of: id, droppedAt: destination) else {
      throw RosterError(
        .misuse, "The outline cannot show the \(Row.modelName) with id \(id) at \(destination).")
    }
    try await outline.move(id, under: parent, at: position)
  }
}
