import Foundation

/// Turns a model into one value for each of its fields.
final class RowEncoder: Encoder, PathlessCoder {
  private var finder: FieldFinder
  private var values: [SQLValue] = []
  private var isFlat: Bool = true
  /// The keys that were encoded but are not among the fields.
  private(set) var unknown: [(name: String, type: Any.Type, value: Any)] = []

  init(_ fields: [Field]) { finder = FieldFinder(fields) }

  /// Takes a value apart into its properties, by coding key, without encoding them.
  static func properties(of value: Any?) -> [String: Any] {
    let encoder = RowEncoder([])
    try? (value.flatMap(unwrapped) as? any Encodable)?.encode(to: encoder)
    return Dictionary(encoder.unknown.map { ($0.name, $0.value) }) { $1 }
  }

  func values(of model: some Encodable) throws -> [SQLValue] {
    values = [SQLValue](repeating: .null, count: finder.fields.count)
    try model.encode(to: self)
    guard isFlat else { throw FieldError.notFlat }
    defer { values = [] }
    return values
  }

  func container<Key: CodingKey>(keyedBy type: Key.Type) -> KeyedEncodingContainer<Key> {
    KeyedEncodingContainer(RowWriting(encoder: self))
  }

  func unkeyedContainer() -> any UnkeyedEncodingContainer { refuseNesting() }
  func singleValueContainer() -> any SingleValueEncodingContainer { refuseNesting() }

  private func refuseNesting() -> DiscardingContainer {
    isFlat = false
    return DiscardingContainer()
  }

  @inline(__always)
  private func put<T>(_ value: T, for name: String) throws {
    guard let index = finder.index(of: name) else { return unknown.append((name, T.self, value)) }
    // The common types skip the codec, whose dynamic casts are slow. Each bit cast is to the type
    // that `T` has just been found to be.
    let direct: SQLValue? =
      if T.self == String.self {
        unsafeBitCast(value, to: String.self).stored
      } else if T.self == Int.self {
        .integer(Int64(unsafeBitCast(value, to: Int.self)))
      } else if T.self == Double.self {
        unsafeBitCast(value, to: Double.self).stored
      } else if T.self == Bool.self {
        unsafeBitCast(value, to: Bool.self).stored
      } else if T.self == Date.self {
        unsafeBitCast(value, to: Date.self).stored
      } else if T.self == UUID.self {
        unsafeBitCast(value, to: UUID.self).stored
      } else {
        nil
      }
    do {
      values[index] = try direct ?? finder.fields[index].codec.stored(value)
    } catch let misfit as Misfit {
      throw FieldError(name: name, reason: misfit.reason)
    }
  }

  private struct RowWriting<Key: CodingKey>: KeyedEncodingContainerProtocol, PathlessCoder {
    let encoder: RowEncoder

    func encodeNil(forKey key: Key) {}

    func encode<T: Encodable>(_ value: T, forKey key: Key) throws {
      try encoder.put(value, for: key.stringValue)
    }

    func nestedContainer<N: CodingKey>(keyedBy type: N.Type, forKey key: Key)
      -> KeyedEncodingContainer<N>
    { encoder.refuseNesting().nestedContainer(keyedBy: type) }

    func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer {
      encoder.refuseNesting()
    }

    func superEncoder() -> any Encoder { encoder.refuseNesting().superEncoder() }
    func superEncoder(forKey key: Key) -> any Encoder { superEncoder() }
  }

  /// A container that ignores what it is given. A row cannot hold nested containers, but the calls
  /// that ask for one cannot throw. So they get this, and `values(of:)` throws afterwards.
  private struct DiscardingContainer: UnkeyedEncodingContainer, SingleValueEncodingContainer,
    PathlessCoder
  {
    var count: Int { 0 }

    func encodeNil() {}
    func encode<T: Encodable>(_ value: T) {}
    func nestedUnkeyedContainer() -> any UnkeyedEncodingContainer { self }
    func superEncoder() -> any Encoder { RowEncoder([]) }

    func nestedContainer<N: CodingKey>(keyedBy type: N.Type) -> KeyedEncodingContainer<N> {
      superEncoder().container(keyedBy: type)
    }
  }
}
