import RosterList
import RosterStore

extension FetchedDataSource {
  /// The properties that `total(forSection:)` adds up. Default: none.
  ///
  /// While there are any, a section whose total changes is among a batch's `updatedSections`.
  ///
  /// ```swift
  /// expenses.measured = [\.amount]
  /// ```
  public var measured: [PartialKeyPath<M>] {
    get { status.measured.compactMap { $0 as? PartialKeyPath<M> } }
    set {
      guard newValue != measured else { return }
      status.measured = newValue
      change { $0.measure(newValue) }
    }
  }

  /// The count and the sums of a section's rows, as of `snapshot`.
  ///
  /// It follows the filter and the search. Unless `measured` is empty, it takes in the rows that
  /// `limit` hides too. A section that is out of range has no rows.
  public func total(forSection section: Int) -> GroupTotal<M> {
    _ = snapshot
    return version?.total(forSection: section) ?? .empty
  }

  /// The same, for a section as an adapter passes it to a header's closure.
  public func total(for section: ListSection<M>) -> GroupTotal<M> {
    // A view may show an earlier snapshot, or this list joined to others.
    let index: Int? =
      sections.indices.contains(section.index) && sections[section.index].id == section.id
      ? section.index : sections.firstIndex { $0.id == section.id }
    return index.map(total(forSection:)) ?? .empty
  }
}
