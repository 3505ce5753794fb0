import Foundation
import RosterSQLite

/// The UTF-8 of a folded text.
typealias FoldedBytes = UnsafeBufferPointer<UInt8>

extension UInt8 {
  /// Folding turns the curly apostrophes into this one.
  static let apostrophe: UInt8 = .init(ascii: "'")

  /// Whether it is white space. Folding leaves none outside ASCII.
  var isBlank: Bool { self == 0x20 || (0x09...0x0D).contains(self) }

  fileprivate var continuesScalar: Bool { self & 0xC0 == 0x80 }
}

extension FoldedBytes {
  func offset(of byte: UInt8, from start: Int) -> Int? {
    guard let base = baseAddress, start < count else { return nil }
    return memchr(base + start, Int32(byte), count - start).map {
      UnsafeRawPointer($0) - UnsafeRawPointer(base)
    }
  }

  func offset(of word: [UInt8], from start: Int) -> Int? {
    guard let base = baseAddress, start < count else { return nil }
    return memmem(base + start, count - start, word, word.count).map {
      UnsafeRawPointer($0) - UnsafeRawPointer(base)
    }
  }

  /// Whether the byte at an offset belongs to a letter, a digit or a mark. False outside the text.
  func isInWord(at offset: Int) -> Bool {
    guard indices.contains(offset) else { return false }
    let byte: UInt8 = self[offset]
    guard byte >= 0x80 else {
      return (UInt8(ascii: "a")...UInt8(ascii: "z")).contains(byte)
        || (UInt8(ascii: "0")...UInt8(ascii: "9")).contains(byte)
    }
    var start: Int = offset
    while start > 0, self[start].continuesScalar { start -= 1 }
    // Another program may have spoilt the stored bytes.
    guard start + (~self[start]).leadingZeroBitCount <= count,
      let properties = Unicode.Scalar(scalar(at: &start))?.properties
    else { return false }
    return properties.isAlphabetic || properties.isGraphemeExtend
  }
}
