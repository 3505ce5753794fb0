/// Turns a text into bytes that sort by Unicode's default collation, with runs of digits compared
/// as numbers and leading blanks ignored. Only equal strings share a key.
///
/// A key has the letters, then their accents, then their case, with a 0 between the parts. So
/// accents matter only where the letters are equal, and case only where the accents are too. Unless
/// the text is plain ASCII, the text itself comes last, to break any remaining tie.
///
/// Any change here needs a new `TableLayout.currentKeyVersion`.
enum NaturalKey {
  /// The collation weights of a character, or of one part of a character.
  ///
  /// The low 16 bits are the letter, the next 8 the accent, and the top 8 the variant. In each of
  /// them, 0 means that there is nothing to compare.
  struct Weight {
    let bits: UInt32

    /// It fits in one byte for ASCII's characters, and takes two for the rest.
    var letter: UInt16 { UInt16(truncatingIfNeeded: bits) }
    var accent: UInt8 { UInt8(truncatingIfNeeded: bits >> 16) }
    /// Capitals, katakana, other widths and the like.
    var variant: UInt8 { UInt8(truncatingIfNeeded: bits >> 24) }

    /// A zero before a number counts only as a variant.
    static var leadingZero: Weight { Weight(bits: 0xFF << 24) }
  }

  /// The letter weight of the digit 0. Those of 1 to 9 follow it.
  private static let zero: UInt16 = weights(of: "0")[0].letter

  static func of(_ text: String) -> [UInt8] {
    let text: String = text.composed
    var weights: [Weight] = weights(of: text.withoutLeadingBlanks)
    // ASCII text with one weight for each byte has no accents, and its key needs no tie-break.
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

  /// Computes the weights of a character that is not in the table.
  ///
  /// Han characters sort after all alphabets, the common block first, and unknown characters sort
  /// last. Within each group the order is by code point. A code point does not fit in one 16-bit
  /// weight, so it takes two: its high bits are added to the group's base, and its low 15 bits
  /// follow with the top bit set, so that the second weight always takes two bytes.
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

  /// Appends the letter weights.
  ///
  /// A run of digits is written as the weight of 0, the run's length and then the digits, so that a
  /// longer number sorts later. Leading zeros are left out, and are replaced in `weights` with
  /// `leadingZero` so that they count only as variants.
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

  /// Appends the accents or the variants, as `part` selects.
  ///
  /// Most of them are 0, so only the others are written, each after the number of zeros before it.
  /// The bytes must sort as the full list would, where an earlier nonzero value sorts later. So the
  /// gap is written as 254 minus its length, after a byte of 1 for each full 250 zeros.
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
