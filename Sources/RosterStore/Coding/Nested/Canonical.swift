import Foundation

extension Codec {
  /// The one spelling of a nested value that is a unique key: its sets are sorted, and its text is
  /// composed. A value that the type does not read whole stays as it is.
  func canonicalJSON(_ stored: SQLValue) -> SQLValue {
    guard let text = stored.text, let value = try? decode(stored),
      (try? encode(value))?.text?.utf8.sorted() == text.utf8.sorted(),
      let canonical = try? JSONEncoder.nested.nestedText(of: Canonical(value: value))
    else { return stored }
    return .text(canonical)
  }
}

/// Encodes a value as it would itself, but for the order of each set and the form of its text.
private struct Canonical: Encodable {
  let value: Any

  func encode(to encoder: any Encoder) throws {
    let type: Any.Type = type(of: value)
    if let scalar = value as? any Scalar & Encodable, type is any Scalar.Type {
      var container: any SingleValueEncodingContainer = encoder.singleValueContainer()
      if type == String.self, let text = value as? String {
        return try container.encode(text.composed)
      }
      return try container.encode(scalar)
    }
    guard let groups = unorderedGroups else {
      return try (value as? any Encodable)?.encode(to: CanonicalEncoder(base: encoder)) ?? ()
    }
    let keyed: [(text: String, group: [Canonical])] = try groups.map { group in
      let parts: [Canonical] = group.map(Canonical.init)
      return (try JSONEncoder.nested.nestedText(of: parts), parts)
    }
    try keyed.sorted { $0.text < $1.text }.flatMap(\.group).encode(to: encoder)
  }

  /// A set's elements, or the pairs of a dictionary that `Codable` writes as an array.
  private var unorderedGroups: [[Any]]? {
    guard type(of: value) is any StandardCollection.Type else { return nil }
    if let set = value as? any SetAlgebra & Sequence { return set.map { [$0] } }
    guard let dictionary = value as? any KeyedCollection,
      !(type(of: dictionary).keyType is any CodingKeyRepresentable.Type)
    else { return nil }
    return dictionary.pairs.map { [$0.key, $0.value] }
  }
}

/// Passes everything on to another encoder, with each value inside it made `Canonical`.
private struct CanonicalEncoder: Encoder, SingleValueEncodingContainer, PathlessCoder {
  let base: any Encoder

  func container<Key>(keyedBy type: Key.Type) -> KeyedEncodingContainer<Key> {
    KeyedEncodingContainer(Keyed(base: base.container(keyedBy: type)))
  }

  func unkeyedContainer() -> any UnkeyedEncodingContainer { Unkeyed(base: base.unkeyedContainer()) }
  func singleValueContainer() -> any SingleValueEncodingContainer { self }
  func encode<T: Encodable>(_ value: T) throws { try Canonical(value: value).encode(to: base) }

  func encodeNil() throws {
    var container: any SingleValueEncodingContainer = base.singleValueContainer()
    try container.encodeNil()
  }

  private struct Keyed<Key: CodingKey>: KeyedEncodingContainerProtocol, PathlessCoder {
    var base: KeyedEncodingContainer<Key>

    mutating func encodeNil(forKey key: Key) throws { try base.encodeNil(forKey: key) }

    mutating func encode<T: Encodable>(_ value: T, forKey key: Key) throws {
      try base.encode(Canonical(value: value), forKey: key)
    }

    mutating func nestedContainer<N>(keyedBy type: N.Type, forKey key: Key)
      -> KeyedEncodingContainer<N>
    {
      superEncoder(forKey: key).container(keyedBy: type)
    }

    mutating func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer {
      superEncoder(forKey: key).unkeyedContainer()
    }

    mutating func superEncoder() -> any Encoder { CanonicalEncoder(base: base.superEncoder()) }

    mutating func superEncoder(forKey key: Key) -> any Encoder {
      CanonicalEncoder(base: base.superEncoder(forKey: key))
    }
  }

  private struct Unkeyed: UnkeyedEncodingContainer, PathlessCoder {
    var base: any UnkeyedEncodingContainer
    var count: Int { base.count }

    mutating func encodeNil() throws { try base.encodeNil() }
    mutating func encode<T: Encodable>(_ value: T) throws {
      try base.encode(Canonical(value: value))
    }
    mutating func superEncoder() -> any Encoder { CanonicalEncoder(base: base.superEncoder()) }

    mutating func nestedContainer<N>(keyedBy type: N.Type) -> KeyedEncodingContainer<N> {
      superEncoder().container(keyedBy: type)
    }

    mutating func nestedUnkeyedContainer() -> any UnkeyedEncodingContainer {
      superEncoder().unkeyedContainer()
    }
  }
}
