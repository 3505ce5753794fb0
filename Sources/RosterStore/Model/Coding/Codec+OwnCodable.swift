import Foundation

/// A property of a raw-value type is stored as its raw value. Its own `Codable` counts as well.
extension Codec {
  /// Begins the blob that holds a value's own JSON, where its raw value is not all of it.
  private static let ownFormMark: [UInt8] = Array("\0json".utf8)

  /// The codec of a model's property.
  static func property(_ type: Any.Type) -> Codec? {
    guard let codec = of(type) else { return nil }
    guard codec.kind != .json, codec.target == nil, !(type is any Scalar.Type),
      let type = type as? any (RawRepresentable & Codable).Type
    else { return codec }
    return codec.heedingCodable(of: type)
  }

  /// The JSON in a stored value, if it is in the type's own form.
  func ownForm(in stored: SQLValue) -> Data? {
    guard hasOwnForm, case .blob(let bytes) = stored, bytes.starts(with: Codec.ownFormMark) else {
      return nil
    }
    return Data(bytes.dropFirst(Codec.ownFormMark.count))
  }

  private func heedingCodable<T: RawRepresentable & Codable>(of type: T.Type) -> Codec {
    var raw = self
    let isLarger: Bool = MemoryLayout<T>.size > MemoryLayout<T.RawValue>.size || T.self is AnyClass
    // One byte is an enum with no payloads, and has no room for more.
    let hasContainer: Bool =
      MemoryLayout<T>.size > 1 && ContainerProbe.isAskedForContainer(by: type)
    raw.hasOwnForm = isLarger && hasContainer
    let mayHoldMore: Bool = isLarger || hasContainer
    let (json, bare) = (Codec.json(type), Codec.scalar(T.RawValue.self))
    return Codec(
      kind: kind, type: type,
      encode: { [raw] value in
        let stored: SQLValue = try raw.encode(value)
        guard mayHoldMore else { return stored }
        let whole: SQLValue = try json.encode(value)
        let fromRaw: SQLValue? = try? json.encode(raw.decode(stored))
        if let fromRaw, json.isSame(whole, fromRaw), raw.ownForm(in: stored) == nil {
          return stored
        }
        guard raw.hasOwnForm else { throw Misfit("it does not come back from its raw value") }
        return .blob(Codec.ownFormMark + (whole.text ?? "").utf8)
      },
      decode: { [raw] stored in
        if let own = raw.ownForm(in: stored) {
          return try json.decode(.text(String(decoding: own, as: UTF8.self)))
        }
        if let value = try? raw.decode(stored) { return value }
        // Its `init(from:)` may take a raw value that it does not know, as for an `.unknown` case.
        guard let unknown = try bare?.decode(stored) as? any Encodable else { throw Misfit() }
        return try json.decode(.text(JSONEncoder.nested.nestedText(of: unknown)))
      }, cases: cases, hasOwnForm: raw.hasOwnForm)
  }
}

/// Learns whether a type decodes itself from one value, as the standard library has raw-value types
/// do, or from several. It throws at the type's first request, and gives it no value.
private struct ContainerProbe: Decoder, PathlessCoder {
  private enum Request: Error { case container, value }

  static func isAskedForContainer(by type: any Decodable.Type) -> Bool {
    guard case .failure(let error) = Result(catching: { try type.init(from: ContainerProbe()) })
    else { return false }
    return error as? Request == .container
  }

  func container<Key>(keyedBy type: Key.Type) throws -> KeyedDecodingContainer<Key> {
    throw Request.container
  }

  func unkeyedContainer() throws -> any UnkeyedDecodingContainer { throw Request.container }
  func singleValueContainer() throws -> any SingleValueDecodingContainer { throw Request.value }
}
