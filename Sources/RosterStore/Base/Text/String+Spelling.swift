import Foundation

extension String {
  var isASCII: Bool {
    var text: String = self
    return text.withUTF8 { $0.reduce(0, |) < 0x80 }
  }

  /// The one spelling (NFC) that all equal strings share.
  var composed: String {
    guard !isASCII, !unicodeScalars.allSatisfy(\.hasOneSpelling) else { return self }
    let composed: String = precomposedStringWithCanonicalMapping
    return composed == self ? composed : self
  }

  /// This text from its first visible character on. Sorting and first letters ignore what is
  /// before.
  var withoutLeadingBlanks: String {
    guard let first = unicodeScalars.first, first.isBlank else { return self }
    return String(unicodeScalars.drop(while: \.isBlank))
  }
}

extension Unicode.Scalar {
  /// Whether this is one of the common characters that composing never changes. Composing a text
  /// costs as much as writing a row, so text that has only these skips it.
  fileprivate var hasOneSpelling: Bool {
    switch value {
    // Latin, Greek, Cyrillic, Hebrew, Arabic and punctuation
    case ..<0x300, 0x388...0x482, 0x48A...0x52F, 0x5D0...0x5EA, 0x621...0x64A, 0x2010...0x2029: true
    // Chinese, Japanese and Korean
    case 0x3000...0x3029, 0x3041...0x3096, 0x30A0...0x30FF, 0x4E00...0x9FFF, 0xAC00...0xD7A3: true
    default: false
    }
  }

  fileprivate var isBlank: Bool {
    guard !isASCII else { return value <= 0x20 }
    return properties.isWhitespace || properties.isDefaultIgnorableCodePoint
  }
}
