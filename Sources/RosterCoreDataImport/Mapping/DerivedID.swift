import Foundation
import RosterStore

/// The id of a row whose entity has no attribute for one. Any change here would make a second
/// import of a store add its rows again.
enum DerivedID {
  /// A hash of `table`, which names the store too, and then the row's `Z_PK`.
  static func of(_ key: Int64, in table: String, as kind: ColumnKind) -> SQLValue {
    // FNV-1a, as `Hasher` differs from run to run.
    let hash: UInt64 = table.utf8.reduce(0xCBF2_9CE4_8422_2325) {
      ($0 ^ UInt64($1)) &* 0x100_0000_01B3
    }
    // 21 bits of hash go above the key: rows keep their order, and 53 bits stay exact in JSON.
    if kind == .integer { return .integer(Int64((hash ^ hash >> 32) & 0x1F_FFFF) << 32 &+ key) }
    // The fixed bits mark a version 8 UUID, the version whose layout is up to its maker.
    let high: UInt64 = hash & ~0xF000 | 0x8000
    let low = UInt64(truncatingIfNeeded: key) | 1 << 63
    let bytes = unsafeBitCast((high.bigEndian, low.bigEndian), to: uuid_t.self)
    return .text(UUID(uuid: bytes).uuidString)
  }
}
