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

  /// Turns `App.(unknown context at $55d0).Outer.Inner<Swift.Int>` into `Outer.Inner<Int>`. A regular
  /// expression would add some milliseconds to each launch.
  private static func name(of type: Any.Type) -> String {
    var full: Substring.UTF8View = runtimeName(of: type, qualified: true)[...].utf8
    var name: [UInt8] = []
    // Where the present word begins in `name`, until its first dot has ended its module.
    var wordStart: Int? = 0
    while let byte = full.first {
      if full.starts(with: "(unknown context at ".utf8) || full.starts(with: "(extension in ".utf8)
      {
        // Skip the scope, and the dot or the colon after it.
        full = full.drop { $0 != UInt8(ascii: ")") }.dropFirst(2)
        continue
      }
      full = full.dropFirst()
      if byte == UInt8(ascii: "."), let start = wordStart, start < name.count {
        name.removeSubrange(start...)
        wordStart = nil
        continue
      }
      name.append(byte)
      if "<( ".utf8.contains(byte) {
        wordStart = name.count
      } else if ">),.".utf8.contains(byte) {
        wordStart = nil
      }
    }
    return String(decoding: name, as: UTF8.self)
  }

  private init(_ type: Any.Type) {
    let name: String = TypeInfo.name(of: type)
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
