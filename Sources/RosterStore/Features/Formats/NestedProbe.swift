/// Learns the type of one property that a format string names inside a nested type. A filter has no
/// stored value to look at, so the type is decoded until it asks for that property. The ones before
/// it are nil if they are optional, and else stand-ins. It gives up at one that has no stand-in.
struct NestedProbe: Decoder, PathlessCoder {
  private enum Finding: Error {
    case property(Any.Type)
    case noSuchKey
    case unknown
  }

  /// Nil while it makes a stand-in.
  private let name: String?
  private let depth: Int

  /// Nil where the key exists, but decoding does not get as far as its type.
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

  private func standIn<T: Decodable>() throws -> T {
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
      return try probe.standIn()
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
