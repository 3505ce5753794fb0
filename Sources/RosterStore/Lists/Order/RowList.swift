/// Rows' integer keys and ids in flat arrays: 8 bytes a row, or 28 with UUIDs.
struct RowList: Sendable {
  let idKind: ColumnKind
  private(set) var numbers: [Int64] = []
  // The ids stay in the order in which they were read. `picking` only changes `slots`, so a list
  // that is regrouped or searched shares these arrays with the original.
  private var uuids: [UUIDBits] = []
  private var texts: [String] = []
  /// For each row, the index of its id in `uuids` or `texts`. Nil while that index is the row's own
  /// position.
  private var slots: [Int32]?

  init(idKind: ColumnKind) { self.idKind = idKind }

  var count: Int { numbers.count }

  func id(at position: Int) -> RowID {
    switch idKind {
    case .integer: .integer(numbers[position])
    case .uuid: .uuid(uuids[slot(position)])
    default: .text(texts[slot(position)])
    }
  }

  /// Reserves room, since growing by doubling would copy every row. It is safe to ask for too much,
  /// as pages that are never written take no memory.
  mutating func reserve(_ count: Int) {
    numbers.reserveCapacity(count)
    if idKind == .uuid { uuids.reserveCapacity(count) }
  }

  mutating func append(_ number: Int64, id: RowID) {
    numbers.append(number)
    switch id {
    case .integer, .misfit: return
    case .uuid(let bits): uuids.append(bits)
    case .text(let text): texts.append(text)
    }
    slots?.append(Int32(uuids.count + texts.count - 1))
  }

  /// Appends the row that a statement stands on, whose id is in its second column.
  @inline(__always)
  mutating func append(_ number: Int64, from statement: Statement) {
    assert(slots == nil, "After `picking`, each new id needs a slot.")
    numbers.append(number)
    switch idKind {
    case .integer: break
    case .uuid:
      uuids.append(statement.utf8(1).flatMap(UUIDBits.init) ?? UUIDBits(standingFor: number))
    default: texts.append(statement[1].text ?? "\0\(number)")
    }
  }

  mutating func append(contentsOf other: RowList) {
    precondition(slots == nil && other.slots == nil, "After `picking`, each new id needs a slot.")
    numbers += other.numbers
    uuids += other.uuids
    texts += other.texts
  }

  /// Reverses the order of a run of rows.
  mutating func reverse(_ run: Range<Int>) {
    precondition(slots == nil, "After `picking`, ids are not in the order of their rows.")
    numbers[run].reverse()
    if !uuids.isEmpty { uuids[run].reverse() }
    if !texts.isEmpty { texts[run].reverse() }
  }

  /// A list of the rows at these positions, in the order given. It shares this list's ids.
  /// - Complexity: O(positions).
  func picking(_ positions: [Int32]) -> RowList {
    // If most ids would go unused, copy the others. Otherwise the ids of deleted rows would never
    // be freed.
    guard positions.count >= (uuids.count + texts.count) / 2 else {
      var compact = RowList(idKind: idKind)
      for position in positions.lazy.map(Int.init) {
        compact.append(numbers[position], id: id(at: position))
      }
      return compact
    }
    var picked: RowList = self
    picked.numbers = positions.map { numbers[Int($0)] }
    guard idKind != .integer else { return picked }
    picked.slots = slots.map { slots in positions.map { slots[Int($0)] } } ?? positions
    return picked
  }

  /// Builds a hash table from id to position. Nil for integer ids, which are the integer keys.
  func makeIDTable() -> PositionTable? {
    switch idKind {
    case .integer: nil
    case .uuid: PositionTable(count: count) { uuids[slot($0)].hash }
    default: PositionTable(count: count) { UInt64(truncatingIfNeeded: texts[slot($0)].hashValue) }
    }
  }

  /// - Complexity: O(1) with a table. Without, O(n): a few milliseconds for a million rows.
  func position(of id: RowID, using table: PositionTable?) -> Int? {
    switch id {
    case .misfit: return nil
    case .integer(let number): return numbers.firstIndex(of: number)
    case .uuid(let bits):
      guard let table else { return uuids.lastIndex(of: bits).flatMap(position(ofSlot:)) }
      return table.find(hash: bits.hash) { uuids[slot($0)] == bits }
    case .text(let text):
      guard let table else { return texts.lastIndex(of: text).flatMap(position(ofSlot:)) }
      return table.find(hash: UInt64(truncatingIfNeeded: text.hashValue)) {
        texts[slot($0)] == text
      }
    }
  }

  @inline(__always)
  private func slot(_ position: Int) -> Int { slots.map { Int($0[position]) } ?? position }

  private func position(ofSlot slot: Int) -> Int? {
    slots == nil ? slot : slots?.firstIndex(of: Int32(slot))
  }
}

extension UUIDBits {
  /// Combines the two halves, which is much cheaper than `Hasher`. The low half is multiplied
  /// first, so that equal or swapped halves do not cancel out or collide.
  fileprivate var hash: UInt64 { high ^ low &* 31 }
}
