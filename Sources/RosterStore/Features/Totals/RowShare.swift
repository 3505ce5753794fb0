/// What one row adds to some totals.
struct RowShare {
  /// For each grouping, the values by which the row is grouped.
  let values: [[SortValue]]
  /// One for each measure.
  let addends: [Addend]

  /// Differs, all but certainly, between two shares that differ.
  var checksum: UInt32 {
    var hasher = Hasher()
    for values in values {
      // The elements of a set come in no fixed order, so their hashes are added.
      hasher.combine(values.reduce(0) { $0 &+ RowShare.hash(of: $1) })
    }
    for addend in addends {
      switch addend {
      case .none: hasher.combine(false)
      case .misfit: hasher.combine(true)
      case .integer(let number): hasher.combine(number)
      case .real(let number): hasher.combine(number)
      case .digits(let text): hasher.combine(text)
      case .own(let value): hasher.combine(RowShare.hash(ofAny: value.value))
      }
    }
    return UInt32(truncatingIfNeeded: hasher.finalize())
  }

  private static func hash(of value: SortValue) -> Int {
    if case .other(let other) = value { hash(ofAny: other.value) } else { value.stored.hashValue }
  }

  private static func hash(ofAny value: Any) -> Int {
    (value as? any Hashable)?.hashValue ?? String(reflecting: value).hashValue
  }
}

/// The checksum of each counted row's share, for totals that run the app's code.
///
/// A written row's old share is worked out again from its old values. If the code reads the clock,
/// as `isOverdue` would, that may not be the share that was counted, and subtracting it would leave
/// the totals wrong for good. The checksums show when that is so.
///
/// Copies of a `TotalsState` share this object. A pass that fails may leave checksums of shares that
/// were never counted, which only makes the next pass count afresh.
final class RowChecksums: Sendable {
  private let byRow: Locked<[Int64: UInt32]> = .init([:])

  /// Records a row's share, or nil if it is not counted.
  func note(_ share: RowShare?, ofRow row: Int64) { byRow.withLock { $0[row] = share?.checksum } }

  func isNoted(_ share: RowShare?, ofRow row: Int64) -> Bool {
    byRow.withLock { $0[row] } == share?.checksum
  }
}
