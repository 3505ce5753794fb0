/// Finds the properties that a format string's dotted names stand for.
final class PropertyPathFinder {
  private let root: any Model.Type
  private var codings: [ObjectIdentifier: ModelCoding] = [:]

  init(_ root: any Model.Type) { self.root = root }

  func path(of dotted: [PathName]) throws -> PropertyPath {
    var names: ArraySlice<PathName> = dotted[...]
    let coding: ModelCoding = try coding(of: root)
    // `SELF` is the row itself, unless the model has a property of that name.
    if let first = names.first, first.text.uppercased() == "SELF",
      !coding.fields.contains(where: { $0.name == first.text })
    {
      names.removeFirst()
    }
    guard let first = names.popFirst() else {
      return PropertyPath(column: coding.id, codec: root.referenceCodec)
    }
    let column: Int = try coding.field(at: first)
    var path = PropertyPath(column: column, codec: coding.fields[column].codec)
    var mask: PathName?
    if case .mask = names.last?.selector { mask = names.popLast() }
    for name in names { path = try extend(path, by: name) }
    if path.codec?.hasOwnForm == true { path.steps.append(.rawValue) }
    if let aggregate = path.aggregate {
      guard path.arrayCount == 1, path.codec.map({ aggregate.takes($0.kind) }) ?? true else {
        throw FormatFault(
          at: first.offset, "\(aggregate.rawValue) takes a number from each element of one array.")
      }
    }
    if let mask, let step = mask.selector {
      path.codec = path.codec ?? Codec.scalar(Int64.self)
      guard path.codec?.kind == .integer, path.aggregate == nil else {
        throw FormatFault(at: mask.offset, "& must follow an integer or an option set.")
      }
      path.steps.append(step)
    }
    return path
  }

  /// The path to each element of the array that `path` ends at.
  func elements(of path: PropertyPath) throws -> PropertyPath {
    var path = path
    if path.steps.isEmpty, let target = path.codec?.target {
      path.hops.append(PropertyPath.Hop(column: path.column, isList: true))
      path.column = try coding(of: target).id
      path.codec = target.referenceCodec
    } else {
      path.steps.append(.each)
      path.codec = path.codec?.element
    }
    return path
  }

  /// Adds one name to a path: a subscript, an operator such as `@sum` or `@count`, a property of a
  /// referenced model, or a key inside a nested value.
  private func extend(_ path: PropertyPath, by name: PathName) throws -> PropertyPath {
    var path = path
    let isCount: Bool = name.text.lowercased() == "@count"
    if let selector = name.selector {
      guard path.codec == nil || (path.isCollection && !(path.codec?.type is any SetAlgebra.Type))
      else {
        throw FormatFault(at: name.offset, "This subscript must follow an array.")
      }
      path.steps.append(selector)
      path.codec = path.codec?.element
    } else if let aggregate = PathAggregate(rawValue: name.text.lowercased()) {
      guard path.isCollection || path.codec == nil, path.aggregate == nil else {
        throw FormatFault(at: name.offset, "\(name.text) must follow an array or a set.")
      }
      path = try elements(of: path)
      path.aggregate = aggregate
    } else if path.aggregate != nil, name.text.uppercased() == "SELF" {
      return path
    } else if isCount || (name.text == "length" && path.codec?.type == String.self) {
      guard !isCount || path.isCollection || path.codec == nil else {
        throw FormatFault(at: name.offset, "@count must follow an array or a set.")
      }
      path.steps.append(isCount ? .count : .length)
      path.codec = Codec.scalar(Int.self)
    } else if name.text.hasPrefix("@") {
      throw FormatFault(
        at: name.offset,
        "\(name.text.prefix(100)) is not supported. @count, @sum, @avg, @min and @max are.")
    } else if path.steps.isEmpty, let target = path.codec?.target {
      let coding: ModelCoding = try coding(of: target)
      path.hops.append(PropertyPath.Hop(column: path.column, isList: path.isCollection))
      path.column = try coding.field(at: name)
      path.codec = coding.fields[path.column].codec
    } else {
      if path.isCollection { path = try elements(of: path) }
      path.steps.append(.key(name.text))
      path.codec = try path.codec.flatMap { try NestedProbe.codec(of: name, in: $0) }
    }
    return path
  }

  private func coding(of model: any Model.Type) throws -> ModelCoding {
    let coding: ModelCoding = try codings[ObjectIdentifier(model)] ?? ModelCoding(model)
    codings[ObjectIdentifier(model)] = coding
    return coding
  }
}

extension Codec {
  /// The codec of an array's or a set's elements. Nil for any other type.
  fileprivate var element: Codec? {
    (type as? any ListedCollection.Type).flatMap { Codec.of(withoutOptional($0.elementType)) }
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
