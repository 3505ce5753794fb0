import Foundation

/// A line or a word of a text that is being merged. Two are equal if their bytes are.
///
/// It points into the text's UTF-8, and is valid only while `TextMerge` holds that.
struct TextPiece: Hashable {
  /// A line's bytes include its line break. Among words, a line break is a word of its own.
  let bytes: UnsafeRawBufferPointer
  /// For a word, how many bytes of spaces and tabs come before it.
  var indent: Int = 0
  /// For a word, whether it is its line's first.
  var startsLine: Bool = false
  /// Whether it takes a space to tell this word from the next. Han and kana need none.
  var needsSpaces: Bool = false

  var isLineBreak: Bool { bytes.count == 1 && bytes[0] == .lineFeed }
  var isBlank: Bool { bytes.allSatisfy { $0 == .lineFeed || $0.isSpace } }

  /// The spaces and tabs before this word.
  var spaces: UnsafeRawBufferPointer {
    UnsafeRawBufferPointer(start: bytes.baseAddress.map { $0 - indent }, count: indent)
  }

  static func == (left: TextPiece, right: TextPiece) -> Bool {
    left.bytes.count == right.bytes.count && compareBytes(left.bytes, right.bytes) == 0
  }

  func hash(into hasher: inout Hasher) { hasher.combine(bytes: bytes) }

  static func lines(in text: UnsafeRawBufferPointer) -> [TextPiece] {
    guard var start = text.baseAddress else { return [] }
    let end: UnsafeRawPointer = start + text.count
    var lines: [TextPiece] = []
    while start < end {
      let lineBreak: UnsafeMutableRawPointer? = memchr(start, Int32(UInt8.lineFeed), end - start)
      let next: UnsafeRawPointer = lineBreak.map { UnsafeRawPointer($0) + 1 } ?? end
      lines.append(TextPiece(bytes: UnsafeRawBufferPointer(start: start, count: next - start)))
      start = next
    }
    return lines
  }

  /// The words of some lines. A word is whatever stands between spaces, punctuation included, so
  /// that "1,000.50" and an address are never taken apart. Each Han or kana character is a word.
  static func words(in lines: ArraySlice<TextPiece>) -> [TextPiece] {
    var words: [TextPiece] = []
    for line in lines {
      let bytes: UnsafeRawBufferPointer = line.bytes
      var end: Int = 0
      while end < bytes.count {
        var start: Int = end
        while start < bytes.count - 1, bytes[start].isSpace { start += 1 }
        let ownLength: Int? = bytes.lengthOfOwnWord(at: start)
        let next: Int = ownLength.map { start + $0 } ?? bytes.endOfSpacedWord(at: start)
        words.append(
          TextPiece(
            bytes: UnsafeRawBufferPointer(rebasing: bytes[start..<next]), indent: start - end,
            startsLine: end == 0, needsSpaces: ownLength == nil))
        end = next
      }
    }
    return words
  }
}

extension UInt8 {
  static var lineFeed: UInt8 { 0x0A }

  /// A space, a tab, or the carriage return of a Windows line break.
  fileprivate var isSpace: Bool { self == 0x20 || self == 0x09 || self == 0x0D }
}

extension UnsafeRawBufferPointer {
  fileprivate func endOfSpacedWord(at start: Int) -> Int {
    var end: Int = start + 1
    while end < count, !self[end].isSpace, lengthOfOwnWord(at: end) == nil { end += 1 }
    return end
  }

  /// The length of the character here, if it is a word by itself: a line break, Han, kana, or their
  /// punctuation. A sound mark or a variation selector after it is part of it.
  @inline(__always)
  fileprivate func lengthOfOwnWord(at start: Int) -> Int? {
    guard self[start] >= 0xE2 else { return self[start] == .lineFeed ? 1 : nil }
    let first: (value: UInt32, length: Int) = wideScalar(at: start)
    switch first.value {
    case 0x2E80...0x30FF, 0x31F0...0x31FF, 0x3400...0x9FFF, 0xF900...0xFAFF, 0x20000...0x3FFFF,
      0xFF01, 0xFF08, 0xFF09, 0xFF0C, 0xFF1A, 0xFF1B, 0xFF1F, 0xFF61...0xFF9D:
      let next: (value: UInt32, length: Int) = wideScalar(at: start + first.length)
      switch next.value {
      case 0x3099, 0x309A, 0xFF9E, 0xFF9F, 0xFE00...0xFE0F, 0xE0100...0xE01EF:
        return first.length + next.length
      default: return first.length
      }
    default: return nil
    }
  }

  /// The scalar here, if it takes three or four bytes. Otherwise zeros.
  private func wideScalar(at start: Int) -> (value: UInt32, length: Int) {
    guard start < count, self[start] >= 0xE0 else { return (0, 0) }
    let length: Int = self[start] >= 0xF0 ? 4 : 3
    var value = UInt32(self[start] & (length == 4 ? 0x07 : 0x0F))
    for index in start + 1..<Swift.min(start + length, count) {
      value = value << 6 | UInt32(self[index] & 0x3F)
    }
    return (value, length)
  }
}
