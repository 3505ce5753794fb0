/// The integer keys of the rows that a query found.
///
/// Where the keys are close together it is a bitmap, which even for a million rows stays in the
/// processor's cache. A key's offset from `lowest` picks its bit: `offset >> 6` is the word, and
/// the low six bits are the place in that word. `&<<` and `&>>` use only those six bits of a shift,
/// so no mask is needed.
///
/// - Complexity: O(n) to build, and O(1) to ask.
struct RowSet: Sendable {
  private let lowest: Int64
  private var bits: [UInt64] = []
  private var sparse: RowFinder?

  init(_ numbers: [Int64]) {
    lowest = numbers.min() ?? 0
    let span = UInt64(bitPattern: (numbers.max() ?? 0) &- lowest)
    // A bitmap may take one word for each key, plus half a megabyte.
    guard span < 64 * numbers.count + 1 << 22 else {
      sparse = RowFinder(numbers)
      return
    }
    bits = [UInt64](repeating: 0, count: Int(span >> 6) + 1)
    bits.withUnsafeMutableBufferPointer { [lowest] bits in
      for number in numbers { bits[Int((number - lowest) >> 6)] |= 1 &<< UInt64(number - lowest) }
    }
  }

  func contains(_ number: Int64) -> Bool {
    guard !bits.isEmpty else { return sparse?.position(of: number) != nil }
    let offset = UInt64(bitPattern: number &- lowest)
    return offset >> 6 < bits.count && bits[Int(offset >> 6)] &>> offset & 1 == 1
  }
}
