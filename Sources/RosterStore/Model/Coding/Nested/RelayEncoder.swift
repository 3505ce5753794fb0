/// Passes everything on to another encoder, with each value inside it put in a wrapper. The wrapper
/// can then write any value at any depth in a way of its own.
struct RelayEncoder<Wrapper: Encodable>: Encoder, SingleValueEncodingContainer, PathlessCoder {
  let base: any Encoder
  let wrap: (Any) -> Wrapper
  /// Keys that are written as `null`, if the value is written as an object.
  var nullKeys: Set<String> = []
  /// Whether a nil that `encodeIfPresent` would leave out is written as `null`.
  var writesNil: Bool = false

  func container<Key>(keyedBy type: Key.Type) -> KeyedEncodingContainer<Key> {
    var object: KeyedEncodingContainer<AnyKey> = base.container(keyedBy: AnyKey.self)
    for key in nullKeys { try? object.encodeNil(forKey: AnyKey(stringValue: key)) }
    return KeyedEncodingContainer(
      RelayedObject(base: base.container(keyedBy: type), wrap: wrap, writesNil: writesNil))
  }

  func unkeyedContainer() -> any UnkeyedEncodingContainer {
    RelayedArray(base: base.unkeyedContainer(), wrap: wrap)
  }

  func singleValueContainer() -> any SingleValueEncodingContainer { self }
  func encode<T: Encodable>(_ value: T) throws { try wrap(value).encode(to: base) }

  func encodeNil() throws {
    var container: any SingleValueEncodingContainer = base.singleValueContainer()
    try container.encodeNil()
  }

  private struct RelayedObject<Key: CodingKey>: KeyedEncodingContainerProtocol, PathlessCoder {
    var base: KeyedEncodingContainer<Key>
    let wrap: (Any) -> Wrapper
    let writesNil: Bool

    // The protocol has a separate requirement for each of these types, so each needs an overload.
    mutating func encodeIfPresent<T: Encodable>(_ value: T?, forKey key: Key) throws {
      try put(value, key)
    }
    mutating func encodeIfPresent(_ value: String?, forKey key: Key) throws { try put(value, key) }
    mutating func encodeIfPresent(_ value: Bool?, forKey key: Key) throws { try put(value, key) }
    mutating func encodeIfPresent(_ value: Double?, forKey key: Key) throws { try put(value, key) }
    mutating func encodeIfPresent(_ value: Float?, forKey key: Key) throws { try put(value, key) }
    mutating func encodeIfPresent(_ value: Int?, forKey key: Key) throws { try put(value, key) }
    mutating func encodeIfPresent(_ value: Int8?, forKey key: Key) throws { try put(value, key) }
    mutating func encodeIfPresent(_ value: Int16?, forKey key: Key) throws { try put(value, key) }
    mutating func encodeIfPresent(_ value: Int32?, forKey key: Key) throws { try put(value, key) }
    mutating func encodeIfPresent(_ value: Int64?, forKey key: Key) throws { try put(value, key) }
    mutating func encodeIfPresent(_ value: UInt?, forKey key: Key) throws { try put(value, key) }
    mutating func encodeIfPresent(_ value: UInt8?, forKey key: Key) throws { try put(value, key) }
    mutating func encodeIfPresent(_ value: UInt16?, forKey key: Key) throws { try put(value, key) }
    mutating func encodeIfPresent(_ value: UInt32?, forKey key: Key) throws { try put(value, key) }
    mutating func encodeIfPresent(_ value: UInt64?, forKey key: Key) throws { try put(value, key) }

    private mutating func put(_ value: (some Encodable)?, _ key: Key) throws {
      if let value {
        try encode(value, forKey: key)
      } else if writesNil {
        try encodeNil(forKey: key)
      }
    }

    mutating func encodeNil(forKey key: Key) throws { try base.encodeNil(forKey: key) }

    mutating func encode<T: Encodable>(_ value: T, forKey key: Key) throws {
      try base.encode(wrap(value), forKey: key)
    }

    mutating func nestedContainer<N>(keyedBy type: N.Type, forKey key: Key)
      -> KeyedEncodingContainer<N>
    {
      superEncoder(forKey: key).container(keyedBy: type)
    }

    mutating func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer {
      superEncoder(forKey: key).unkeyedContainer()
    }

    mutating func superEncoder() -> any Encoder {
      RelayEncoder(base: base.superEncoder(), wrap: wrap)
    }

    mutating func superEncoder(forKey key: Key) -> any Encoder {
      RelayEncoder(base: base.superEncoder(forKey: key), wrap: wrap)
    }
  }

  private struct RelayedArray: UnkeyedEncodingContainer, PathlessCoder {
    var base: any UnkeyedEncodingContainer
    let wrap: (Any) -> Wrapper
    var count: Int { base.count }

    mutating func encodeNil() throws { try base.encodeNil() }
    mutating func encode<T: Encodable>(_ value: T) throws { try base.encode(wrap(value)) }

    mutating func superEncoder() -> any Encoder {
      RelayEncoder(base: base.superEncoder(), wrap: wrap)
    }

    mutating func nestedContainer<N>(keyedBy type: N.Type) -> KeyedEncodingContainer<N> {
      superEncoder().container(keyedBy: type)
    }

    mutating func nestedUnkeyedContainer() -> any UnkeyedEncodingContainer {
      superEncoder().unkeyedContainer()
    }
  }
}
