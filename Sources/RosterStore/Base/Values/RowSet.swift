/// The integer keys of the rows that a query found. Where they are dense it is a bitmap, which for
/// a million rows stays in the processor's cache.
/// - Complexity: O(n) to build, and O(1) to ask.
struct RowSet: Sendable {
  private let lowest: Int64
  private var bits: [UInt64] = []
  private var sparse: RowFinder?

  init(_ numbers: [Int64]) {
    lowest = numbers.min() ?? 0
    let span = UInt64(bitPattern: (numbers.max() ?? 0) &- lowest)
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
