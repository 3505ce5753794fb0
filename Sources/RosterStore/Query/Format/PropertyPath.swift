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
    return NestedValues.at(steps, in: stored, as: codec)
  }
}

/// Finds the routes of a model's paths.
final class PropertyPathFinder {
  private let root: any Model.Type
  private var codings: [ObjectIdentifier: ModelCoding] = [:]

  init(_ root: any Model.Type) { self.root = root }

  func route(_ path: [PathName]) throws -> PropertyPath {
    var names: ArraySlice<PathName> = path[...]
    let coding: ModelCoding = try coding(of: root)
    if let first = names.first, first.text.uppercased() == "SELF",
      !coding.fields.contains(where: { $0.name == first.text })
    {
      names.removeFirst()
    }
    guard let first = names.popFirst() else {
      return PropertyPath(column: coding.id, codec: root.referenceCodec)
    }
    let column: Int = try coding.field(at: first)
    return try names.reduce(
      PropertyPath(column: column, codec: coding.fields[column].codec), extend)
  }

  /// The route to each element of the array that `route` ends at.
  func elements(of route: PropertyPath) throws -> PropertyPath {
    var route = route
    if route.steps.isEmpty, let target = route.codec?.target {
      route.hops.append(PropertyPath.Hop(column: route.column, isList: true))
      route.column = try coding(of: target).id
      route.codec = target.referenceCodec
    } else {
      route.steps.append(.each)
      route.codec = (route.codec?.type as? any ListedCollection.Type)
        .flatMap { Codec.of(withoutOptional($0.elementType)) }
    }
    return route
  }

  private func extend(_ route: PropertyPath, by name: PathName) throws -> PropertyPath {
    var route = route
    let isCount: Bool = name.text.lowercased() == "@count"
    if isCount || (name.text == "length" && route.codec?.type == String.self) {
      guard !isCount || route.isCollection || route.codec == nil else {
        throw FormatFault(at: name.offset, "@count must follow an array or a set.")
      }
      route.steps.append(isCount ? .count : .length)
      route.codec = Codec.scalar(Int.self)
    } else if name.text.hasPrefix("@") {
      throw FormatFault(at: name.offset, "\(name.text) is not supported. Only @count is.")
    } else if route.steps.isEmpty, let target = route.codec?.target {
      let coding: ModelCoding = try coding(of: target)
      route.hops.append(PropertyPath.Hop(column: route.column, isList: route.isCollection))
      route.column = try coding.field(at: name)
      route.codec = coding.fields[route.column].codec
    } else {
      if route.isCollection { route = try elements(of: route) }
      route.steps.append(.key(name.text))
      do {
        route.codec = try route.codec.flatMap { try NestedProbe.codec(of: name.text, in: $0) }
      } catch let misfit as Misfit {
        throw FormatFault(at: name.offset, misfit.reason)
      }
    }
    return route
  }

  private func coding(of model: any Model.Type) throws -> ModelCoding {
    let coding: ModelCoding = try codings[ObjectIdentifier(model)] ?? ModelCoding(model)
    codings[ObjectIdentifier(model)] = coding
    return coding
  }
}

extension Model {
  fileprivate static var referenceCodec: Codec? { Reference<Self>.codec }
}

extension ModelCoding {
  fileprivate func field(at name: PathName) throws -> Int {
    if let index = field(named: name.text) { return index }
    throw FormatFault(
      at: name.offset,
      """
      \(self.name) has no stored property "\(name.text.prefix(100))". \
      It has \(fields.map(\.name).joined(separator: ", ")).
      """)
  }
}
