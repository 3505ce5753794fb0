import Foundation

extension SQLValue {
  /// A JSON array of integers or of text, as an array of references is stored.
  package static func list(_ ids: [SQLValue]) -> SQLValue {
    guard ids.contains(where: { $0.text != nil }),
      let data = try? JSONEncoder.nested.encode(ids.compactMap(\.text))
    else { return .text("[\(ids.map(\.label).joined(separator: ","))]") }
    return .text(String(decoding: data, as: UTF8.self))
  }

  /// The ids in a stored array of references. Nil where it is something else.
  var listed: [SQLValue]? {
    guard let data = text.map({ Data($0.utf8) }) else { return nil }
    return (try? JSONDecoder().decode([Int64].self, from: data))?.map { .integer($0) }
      ?? (try? JSONDecoder().decode([String].self, from: data))?.map { .text($0) }
  }
}
