import Foundation

/// Bytes whose order is the Finder-like order of text. Only equal strings share a key.
///
/// First come the folded characters, with each run of digits as its length and then its digits.
/// After a 1 comes what folding took out: accents, then case and leading zeros.
/// Any change here needs a new `TableLayout.currentKeyVersion`.
enum NaturalKey {
  private static let otherSymbol: UInt8 = 0x50
  private static let number: UInt8 = 0x51

  /// Controls and spaces, then punctuation in the Unicode collation order, then letters.
  private static let weights: [UInt8] = {
    var weights = [UInt8](repeating: 0, count: 128)
    let symbols: [UInt8] = [0x7F] + Array(0...0x20) + ##"_-,;:!?.'"()[]{}@*/\&#%`^+<=>|~$"##.utf8
    for (rank, byte) in symbols.enumerated() { weights[Int(byte)] = UInt8(rank + 2) }
    for letter in 0..<26 {
      weights[0x41 + letter] = UInt8(0x60 + letter)
      weights[0x61 + letter] = UInt8(0x60 + letter)
    }
    return weights
  }()

  static func of(_ text: String) -> [UInt8] {
    var text: String = text.composed
    var key: [UInt8] = []
    key.reserveCapacity(text.utf8.count + 16)
    if text.isASCII {
      text.withUTF8 { bytes in
        appendWeights(of: bytes, to: &key)
        key.append(1)
        appendCapitalsAndZeros(of: bytes, to: &key)
      }
    } else {
      unified(text.folded).withUnsafeBufferPointer { appendWeights(of: $0, to: &key) }
      let decomposed: String = text.decomposedStringWithCanonicalMapping
      key += [1, 0xFF] + decomposed.lowercased().utf8 + [0]
      // Inverted, so that lower case comes first.
      key += text.utf8.lazy.map { ~$0 }
    }
    return key
  }

  /// UTF-8 with every script's digits as ASCII, katakana as hiragana, and 0xFF before a symbol.
  private static func unified(_ text: String) -> [UInt8] {
    var bytes: [UInt8] = []
    for scalar in text.unicodeScalars {
      if scalar.isASCII {
        bytes.append(UInt8(scalar.value))
      } else if scalar.properties.numericType == .decimal,
        let digit = scalar.properties.numericValue
      {
        bytes.append(0x30 + UInt8(digit))
      } else if (0x30A1...0x30F6).contains(scalar.value),
        let kana = Unicode.Scalar(scalar.value - 0x60)
      {
        bytes += kana.utf8
      } else {
        if !scalar.properties.isAlphabetic { bytes.append(0xFF) }
        bytes += scalar.utf8
      }
    }
    return bytes
  }

  private static func appendWeights(of bytes: UnsafeBufferPointer<UInt8>, to key: inout [UInt8]) {
    let weights = weights
    var index = 0
    while index < bytes.count {
      let byte: UInt8 = bytes[index]
      guard isDigit(byte) else {
        key.append(byte < 0x80 ? weights[Int(byte)] : byte == 0xFF ? otherSymbol : byte)
        index += 1
        continue
      }
      while isLeadingZero(bytes, index) { index += 1 }
      let start: Int = index
      while index < bytes.count, isDigit(bytes[index]) { index += 1 }
      key.append(number)
      for _ in 0..<(index - start) / 255 { key.append(255) }
      key.append(UInt8((index - start) % 255))
      for digit in start..<index { key.append(bytes[digit]) }
    }
  }

  /// The gaps between capitals and leading zeros, so that the earlier one sorts later.
  private static func appendCapitalsAndZeros(
    of bytes: UnsafeBufferPointer<UInt8>, to key: inout [UInt8]
  ) {
    var gap = 0
    var isInNumber = false
    for index in bytes.indices {
      let isZero: Bool = !isInNumber && isLeadingZero(bytes, index)
      isInNumber = !isZero && isDigit(bytes[index])
      if isZero || bytes[index] &- 0x41 < 26 {
        for _ in 0..<gap / 250 { key.append(1) }
        key.append(UInt8(254 - gap % 250))
        gap = 0
      } else {
        gap += 1
      }
    }
  }

  private static func isDigit(_ byte: UInt8) -> Bool { byte &- 0x30 < 10 }

  private static func isLeadingZero(_ bytes: UnsafeBufferPointer<UInt8>, _ index: Int) -> Bool {
    bytes[index] == 0x30 && index + 1 < bytes.count && isDigit(bytes[index + 1])
  }
}
