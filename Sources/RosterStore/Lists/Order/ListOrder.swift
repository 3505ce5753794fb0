/// A list's sections and rows, in order.
///
/// The rows stay in flat arrays as they were loaded, and never change. Each later removal or
/// insertion is a node in a tree of edits. For example:
///
///     loaded   A B C D                (indexes 0 to 3)
///     edits    gap 1: remove B        weight -1
///              gap 3: add X before D  weight +1
///     order    A C X D
///
/// A row's position is its loaded index, or its gap if it was added, plus the weights of the edits
/// before it. So C is at 2 - 1 = 1, X at 3 - 1 = 2, and D at 3 - 1 + 1 = 3. Once there are many
/// edits, `flattened` folds them into new arrays.
///
/// It needs no lock. It is a value whose arrays and tree nodes are immutable, so a copy shares all
/// of its memory, and editing one copy leaves the others as they were.
///
/// - Complexity: O(log n) to find or remove a row. An insert makes O(log n) such finds.
struct ListOrder: Sendable {
  /// A row that was inserted after loading. It keeps its sort keys, which order it among the other
  /// added rows in the same gap.
  final class Added: Sendable {
    /// It stands before the loaded row at this position.
    let gap: Int
    let row: Int64
    let id: RowID
    let group: SortKey
    let key: SortKey

    init(_ placed: PlacedRow, gap: Int) {
      self.gap = gap
      row = placed.row
      id = placed.id
      group = placed.place.group.key
      key = placed.place.key
    }
  }

  /// Adds a row, with weight 1, or removes the loaded row at `gap`, with weight -1. So the total
  /// weight before an edit is how far the rows there have shifted since loading.
  struct OrderEdit: Sendable {
    let gap: Int
    let added: Added?
  }

  let loaded: LoadedRows
  /// The sections that have rows. Each one's weight is its number of rows.
  private(set) var sections: Tree<Group>
  /// Sorted by gap. Within a gap the added rows come first, in order, and any removal last.
  private(set) var edits: Tree<OrderEdit> = .init()
  /// The added rows, sorted by integer key.
  private(set) var addedByRow: Tree<Added> = .init()
  /// The added rows, sorted by id and then by integer key.
  private(set) var addedByID: Tree<Added> = .init()

  init(rows: RowList, sections: [(group: Group, count: Int)]) {
    loaded = LoadedRows(rows)
    self.sections = Tree(sections.map { ($0.group, $0.count) }[...])
  }

  /// An order with no rows.
  init(idKind: ColumnKind) { self.init(rows: RowList(idKind: idKind), sections: []) }

  var count: Int { sections.weight }

  // MARK: Finding

  func entry(at position: Int) -> (row: Int64, id: RowID) {
    let (added, index): (Added?, Int) = find(position)
    return added.map { ($0.row, $0.id) } ?? (loaded.rows.numbers[index], loaded.rows.id(at: index))
  }

  func position(ofRow row: Int64) -> Int? {
    if let added = location(ofRow: row).value, added.row == row { return position(of: added) }
    return loaded.position(ofRow: row).flatMap(position(ofLoaded:))
  }

  func position(of id: RowID) -> Int? {
    if let added = location(of: id, row: .min).value, added.id == id { return position(of: added) }
    return loaded.position(of: id).flatMap(position(ofLoaded:))
  }

  func section(holding position: Int) -> Tree<Group>.Location {
    sections.first { $1.weightBefore + $1.weight > position }
  }

  /// The group's section, or where it would go, in which case `value` is nil.
  func section(of group: Group) -> Tree<Group>.Location {
    let location: Tree<Group>.Location = sections.first { other, _ in other.key >= group.key }
    return location.value?.key == group.key
      ? location : Tree<Group>.Location(index: location.index, weightBefore: location.weightBefore)
  }

  /// The row at a position: an added row, or else nil and the row's index in `loaded`.
  private func find(_ position: Int) -> (added: Added?, index: Int) {
    // Find the first edit that does not shift this position. An edit stands at its gap plus the
    // weight before it. A removal at the position itself does shift it, hence the 1.
    let location: Tree<OrderEdit>.Location = edits.first { edit, location in
      edit.gap + location.weightBefore >= position + (edit.added == nil ? 1 : 0)
    }
    let index: Int = position - location.weightBefore
    return (location.value?.gap == index ? location.value?.added : nil, index)
  }

