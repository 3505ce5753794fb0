import Foundation

/// A UUID as two numbers. A list reads a million of these as it opens, without making a string.
struct UUIDBits: Hashable, Comparable, Sendable {
  var high: UInt64
  var low: UInt64

  static func < (a: UUIDBits, b: UUIDBits) -> Bool { (a.high, a.low) < (b.high, b.low) }
}

extension UUIDBits {
  init(_ uuid: UUID) {
    let halves: (UInt64, UInt64) = unsafeBitCast(uuid.uuid, to: (UInt64, UInt64).self)
    self.init(high: UInt64(bigEndian: halves.0), low: UInt64(bigEndian: halves.1))
  }

  /// Parses the 36 characters of a UUID, in either case. Nil for any other text.
  init?(utf8 text: UnsafeRawBufferPointer) {
    guard text.count == 36, text[8] == 0x2D, text[13] == 0x2D, text[18] == 0x2D, text[23] == 0x2D
    else { return nil }
    var isValid = true
    // Turns the four hexadecimal digits at each of two offsets into 32 bits. The eight characters
    // are loaded into one word and handled together: `ones &* x` has `x` in every byte.
    @inline(__always)
    func bits(_ first: Int, _ second: Int) -> UInt64 {
      let ones: UInt64 = 0x0101_0101_0101_0101
      let word =
        UInt64(text.loadUnaligned(fromByteOffset: first, as: UInt32.self).bigEndian) << 32
        | UInt64(text.loadUnaligned(fromByteOffset: second, as: UInt32.self).bigEndian)
      // Validate. Adding `0x80 - n` to an ASCII byte sets its top bit exactly if the byte is at
      // least `n`. So `digits` has the top bit set in each byte from "0" (0x30) to "9" (0x39), and
      // `letters` in each from "a" (0x61) to "f" (0x66), once 0x20 has made it lower case. A byte
      // that is not ASCII may carry into its neighbour, but `~word` rejects it anyway.
      let lower: UInt64 = word | ones &* 0x20
      let digits: UInt64 = (word &+ ones &* 0x50) & ~(word &+ ones &* 0x46)
      let letters: UInt64 = (lower &+ ones &* 0x1F) & ~(lower &+ ones &* 0x19)
      if (digits | letters) & ~word & (ones &* 0x80) != ones &* 0x80 { isValid = false }
      // Convert. A digit's value is its low four bits. A letter has bit 6 set, and needs 9 more.
      var value: UInt64 = (word & (ones &* 0x0F)) &+ (word >> 6 & ones) &* 9
      // Pack. Each step joins neighbours: eight 4-bit values become four of 8 bits, then two of 16,
      // then one of 32.
      value = (value | value >> 4) & 0x00FF_00FF_00FF_00FF
      value = (value | value >> 8) & 0x0000_FFFF_0000_FFFF
      return (value | value >> 16) & 0xFFFF_FFFF
    }
    self.init(high: bits(0, 4) << 32 | bits(9, 14), low: bits(19, 24) << 32 | bits(28, 32))
    guard isValid else { return nil }
  }

  var uuid: UUID { UUID(uuid: unsafeBitCast((high.bigEndian, low.bigEndian), to: uuid_t.self)) }
  var text: String { uuid.uuidString }
}
