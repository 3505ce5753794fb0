/// The sections of a snapshot, in order.
public struct ListSections<Row: Identifiable & Sendable>: RandomAccessCollection, Sendable {
  let storage: any ListStorage<Row>

  /// Always zero.
  public var startIndex: Int { 0 }

  /// The number of sections.
  public var endIndex: Int { storage.sectionCount }

  /// The section at an index, which must be in range.
  public subscript(section: Int) -> ListSection<Row> {
    precondition(
      section >= 0 && section < endIndex, "Section \(section) is not among \(count) sections")
    return ListSection(storage: storage, section: section)
  }
}
