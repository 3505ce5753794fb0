/// Which rows stand in each level of an outline over a model, and in what order.
package struct OutlineQuery<M: Model>: Sendable {
  package let parent: KeyPath<M, Reference<M>?> & Sendable
  package let sort: [Sort<M>]?
  package var filter: Filter<M>?
  /// The head of each cycle, with the parent that it is not shown under. See `ParentColumn`.
  package var heads: [M.ID: M.ID] = [:]

  package init(parent: KeyPath<M, Reference<M>?> & Sendable, sort: [Sort<M>]?) {
    self.parent = parent
    self.sort = sort
  }

  /// The rows below a row, or those of the top level for nil.
  package func level(under id: M.ID?) -> Filter<M> {
    var rows: Filter<M>
    if let id {
      rows = .related(parent, to: Reference<M>(id: id))
      for (head, itsParent) in heads where itsParent == id { rows = rows && !.id(head) }
    } else {
      rows = !.related(parent, where: Filter(.constant(true)))
      for head in heads.keys { rows = rows || .id(head) }
    }
    return filter.map { rows && $0 } ?? rows
  }
}
