/// The way from a row to the values that a dotted path names: through references to a column, and
/// then into that column's JSON.
struct PropertyPath: Sendable {
  /// One reference to follow. `isList` is true for an array or a set of references.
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
    /// The raw value of a property whose type may be stored in a form of its own `Codable`.
    case rawValue
    /// A bitwise AND of the integer with this one. It is always the last step.
    case mask(Int64)
  }

  var hops: [Hop] = []
  /// The column in the model that the last hop leads to, or with no hops in the filter's own.
  var column: Int
  var steps: [PathStep] = []
  /// The codec of the values that the path reaches. Nil if `NestedProbe` could not learn their
  /// type.
  var codec: Codec?
  /// The operator, such as `@sum`, that reduces the path's many values to one.
  var aggregate: PathAggregate?

  /// The number of arrays whose every element the path visits.
  var arrayCount: Int { hops.count(where: \.isList) + steps.count { $0 == .each } }
  /// Whether a row can have any number of values here.
  var isMany: Bool { arrayCount > 0 && aggregate == nil }
  var isCollection: Bool { codec?.type is any ListedCollection.Type }
  var columns: [Int] { hops.map(\.column) + [column] }

  /// The values that `steps` reach inside one stored value of the column. A missing value counts as
  /// nil, and a missing array as empty.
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

  /// The values for one row, given the column's stored value in each row that its hops lead to.
  /// With an aggregate, that is a single value.
  func values(inAll stored: [SQLValue]) throws -> [SQLValue] {
    let values: [SQLValue] = stored.flatMap(values)
    guard let aggregate, let codec else { return values }
    return [try aggregate.value(of: values.filter { !$0.isNull }, like: codec)]
  }
}
