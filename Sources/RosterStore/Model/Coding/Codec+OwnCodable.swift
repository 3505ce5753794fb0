import Foundation

/// A property of a raw-value type is normally stored as its raw value. But the type may have its
/// own `Codable` implementation, which writes more than the raw value, or accepts raw values that
/// `init(rawValue:)` does not. This file honours both. A value that its raw value does not fully
/// describe is stored in its own form: its JSON, in a marked blob.
extension Codec {
  /// The first bytes of a blob that holds a value in its own form.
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

  /// Wraps this codec of raw values in one that falls back on the type's own `Codable`.
  private func heedingCodable<T: RawRepresentable & Codable>(of type: T.Type) -> Codec {
    var raw = self
    // Only a class, or a type that is larger than its raw value, can hold anything more.
    let isLarger: Bool = MemoryLayout<T>.size > MemoryLayout<T.RawValue>.size || T.self is AnyClass
    // A type of one byte is an enum with no payloads, so it need not be probed.
    let hasContainer: Bool =
      MemoryLayout<T>.size > 1 && ContainerProbe.isAskedForContainer(by: type)
    raw.hasOwnForm = isLarger && hasContainer
    let mayHoldMore: Bool = isLarger || hasContainer
    let json: Codec = .json(type)
    let bare: Codec? = Codec.scalar(T.RawValue.self)
    return Codec(
      kind: kind, type: type,
      encode: { [raw] value in
        let stored: SQLValue = try raw.encode(value)
        guard mayHoldMore else { return stored }
        // The raw value is enough if the value that is made from it has the same JSON, and if it
        // cannot be mistaken for a marked blob.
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
        // `init(rawValue:)` has refused it, but `init(from:)` may accept it, as an `.unknown` case.
        guard let unknown = try bare?.decode(stored) as? any Encodable else { throw Misfit() }
        return try json.decode(.text(JSONEncoder.nested.nestedText(of: unknown)))
      }, cases: cases, hasOwnForm: raw.hasOwnForm)
  }
}

/// Finds out whether a type decodes itself from a keyed or unkeyed container, and not from a single
/// value as raw-value types do by default. It throws at the type's first request, so the type never
/// sees a made-up value.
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
