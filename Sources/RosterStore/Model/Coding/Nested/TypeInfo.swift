/// What tracing needs to know about a type. It is cached, because each cast takes a microsecond.
final class TypeInfo: Sendable {
  /// The type's name, with the names of the types that enclose it. The module is left out, and so
  /// is the address that Swift prints for a private scope. The name is therefore the same in every
  /// launch of an app and of its extensions.
  let shape: Shape
  /// The kind of a scalar. Nil for any other type.
  let kind: ColumnKind?
  let isCollection: Bool
  let isDictionary: Bool
  let isSet: Bool
  let isReference: Bool
  /// The cases of an enum with no payloads. Nil for any other type.
  let cases: EnumCases?

  private static let known: Locked<[ObjectIdentifier: TypeInfo]> = .init([:])

  static func of(_ type: Any.Type) -> TypeInfo {
    known.withLock { known in
      if let info = known[ObjectIdentifier(type)] { return info }
      let info = TypeInfo(type)
      known[ObjectIdentifier(type)] = info
      return info
    }
  }

  private init(_ type: Any.Type) {
    let scopes = #/\(unknown context at [^)]*\)\.|\(extension in [^)]*\):/#
    let module = #/(^|[<( ])[^<>(),. ]+\./#
    let name: String = String(reflecting: type).replacing(scopes, with: "").replacing(module) {
      $0.1
    }
    kind = (type as? any Scalar.Type)?.kind
    shape = kind.map { .scalar($0, type: name) } ?? Shape(name)
    isCollection = type is any StandardCollection.Type
    isDictionary = type is any KeyedCollection.Type
    isSet = isCollection && type is any SetAlgebra.Type
    isReference = type is any AnyReference.Type
    func listCases<T>(_ type: T.Type) -> EnumCases? { EnumCases(of: type) }
    cases =
      kind == nil && !(type is any AnyOptional.Type) ? _openExistential(type, do: listCases) : nil
  }
}
