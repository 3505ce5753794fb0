import Testing

@testable import RosterStore

extension PositionTable {
  /// Each position stands once, and a free slot ends every search.
  func checkInvariants(count: Int) {
    #expect(
      slots.count.nonzeroBitCount == 1 && slots.contains(-1)
        && slots.filter { $0 != -1 }.sorted() == Array(0..<Int32(count)))
  }
}

@Suite struct PositionTableTests {
  private func check(hashes: [UInt64]) {
    let table = PositionTable(count: hashes.count) { hashes[$0] }
    table.checkInvariants(count: hashes.count)
    let found = hashes.indices.map { wanted in table.find(hash: hashes[wanted]) { $0 == wanted } }
    let strangers = (hashes + [0, 77]).compactMap { table.find(hash: $0) { _ in false } }
    #expect(found == Array(hashes.indices) && strangers.isEmpty)
  }

  @Test(arguments: 0...5) func everyWayToCollideStillFindsEachPosition(count: Int) {
    let choices: [UInt64] = [0, 1, 1 << 32, .max]
    for pattern in 0..<1 << (2 * count) {
      check(hashes: (0..<count).map { choices[pattern >> (2 * $0) & 3] })
    }
  }

  /// With one hash for all, a run of slots is as long as it can be, and wraps around the end.
  @Test func everySizeLeavesAFreeSlot() {
    for count in 0...70 {
      check(hashes: (0..<count).map(UInt64.init))
      check(hashes: Array(repeating: UInt64(count), count: count))
    }
  }
}
