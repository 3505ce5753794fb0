/// What a model declares through the protocols that it may or may not adopt.
extension Model {
  static var ownSort: [Sort<Self>] {
    func sort<S: Sortable>(_: S.Type) -> Any { S.defaultSort }
    return (self as? any Sortable.Type).flatMap { sort($0) as? [Sort<Self>] } ?? []
  }

  static var ownGrouping: Grouping<Self>? {
    func grouping<G: Groupable>(_: G.Type) -> Any { G.defaultGrouping }
    return (self as? any Groupable.Type).flatMap { grouping($0) as? Grouping<Self> }
  }
}
