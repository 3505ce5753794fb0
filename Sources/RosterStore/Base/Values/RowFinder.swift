/// Finds a row's position in an array of integer keys.
///
/// Where the keys are close together, it uses an array with a place for every key from the lowest
/// to the highest. Otherwise it uses a hash table.
///
/// - Complexity: O(n) to build, and O(1) to find.
struct RowFinder: Sendable {
  private let numbers: [Int64]
  private let lowest: Int64
  private var direct: [Int32] = []
  private var table: PositionTable?

  init(_ numbers: [Int64]) {
    self.numbers = numbers
    lowest = numbers.min() ?? 0
    let span = UInt64(bitPattern: (numbers.max() ?? 0) &- lowest)
    guard span < 4 * numbers.count + 1024 else {
      table = PositionTable(count: numbers.count) { UInt64(bitPattern: numbers[$0]) }
      return
    }
    direct = [Int32](repeating: -1, count: Int(span) + 1)
    direct.withUnsafeMutableBufferPointer { [lowest] direct in
      for position in numbers.indices { direct[Int(numbers[position] - lowest)] = Int32(position) }
    }
  }

  func contains(_ number: Int64) -> Bool { position(of: number) != nil }

  func position(of number: Int64) -> Int? {
    if let table { return table.find(hash: UInt64(bitPattern: number)) { numbers[$0] == number } }
    // As an unsigned number, the offset of a key below `lowest` is out of range too.
    let offset = UInt64(bitPattern: number &- lowest)
    return offset < direct.count && direct[Int(offset)] >= 0 ? Int(direct[Int(offset)]) : nil
  }
}
