import Foundation

extension String {
  var isASCII: Bool {
    var text: String = self
    return text.withUTF8 { $0.reduce(0, |) < 0x80 }
  }

  /// The one spelling (NFC) that all equal strings share.
  var composed: String {
    guard !isASCII else { return self }
    let composed: String = precomposedStringWithCanonicalMapping
    return composed == self ? composed : self
  }

  /// This text with case, accents and width taken out.
  ///
  /// Foundation's `folding` leaves `ł` and `ø` alone, and turns `й` into `и`, another letter.
  var folded: String {
    guard !isASCII else { return lowercased() }
    var scalars = UnicodeScalarView()
    for scalar in decomposedStringWithCompatibilityMapping.lowercased().unicodeScalars {
      if let plain = scalar.plainSpelling {
        scalars.append(contentsOf: plain.unicodeScalars)
      } else if !scalar.isAccent || (scalar == "\u{306}" && scalars.last == "и") {
        scalars.append(scalar)
      }
    }
    return String(scalars).composed
  }

  /// Appends the UTF-8 of `folded`.
  func appendFolded(to bytes: inout [UInt8]) {
    let start: Int = bytes.count
    var text: String = self
    text.withUTF8 { bytes.append(contentsOf: $0) }
    var seen: UInt8 = 0
    bytes.withUnsafeMutableBufferPointer { bytes in
      for index in start..<bytes.count {
        let byte: UInt8 = bytes[index]
        seen |= byte
        bytes[index] = byte &- 0x41 < 26 ? byte | 0x20 : byte
      }
    }
    if seen >= 0x80 { bytes.replaceSubrange(start..., with: folded.utf8) }
  }
}

extension Unicode.Scalar {
  /// Marks that readers leave out at will, and invisible ones. Vowel signs and kana voicing spell
  /// other words, and stay.
  fileprivate var isAccent: Bool {
    switch value {
    case 0x300...0x36F, 0x1AB0...0x1AFF, 0x1DC0...0x1DFF, 0x20D0...0x20FF, 0xFE20...0xFE2F: true
    case 0x591...0x5BD, 0x5BF, 0x5C1, 0x5C2, 0x5C4, 0x5C5, 0x5C7: true
    case 0x610...0x61A, 0x640, 0x64B...0x65F, 0x670: true
    case 0xAD, 0x200B, 0x200E, 0x200F, 0x2060, 0xFE00...0xFE0F, 0xFEFF: true
    default: false
    }
  }

  /// For what Unicode does not decompose, and for the quotes that keyboards curl.
  fileprivate var plainSpelling: String? {
    switch self {
    case "ß": "ss"
    case "æ": "ae"
    case "œ": "oe"
    case "ø": "o"
    case "ł": "l"
    case "đ", "ð": "d"
    case "ħ": "h"
    case "ı": "i"
    case "ŧ": "t"
    case "ə", "ǝ": "e"
    case "ς": "σ"
    case "‘", "’": "'"
    case "“", "”": "\""
    default: nil
    }
  }
}