  private func position(of added: Added) -> Int { added.gap + location(of: added).weightBefore }

  /// The position of a loaded row, or nil if it has been removed.
  private func position(ofLoaded index: Int) -> Int? {
    let location: Tree<OrderEdit>.Location = location(ofLoaded: index)
    return location.value?.gap == index ? nil : index + location.weightBefore
  }

  /// The edit that removes a loaded row, or where that edit would go.
  private func location(ofLoaded index: Int) -> Tree<OrderEdit>.Location {
    edits.first { edit, _ in edit.gap > index || (edit.gap == index && edit.added == nil) }
  }

  private func location(of added: Added) -> Tree<OrderEdit>.Location {
    edits.first { edit, _ in
      guard edit.gap == added.gap, let other = edit.added else { return edit.gap >= added.gap }
      return other === added || (other.group, other.key) >= (added.group, added.key)
    }
  }

  private func location(ofRow row: Int64) -> Tree<Added>.Location {
    addedByRow.first { added, _ in added.row >= row }
  }

  private func location(of id: RowID, row: Int64) -> Tree<Added>.Location {
    addedByID.first { added, _ in (added.id, added.row) >= (id, row) }
  }

  // MARK: Editing

  /// Thrown when the order and the store disagree, as when a computed sort key depends on something
  /// other than the row.
  struct OutOfStep: Error {}

  mutating func remove(row: Int64) throws {
    guard let position = position(ofRow: row) else { return }
    let (added, index): (Added?, Int) = find(position)
    if let added {
      guard added.row == row else { throw OutOfStep() }
      edits.remove(at: location(of: added).index)
      addedByRow.remove(at: location(ofRow: row).index)
      addedByID.remove(at: location(of: added.id, row: row).index)
    } else {
      guard loaded.position(ofRow: row) == index else { throw OutOfStep() }
      edits.insert(
        OrderEdit(gap: index, added: nil), weight: -1, at: location(ofLoaded: index).index)
    }
    let section: Tree<Group>.Location = section(holding: position)
    if section.weight == 1 {
      sections.remove(at: section.index)
    } else {
      sections.addWeight(-1, at: section.index)
    }
  }

  /// How many rows stand before a place, by binary search in its section. `keyOfRow` reads a loaded
  /// row's key from the store, so every row that has been written since must be removed first.
  /// With `orAt`, a row at the place itself counts too.
  func count(before place: RowPlace, orAt: Bool = false, keyOfRow: (Int64) throws -> SortKey?)
    throws -> Int
  {
    let section: Tree<Group>.Location = section(of: place.group)
    var low: Int = section.weightBefore
    var high: Int = section.weightBefore + section.weight
    while low < high {
      let middle: Int = (low + high) / 2
      let (added, index): (Added?, Int) = find(middle)
      guard let key = try added?.key ?? keyOfRow(loaded.rows.numbers[index]) else {
        throw OutOfStep()
      }
      if orAt ? key <= place.key : key < place.key { low = middle + 1 } else { high = middle }
    }
    return low
  }

  /// Inserts a row at its place. `group` becomes the row's section if there is none yet, and must
  /// have the same key as the group of the row's place.
  mutating func insert(_ placed: PlacedRow, group: Group, keyOfRow: (Int64) throws -> SortKey?)
    throws
  {
    let section: Tree<Group>.Location = section(of: group)
    let low: Int = try count(before: placed.place, keyOfRow: keyOfRow)
    // The row shares the gap of an added row before it, or takes the gap after a loaded one.
    let previous: (added: Added?, index: Int)? = low == 0 ? nil : find(low - 1)
    let added = Added(placed, gap: previous.map { $0.added?.gap ?? $0.index + 1 } ?? 0)
    edits.insert(OrderEdit(gap: added.gap, added: added), weight: 1, at: location(of: added).index)
    addedByRow.insert(added, at: location(ofRow: added.row).index)
    addedByID.insert(added, at: location(of: added.id, row: added.row).index)
    if section.value == nil {
      sections.insert(group, weight: 1, at: section.index)
    } else {
      sections.addWeight(1, at: section.index)
    }
    guard position(of: added) == low else { throw OutOfStep() }
  }
}
