/// A decoder that notes what a type asks for. To let the type go on to its next property, it
/// answers with the model's own `init()` values, or with placeholders where there are none.
struct TypeProbe: Decoder, PathlessCoder {
  final class Findings {
    let model: any Model.Type
    /// More than one where an unkeyed container holds several types.
    var kinds: [String: [String]] = [:]
    var optionals: Set<String> = []
    var types: [String: Any.Type] = [:]
    var keyTypes: [String: any CodingKey.Type] = [:]

    init(model: any Model.Type) { self.model = model }
  }

  private enum Stop: Error { case noValue, wrapper }

  /// Bounds the walk through types that contain each other.
  private static let greatestDepth: Int = 24

  let findings: Findings
  let location: NestedLocation
  let initial: Any?

  /// Probes a type that stands in a property of `model`. `initial` is that property's first value.
  static func findings(of type: Any.Type, in model: any Model.Type, initial: Any? = nil) -> Findings
  {
    let probe = TypeProbe(findings: Findings(model: model), location: .init(), initial: initial)
    if let type = type as? any Decodable.Type { _ = probe.value(of: type) }
    return probe.findings
  }

  /// Notes what `type` holds, and returns a value of it if one can be had.
  func value<T: Decodable>(of type: T.Type) -> T? {
    findings.types[location.path] = findings.types[location.path] ?? type
    if let optional = type as? any AnyOptional.Type {
      findings.optionals.insert(location.path)
      if let wrapped = optional.wrappedType as? any Decodable.Type { _ = value(of: wrapped) }
      return optional.init(nilLiteral: ()) as? T
    }
    if let codec = Codec.scalar(type) {
      note(codec.kind.rawValue)
      return initial.flatMap { $0 as? T } ?? codec.placeholder()
    }
    note(nil)
    let known: T? = (initial ?? findings.model.initialValue(of: type)).flatMap { $0 as? T }
    let fallback: T? = known ?? (type as? any StandardCollection.Type).flatMap { $0.init() as? T }
    guard !location.isInside(type) else { return fallback }
    do {
      guard location.depth < TypeProbe.greatestDepth else { throw Stop.noValue }
      let made = try T(
        from: TypeProbe(findings: findings, location: location.entering(type), initial: known))
      return known ?? made
    } catch {
      // A collection has shown all there is once it has asked for an element.
      let isKnown: Bool =
        error as? Stop == .wrapper
        || type is any StandardCollection.Type && findings.kinds[location.element.path] != nil
      if !isKnown { findings.kinds[location.path + "*"] = [] }
      return fallback
    }
  }

  func container<Key: CodingKey>(keyedBy type: Key.Type) -> KeyedDecodingContainer<Key> {
    note("object")
    findings.keyTypes[location.path] = type
    return KeyedDecodingContainer(Keyed(probe: self, initials: RowEncoder.properties(of: initial)))
  }

  func unkeyedContainer() -> any UnkeyedDecodingContainer {
    note("array")
    return Unkeyed(
      element: TypeProbe(findings: findings, location: location.element, initial: nil),
      length: location.isDictionary ? 2 : 1)
  }

  func singleValueContainer() -> any SingleValueDecodingContainer { Single(probe: self) }

  private func note(_ kind: String?) {
    let kinds: [String] = findings.kinds[location.path] ?? []
    findings.kinds[location.path] = kinds + [kind].compactMap { $0 }.filter { !kinds.contains($0) }
  }

  private func required<T: Decodable>(_ type: T.Type) throws -> T {
    guard let value = value(of: type) else { throw Stop.noValue }
    return value
  }

  private struct Keyed<Key: CodingKey>: KeyedDecodingContainerProtocol, PathlessCoder {
    let probe: TypeProbe
    let initials: [String: Any]

    var allKeys: [Key] {
      probe.location.isDictionary ? [Key(stringValue: "1")].compactMap { $0 } : []
    }

    func contains(_ key: Key) -> Bool { true }

    func decodeNil(forKey key: Key) -> Bool {
      probe.findings.optionals.insert(child(key).location.path)
      return false
    }

    func decode<T: Decodable>(_ type: T.Type, forKey key: Key) throws -> T {
      try child(key).required(type)
    }

    func decodeIfPresent<T: Decodable>(_ type: T.Type, forKey key: Key) -> T? {
      decodeNil(forKey: key) ? nil : child(key).value(of: type)
    }

    func nestedContainer<N: CodingKey>(keyedBy type: N.Type, forKey key: Key)
      -> KeyedDecodingContainer<N>
    { child(key).container(keyedBy: type) }

    func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedDecodingContainer {
      child(key).unkeyedContainer()
    }

    func superDecoder() -> any Decoder { child(AnyKey(stringValue: "super")) }
    func superDecoder(forKey key: Key) -> any Decoder { child(key) }

    private func child(_ key: some CodingKey) -> TypeProbe {
      TypeProbe(
        findings: probe.findings, location: probe.location[key.stringValue],
        initial: initials[key.stringValue])
    }
  }

  private struct Unkeyed: UnkeyedDecodingContainer, PathlessCoder {
    let element: TypeProbe
    let length: Int
    var currentIndex: Int = 0

    var count: Int? { nil }
    var isAtEnd: Bool { currentIndex >= length }

    func decodeNil() -> Bool { false }
    mutating func decode<T: Decodable>(_ type: T.Type) throws -> T { try next().required(type) }
    mutating func superDecoder() -> any Decoder { next() }

    mutating func nestedContainer<N: CodingKey>(keyedBy type: N.Type) -> KeyedDecodingContainer<N> {
      next().container(keyedBy: type)
    }

    mutating func nestedUnkeyedContainer() -> any UnkeyedDecodingContainer {
      next().unkeyedContainer()
    }

    private mutating func next() -> TypeProbe {
      currentIndex += 1
      return element
    }
  }

  /// A type that wraps one value tends to parse it, so it is never given a placeholder.
  private struct Single: SingleValueDecodingContainer, PathlessCoder {
    let probe: TypeProbe

    func decodeNil() -> Bool { false }

    func decode<T: Decodable>(_ type: T.Type) throws -> T {
      _ = probe.value(of: type)
      throw Stop.wrapper
    }
  }
}

extension Codec {
  fileprivate func placeholder<T>() -> T? {
    if let value = trialValues.lazy.compactMap({ try? decode($0) }).first { return value as? T }
    // An enum that cannot list its cases. With no associated values, its first is a zero byte.
    guard T.self is any RawRepresentable.Type, _isPOD(T.self), MemoryLayout<T>.size <= 1 else {
      return nil
    }
    return withUnsafeBytes(of: UInt8(0)) { $0.loadUnaligned(as: T.self) }
  }
}
