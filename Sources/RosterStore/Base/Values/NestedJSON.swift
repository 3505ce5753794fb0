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

  /// A nested value's JSON. A number that is not finite is written as `"inf"`, `"-inf"` or `"nan"`.
  /// Text with those letters gets an escape, which keeps a decoder from taking it for a number.
  func nestedText(of value: any Encodable) throws -> String {
    let data: Data = try encode(value)
    guard ["nan\"", "inf\""].contains(where: { data.range(of: Data($0.utf8)) != nil }) else {
      return String(decoding: data, as: UTF8.self)
    }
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
