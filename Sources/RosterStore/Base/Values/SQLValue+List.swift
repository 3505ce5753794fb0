import Foundation

extension SQLValue {
  /// A JSON array of integers or of text, as an array of references is stored.
  package static func list(_ ids: [SQLValue]) -> SQLValue {
    guard ids.contains(where: { $0.text != nil }),
      let data = try? JSONEncoder.nested.encode(ids.compactMap(\.text))
    else { return .text("[\(ids.map(\.label).joined(separator: ","))]") }
    return .text(String(decoding: data, as: UTF8.self))
  }

  /// If this stored array is `start` with more ids appended, the array of just those ids. Otherwise
  /// nil. It compares the JSON text, so that a long array need not be parsed.
  func list(after start: SQLValue?) -> SQLValue? {
    guard let whole = text?.utf8, let start = start?.text?.utf8, start.last == UInt8(ascii: "]"),
      whole.starts(with: start.dropLast())
    else { return nil }
    let rest: Substring.UTF8View = whole.dropFirst(start.count - 1)
    guard rest.first == UInt8(ascii: ",") else { return nil }
    return .text("[" + String(decoding: rest.dropFirst(), as: UTF8.self))
  }

  /// The elements of a stored array of references, or of texts. Nil where it is something else.
  package var listed: [SQLValue]? {
    guard let data = text.map({ Data($0.utf8) }) else { return nil }
    return (try? JSONDecoder().decode([Int64].self, from: data))?.map { .integer($0) }
      ?? (try? JSONDecoder().decode([String].self, from: data))?.map { .text($0) }
  }
}
