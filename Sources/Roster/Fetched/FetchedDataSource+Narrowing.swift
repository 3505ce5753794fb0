import RosterStore

extension FetchedDataSource where M: TextSearchable {
  /// The text to search for. A row is listed if each word of it occurs in a searched property. A
  /// blank term lists every row.
  ///
  /// Set it on each keystroke. The search runs in the background, and the list changes when it
  /// ends.
  ///
  /// ```swift
  /// recipes.searchTerm = "leek"
  /// try await recipes.settled()
  /// ```
  public var searchTerm: String {
    get { status.term }
    set { search(for: newValue, isAllowed: status.allowsSearching) }
  }

  /// Whether `searchTerm` applies. Default: true.
  public var allowsTextSearching: Bool {
    get { status.allowsSearching }
    set { search(for: status.term, isAllowed: newValue) }
  }

  private func search(for newTerm: String, isAllowed: Bool) {
    let old: String = status.allowsSearching ? status.term : ""
    let new: String = isAllowed ? newTerm : ""
    status.term = newTerm
    status.allowsSearching = isAllowed
    if new != old { change { $0.search = (new, { try .searching($0) }) } }
  }
}

extension FetchedDataSource where M: RelationshipFilterable {
  /// Lists only the rows related to this object. Nil shows all.
  public var relatedObject: M.Related? {
    get { status.related as? M.Related }
    set {
      guard status.related != nil || newValue != nil else { return }
      status.related = newValue
      change { $0.related = newValue.map(M.filter(relatedTo:)) }
    }
  }
}
