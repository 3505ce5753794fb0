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
    // Rows keep their order, and the number stays exact in JSON.
    if kind == .integer { return .integer(Int64((hash ^ hash >> 32) & 0x1F_FFFF) << 32 &+ key) }
    // A version 8 UUID, which is one with a layout of its maker's own.
    let halves: (UInt64, UInt64) = (
      (hash & ~0xF000 | 0x8000).bigEndian, (UInt64(truncatingIfNeeded: key) | 1 << 63).bigEndian
    )
    return .text(UUID(uuid: unsafeBitCast(halves, to: uuid_t.self)).uuidString)
  }
}
