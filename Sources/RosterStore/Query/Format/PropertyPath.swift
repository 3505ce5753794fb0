/// The way from a row to the values that a dotted path names: through references to a column, and
/// then into that column's JSON.
struct PropertyPath: Sendable {
  struct Hop: Sendable {
    let column: Int
    let isList: Bool
  }

  enum Step: Equatable, Sendable {
    case key(String)
    /// Each element of an array.
    case each
    case count
    /// UTF-16 units in text, as `NSString` counts.
    case length
    /// The raw value of a property that may be stored in its type's own form.
    case rawValue
  }

  var hops: [Hop] = []
  var column: Int
  var steps: [Step] = []
  /// Of the values reached. Nil inside a nested type whose decoding did not show it.
  var codec: Codec?

  /// Whether a row can have any number of values here.
  var isMany: Bool { hops.contains(where: \.isList) || steps.contains(.each) }
  var isCollection: Bool { codec?.type is any ListedCollection.Type }
  var columns: [Int] { hops.map(\.column) + [column] }

  /// The values in one stored value of the column. What is absent is nil, or an empty array.
  func values(in stored: SQLValue) -> [SQLValue] {
    if steps.isEmpty { return [stored] }
    if steps == [.length] { return [stored.text.map { .integer(Int64($0.utf16.count)) } ?? .null] }
    if steps == [.rawValue], let codec {
      return [(try? Codec.scalar(codec.type)?.encode(codec.decode(stored))) ?? .null]
    }
    return NestedValues.at(steps, in: stored, as: codec)
  }
}
