import Testing

@testable import RosterStore

extension TextMemo {
  /// The slots in use share out the bytes exactly, and each is found by its own text.
  func checkInvariants() {
    var end = 0
    for slot in slots.filter({ $0.count >= 0 }).sorted(by: {
      ($0.start, $0.count) < ($1.start, $1.count)
    }) {
      #expect(slot.start == end)
      end += Int(slot.count)
      #expect(number(for: Array(bytes[Int(slot.start)..<end])) == slot.number)
    }
    #expect(end == bytes.count)
  }

  fileprivate func number(for text: [UInt8]) -> Int32? { text.withUnsafeBytes { self[$0] } }

  fileprivate mutating func remember(_ number: Int, for text: [UInt8]) {
    text.withUnsafeBytes { remember(Int32(number), for: $0) }
  }
}

@Suite struct TextMemoTests {
  /// Bytes are compared in three ways: below 8, up to 16, and past that.
  @Test(arguments: Array(0...26) + [256])
  func aTextIsToldFromEachThatDiffersInOneByteOrInLength(length: Int) {
    let text = [UInt8](repeating: 0, count: length)
    var memo = TextMemo()
    memo.remember(7, for: text)
    memo.checkInvariants()
    #expect(memo.number(for: text) == 7)
    var others = (0...27).filter { $0 != length }.map { [UInt8](repeating: 0, count: $0) }
    others += text.indices.map { changed in text.indices.map { $0 == changed ? 1 : 0 } }
    #expect(others.compactMap(memo.number).isEmpty)
  }

  @Test func aFullMemoForgetsButIsNeverWrong() {
    // Every text of zeros and ones, up to 12 bytes long: twice as many as there are slots.
    let texts = (0...12).flatMap { length in
      (0..<1 << length).map { bits in (0..<length).map { UInt8(bits >> $0 & 1) } }
    }
    var memo = TextMemo()
    for (number, text) in texts.enumerated() { memo.remember(number, for: text) }
    memo.checkInvariants()
    let found = texts.indices.filter { memo.number(for: texts[$0]) != nil }
    #expect(found.allSatisfy { memo.number(for: texts[$0]) == Int32($0) })
    #expect((2048...4099).contains(found.count))
  }

  @Test func aLongTextIsNotKept() {
    var memo = TextMemo()
    memo.remember(1, for: Array(repeating: 1, count: 257))
    #expect(memo.bytes.isEmpty && memo.number(for: Array(repeating: 1, count: 257)) == nil)
  }
}
