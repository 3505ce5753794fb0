/// Learns the type of a property inside a nested type, such as `zip` in `address.zip`.
///
/// A filter has no stored value to look at, so this decoder runs the nested type's `init(from:)`
/// until that asks for the property, and throws the type that it asked for. Properties that come
/// earlier get nil if they are optional, and otherwise a dummy value. If no dummy value can be made
/// for one, the type stays unknown.
struct NestedProbe: Decoder, PathlessCoder {
  private enum Finding: Error {
    case property(Any.Type)
    case noSuchKey
    case unknown
  }

  /// The property to find. Nil while the probe is making a dummy value.
  private let name: String?
  private let depth: Int

  /// The codec of the property `name` in `owner`. Nil if decoding does not get far enough to show
  /// its type. Throws if there is no such property.
  static func codec(of name: PathName, in owner: Codec) throws -> Codec? {
    if let dictionary = owner.type as? any KeyedCollection.Type {
      return Codec.of(withoutOptional(dictionary.elementType))
    }
    guard owner.target == nil else {
      throw FormatFault(at: name.offset, "A reference inside a nested value cannot be followed.")
    }
    do {
      guard owner.kind == .json, let type = owner.type as? any Decodable.Type else {
        throw Finding.noSuchKey
      }
      _ = try type.init(from: NestedProbe(name: name.text, depth: 0))
    } catch Finding.property(let type) {
      return Codec.of(withoutOptional(type))
    } catch Finding.noSuchKey {
      throw FormatFault(
        at: name.offset, "\(owner.type) has no stored property \"\(name.text.prefix(100))\".")
    } catch {}
    return nil
  }

  func container<Key: CodingKey>(keyedBy type: Key.Type) throws -> KeyedDecodingContainer<Key> {
    if let name, Key(stringValue: name) == nil { throw Finding.noSuchKey }
    return KeyedDecodingContainer(ProbedProperties(probe: self))
  }

  func unkeyedContainer() throws -> any UnkeyedDecodingContainer {
    throw name == nil ? Finding.unknown : Finding.noSuchKey
  }

  func singleValueContainer() throws -> any SingleValueDecodingContainer { throw Finding.unknown }

  private func dummyValue<T: Decodable>() throws -> T {
    guard depth < Limits.formatPath, let codec = Codec.of(T.self) else { throw Finding.unknown }
    for trial in codec.trialValues {
      if let value = (try? codec.decode(trial)).flatMap({ $0 as? T }) { return value }
    }
    if let empty = (T.self as? any StandardCollection.Type)?.init() as? T { return empty }
    return try T(from: NestedProbe(name: nil, depth: depth + 1))
  }

  private struct ProbedProperties<Key: CodingKey>: KeyedDecodingContainerProtocol, PathlessCoder {
    let probe: NestedProbe
    var allKeys: [Key] { [] }

    func contains(_ key: Key) -> Bool { key.stringValue == probe.name }
    func decodeNil(forKey key: Key) -> Bool { !contains(key) }

    func decode<T: Decodable>(_ type: T.Type, forKey key: Key) throws -> T {
      if contains(key) { throw Finding.property(T.self) }
      return try probe.dummyValue()
    }

    func nestedContainer<N: CodingKey>(keyedBy: N.Type, forKey: Key) throws
      -> KeyedDecodingContainer<N>
    { throw Finding.unknown }

    func nestedUnkeyedContainer(forKey: Key) throws -> any UnkeyedDecodingContainer {
      throw Finding.unknown
    }

    func superDecoder() throws -> any Decoder { throw Finding.unknown }
    func superDecoder(forKey: Key) throws -> any Decoder { throw Finding.unknown }
  }
}
