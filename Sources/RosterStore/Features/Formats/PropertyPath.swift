/// The way from a row to the values that a dotted path names: through references to a column, and
/// then into that column's JSON.
struct PropertyPath: Sendable {
  struct Hop: Sendable {
    let column: Int
    let isList: Bool
  }

  enum PathStep: Equatable, Sendable {
    case key(String)
    /// Each element of an array.
    case each
    case element(Int)
    case lastElement
    case count
    /// UTF-16 units in text, as `NSString` counts.
    case length
    /// The raw value of a property that may be stored in its type's own form.
    case rawValue
    /// An integer's bits that this one has too. It is always the last step.
    case mask(Int64)
  }

  var hops: [Hop] = []
  var column: Int
  var steps: [PathStep] = []
  /// Of the values reached. Nil inside a nested type whose decoding did not show it.
  var codec: Codec?
  /// What makes one value of the many that the path reaches.
  var aggregate: PathAggregate?

  /// How many arrays the path goes through the elements of.
  var arrayCount: Int { hops.count(where: \.isList) + steps.count { $0 == .each } }
  /// Whether a row can have any number of values here.
  var isMany: Bool { arrayCount > 0 && aggregate == nil }
  var isCollection: Bool { codec?.type is any ListedCollection.Type }
  var columns: [Int] { hops.map(\.column) + [column] }

  /// The values in one stored value of the column. What is absent is nil, or an empty array.
  func values(in stored: SQLValue) -> [SQLValue] {
    if steps.isEmpty { return [stored] }
    if case .mask(let bits) = steps.last {
      var whole: PropertyPath = self
      whole.steps.removeLast()
      return whole.values(in: stored).map { $0.integer.map { .integer($0 & bits) } ?? .null }
    }
    if steps == [.length] { return [stored.text.map { .integer(Int64($0.utf16.count)) } ?? .null] }
    if steps == [.rawValue], let codec {
      return [(try? Codec.scalar(codec.type)?.encode(codec.decode(stored))) ?? .null]
    }
    return NestedValues.at(steps, in: stored, as: codec)
  }

  /// The values in all the stored values that one row leads to.
  func values(inAll stored: [SQLValue]) throws -> [SQLValue] {
    let values: [SQLValue] = stored.flatMap(values)
    guard let aggregate, let codec else { return values }
    return [try aggregate.value(of: values.filter { !$0.isNull }, like: codec)]
  }
}
