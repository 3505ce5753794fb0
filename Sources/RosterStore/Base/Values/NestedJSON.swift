import Foundation

extension JSONEncoder {
  /// Writes a nested value.
  package static var nested: JSONEncoder {
    let encoder = JSONEncoder()
    encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
    encoder.nonConformingFloatEncodingStrategy = .convertToString(
      positiveInfinity: "inf", negativeInfinity: "-inf", nan: "nan")
    return encoder
  }

  /// The JSON of a nested value.
  ///
  /// JSON has no numbers that are not finite, so they are written as `"inf"`, `"-inf"` and `"nan"`.
  /// A real string with the same letters gets its first letter escaped, so that a decoder does not
  /// take it for a number.
  func nestedText(of value: any Encodable) throws -> String {
    let data: Data = try encode(value)
    guard ["nan\"", "inf\""].contains(where: { data.range(of: Data($0.utf8)) != nil }) else {
      return String(decoding: data, as: UTF8.self)
    }
    // Encode again with a unique mark on the numbers. What is then unmarked, and is not a key, is a
    // real string. Escape those, and remove the marks.
    let mark: String = UUID().uuidString
    let marking: JSONEncoder = .nested
    marking.nonConformingFloatEncodingStrategy = .convertToString(
      positiveInfinity: "inf\(mark)", negativeInfinity: "-inf\(mark)", nan: "nan\(mark)")
    return String(decoding: try marking.encode(value), as: UTF8.self)
      .replacing(#/"(-?)(nan|inf)"(?!:)/#) {
        "\"\($0.1)\($0.2 == "nan" ? #"\u006ean"# : #"\u0069nf"#)\""
      }
      .replacing(mark, with: "")
  }
}

extension JSONDecoder {
  /// Reads a nested value.
  package static var nested: JSONDecoder {
    let decoder = JSONDecoder()
    decoder.nonConformingFloatDecodingStrategy = .convertFromString(
      positiveInfinity: "inf", negativeInfinity: "-inf", nan: "nan")
    return decoder
  }
}
