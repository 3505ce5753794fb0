/// One section of a snapshot: a title and its rows, each read when it is asked for.
public struct ListSection<Element: Identifiable & Sendable>: RandomAccessCollection, Identifiable,
  Sendable
{
  private let storage: any ListStorage<Element>
  /// Its place in its snapshot.
  package let index: Int
  private let positions: Range<Int>

  init(storage: any ListStorage<Element>, section: Int) {
    self.storage = storage
    self.index = section
    self.positions = storage.rows(inSection: section)
  }

  /// Identifies the section within its list. It stays the same from one snapshot to the next.
  public var id: String { storage.id(ofSection: index) }

  /// The text for the section's header.
  public var title: String { storage.title(ofSection: index) }

  /// The ids of the rows. Reading them decodes no row.
  public var ids: IDs { IDs(section: self) }

  /// Always zero.
  public var startIndex: Int { 0 }

  /// The number of rows.
  public var endIndex: Int { positions.count }

  /// The row at an index, which must be in range.
  public subscript(row: Int) -> Element { storage.row(at: position(of: row)).element }

  private func position(of row: Int) -> Int {
    precondition(
      row >= 0 && row < positions.count, "Row \(row) is not among \(count) in section \(index)")
    return positions.lowerBound + row
  }
}

extension ListSection {
  /// The ids of a section's rows, in order.
  public struct IDs: RandomAccessCollection, Sendable {
    let section: ListSection

    /// Always zero.
    public var startIndex: Int { 0 }

    /// The number of rows.
    public var endIndex: Int { section.count }

    /// The id at an index, which must be in range.
    public subscript(row: Int) -> ListSection.Element.ID {
      section.storage.id(at: section.position(of: row))
    }
  }
}
