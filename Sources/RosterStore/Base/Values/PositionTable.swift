/// A hash table that holds positions in an array which the caller owns.
///
/// A `Dictionary` of a million rows would take 32 MB, and take longer to build than the query that
/// found them. This takes 4 bytes a slot and uses no `Hasher`. An empty slot holds -1, and a
/// collision moves on to the next slot.
///
/// - Complexity: O(n) to build, and O(1) to find.
struct PositionTable: Sendable {
  let slots: [Int32]
  private let shift: UInt64

  @inline(__always)
  init(count: Int, hash: (Int) -> UInt64) {
    // Use a power of two that is more than 1.5 times `count`. Some slots then stay empty, which
    // ends every search, and `& (slots.count - 1)` wraps round to the first slot.
    let bits: Int = Int.bitWidth - (count + count / 2 + 1).leadingZeroBitCount
    let shift = UInt64(64 - bits)
    var slots = [Int32](repeating: -1, count: 1 << bits)
    slots.withUnsafeMutableBufferPointer { slots in
      for position in 0..<count {
        var slot: Int = PositionTable.slot(hash(position), shift)
        while slots[slot] >= 0 { slot = (slot + 1) & (slots.count - 1) }
        slots[slot] = Int32(position)
      }
    }
    self.slots = slots
    self.shift = shift
  }

  @inline(__always)
  func find(hash: UInt64, matches: (Int) -> Bool) -> Int? {
    var slot: Int = PositionTable.slot(hash, shift)
    while slots[slot] >= 0 {
      if matches(Int(slots[slot])) { return Int(slots[slot]) }
      slot = (slot + 1) & (slots.count - 1)
    }
    return nil
  }

  /// The first slot to try for a hash.
  ///
  /// A hash may be a plain integer key, so its bits are mixed first. Each round folds the high bits
  /// into the low ones, and multiplies by a large odd constant, which spreads each bit upwards. The
  /// top bits are then the best mixed, and `shift` keeps as many as a slot number has.
  @inline(__always)
  private static func slot(_ hash: UInt64, _ shift: UInt64) -> Int {
    let mixed: UInt64 = (hash ^ hash >> 32) &* 0x9E37_79B9_7F4A_7C15
    return Int(truncatingIfNeeded: ((mixed ^ mixed >> 29) &* 0xBF58_476D_1CE4_E5B9) &>> shift)
  }
}
