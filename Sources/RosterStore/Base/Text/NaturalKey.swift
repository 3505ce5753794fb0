/// Bytes whose order is Unicode's default collation, with runs of digits compared as numbers and
/// leading blanks left out. Only equal strings share a key.
///
/// First come the letters, then their accents, then their case, each part ended by a 0. Last, where
/// those do not tell all, comes the text itself.
/// Any change here needs a new `TableLayout.currentKeyVersion`.
enum NaturalKey {
  /// What a character, or a part of one, weighs. 0 is nothing special, in each part.
  struct Weight {
    let bits: UInt32

    /// One byte for ASCII's characters, and two for the rest.
    var letter: UInt16 { UInt16(truncatingIfNeeded: bits) }
    var accent: UInt8 { UInt8(truncatingIfNeeded: bits >> 16) }
    /// Capitals, katakana, other widths and the like.
    var variant: UInt8 { UInt8(truncatingIfNeeded: bits >> 24) }

    /// A zero before a number counts only as a variant.
    static var leadingZero: Weight { Weight(bits: 0xFF << 24) }
  }

  /// The letter weight of 0. The other digits follow it.
  private static let zero: UInt16 = weights(of: "0")[0].letter

  static func of(_ text: String) -> [UInt8] {
    let text: String = text.composed
    var weights: [Weight] = weights(of: text.withoutLeadingBlanks)
    let isPlain: Bool = weights.count == text.utf8.count && text.isASCII
    var key: [UInt8] = []
    key.reserveCapacity((isPlain ? 1 : 3) * text.utf8.count + 16)
    appendLetters(of: &weights, to: &key)
    key.append(0)
    if !isPlain { appendExceptions(in: weights, to: &key) { $0.accent } }
    key.append(0)
    appendExceptions(in: weights, to: &key) { $0.variant }
    if !isPlain {
      key.append(0)
      key += text.utf8
    }
    return key
  }

  private static func weights(of text: String) -> [Weight] {
    let table: ScalarTable = .collation
    var text: String = text
    var weights: [Weight] = []
    weights.reserveCapacity(text.utf8.count)
    text.withUTF8 { text in
      var index = 0
      while index < text.count {
        var first: Int = index
        if let listed = table.read(text, at: &index) {
          for position in listed { weights.append(Weight(bits: table.values[position])) }
        } else {
          appendWeights(ofUnlisted: text.scalar(at: &first), to: &weights)
        }
      }
    }
    return weights
  }

  /// Han characters follow all alphabets, by code point, the common ones first. Then comes the unknown.
  private static func appendWeights(ofUnlisted scalar: UInt32, to weights: inout [Weight]) {
    let block: UInt32 =
      switch scalar {
      case 0x4E00...0x9FFF: 0xFB40
      case 0x3400...0x4DBF, 0x20000...0x3FFFF: 0xFB80
      default: 0xFBC0
      }
    weights.append(Weight(bits: block + scalar >> 15))
    weights.append(Weight(bits: scalar & 0x7FFF | 0x8000))
  }

  /// A number is its length and then its digits. Leading zeros are marked in `weights`.
  private static func appendLetters(of weights: inout [Weight], to key: inout [UInt8]) {
    let zero: UInt16 = zero
    func isDigit(_ index: Int) -> Bool {
      index < weights.count && weights[index].letter &- zero < 10
    }
    var index = 0
    while index < weights.count {
      guard isDigit(index) else {
        let letter: UInt16 = weights[index].letter
        if letter > 0xFF { key.append(UInt8(letter >> 8)) }
        if letter > 0 { key.append(UInt8(truncatingIfNeeded: letter)) }
        index += 1
        continue
      }
      while weights[index].letter == zero, isDigit(index + 1) {
        weights[index] = .leadingZero
        index += 1
      }
      let start: Int = index
      while isDigit(index) { index += 1 }
      key.append(UInt8(zero))
      for _ in 0..<(index - start) / 255 { key.append(255) }
      key.append(UInt8((index - start) % 255))
      for digit in start..<index { key.append(UInt8(weights[digit].letter)) }
    }
  }

  /// Each part that is not 0, after the gap since the last. An earlier one sorts later.
  @inline(__always)
  private static func appendExceptions(
    in weights: [Weight], to key: inout [UInt8], part: (Weight) -> UInt8
  ) {
    var gap = 0
    for weight in weights {
      guard part(weight) > 0 else {
        gap += 1
        continue
      }
      for _ in 0..<gap / 250 { key.append(1) }
      key.append(UInt8(254 - gap % 250))
      key.append(part(weight))
      gap = 0
    }
  }
}
