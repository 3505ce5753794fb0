import Foundation
import RosterStore

/// Makes the id of a row whose entity has no attribute to use as one.
///
/// Never change how it is computed, or importing a store a second time would add its rows again.
enum DerivedID {
  /// Combines a hash of `table` with the row's `Z_PK`. `table` must identify the store as well as
  /// the table.
  static func of(_ key: Int64, in table: String, as kind: ColumnKind) -> SQLValue {
    // The hash is FNV-1a, because `Hasher` gives different results in each run.
    let hash: UInt64 = table.utf8.reduce(0xCBF2_9CE4_8422_2325) {
      ($0 ^ UInt64($1)) &* 0x100_0000_01B3
    }
    // An integer id has 21 bits of the hash above 32 bits for the key. So rows keep their order,
    // and the id fits in the 53 bits that a JSON number holds exactly.
    if kind == .integer { return .integer(Int64((hash ^ hash >> 32) & 0x1F_FFFF) << 32 &+ key) }
    // The fixed bits mark a version 8 UUID, the version whose layout is up to its maker.
    let high: UInt64 = hash & ~0xF000 | 0x8000
    let low = UInt64(truncatingIfNeeded: key) | 1 << 63
    let bytes = unsafeBitCast((high.bigEndian, low.bigEndian), to: uuid_t.self)
    return .text(UUID(uuid: bytes).uuidString)
  }
}
