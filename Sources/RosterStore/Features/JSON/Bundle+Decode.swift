import Foundation

extension Bundle {
  /// Decodes a JSON resource, such as `"menu.json"`. Dates are read as ISO 8601.
  public func decode<T: Decodable>(_ type: T.Type = T.self, from filename: String) throws -> T {
    guard !filename.isEmpty, let url = url(forResource: filename, withExtension: nil) else {
      throw RosterError(.notFound, "There is no \"\(filename)\" in the bundle \(bundlePath).")
    }
    return try JSONFile(url: url).read(with: .readingISODates) {
      var reader = TolerantReader(FillingDecoder.Rules(takesEmptyTextForNil: true))
      return try reader.decode(type, from: $0)
    }
  }
}
