import Foundation

/// Decodes a model from a row, which has one value for each field.
///
/// This runs for every row that is read, so it is written for speed. The common types have their
/// own methods with nothing generic in them, because looking up a generic type at run time costs
/// more than reading the column. One thread uses a decoder at a time, and its properties skip
/// Swift's run-time checks for exclusive access.
final class RowDecoder: Decoder, PathlessCoder {
  @exclusivity(unchecked) private var finder: FieldFinder
  @exclusivity(unchecked) var values: [SQLValue]
  /// If set, values are read straight from this statement's row and not from `values`. The row's
  /// first column is its integer key, so each field is one column further on.
  @exclusivity(unchecked) var statement: Statement?
  /// Called with each key that the model reads, and with the type if the model asks for the value.
  /// `ModelCoding` uses it to discover fields.
  @exclusivity(unchecked) var spy: ((String, Any.Type?) -> Void)?
  /// The container from the previous row, if the decoder is reused. `keptKey` is its type of key.
  @exclusivity(unchecked) private var kept: AnyObject?
  @exclusivity(unchecked) private var keptKey: Any.Type = Never.self
  private var isReused: Bool = false
  /// The model's `CodingKeys`, once it has asked for its container.
  private(set) var keyType: (any CodingKey.Type)?

  init(_ fields: [Field], values: [SQLValue]) {
    finder = FieldFinder(fields)
    self.values = values
  }

  /// Lends a decoder that keeps its container from one row to the next.
  static func reusing<T>(for fields: [Field], _ body: (RowDecoder) throws -> T) rethrows -> T {
    let decoder = RowDecoder(fields, values: [])
    decoder.isReused = true
    // The kept container holds the decoder, so break that cycle.
    defer { decoder.kept = nil }
    return try body(decoder)
  }

  func container<Key: CodingKey>(keyedBy type: Key.Type) -> KeyedDecodingContainer<Key> {
    guard let kept, keptKey == type else { return newContainer() }
    return unsafeDowncast(kept, to: Kept<KeyedDecodingContainer<Key>>.self).get()
  }

  func unkeyedContainer() throws -> any UnkeyedDecodingContainer { throw FieldError.notFlat }
  func singleValueContainer() throws -> any SingleValueDecodingContainer {
    throw FieldError.notFlat
  }

  @inline(never)
  private func newContainer<Key: CodingKey>() -> KeyedDecodingContainer<Key> {
    let made = KeyedDecodingContainer<Key>(RowReading(decoder: self))
    if spy != nil { keyType = Key.self }
    if isReused {
      kept = Kept(made)
      keptKey = Key.self
    }
    return made
  }

  @inline(__always)
  private func value(_ index: Int) -> SQLValue { statement?[index + 1] ?? values[index] }

  // While there is a spy, an unknown key seems to hold a value, so that the model asks for its type.
  private func hasValue(_ name: String) -> Bool {
    spy?(name, nil)
    guard let index = finder.index(of: name) else { return spy != nil }
    return !(statement?.isNull(index + 1) ?? values[index].isNull)
  }

  @inline(__always)
  private func index(of name: String, _ type: Any.Type) throws -> Int {
    spy?(name, type)
    guard let index = finder.index(of: name) else {
      throw FieldError(name: name, reason: "it is read but never written")
    }
    return index
  }

  @inline(__always)
  private func scalar<S: Scalar>(_ name: String) throws -> S {
    guard let value = S(stored: value(try index(of: name, S.self))) else {
      throw FieldError(name: name)
    }
    return value
  }

  @inline(never)
  private func string(_ name: String) throws -> String {
    guard let statement else { return try scalar(name) }
    guard let text = statement.utf8(try index(of: name, String.self) + 1) else {
      throw FieldError(name: name)
    }
    return String(decoding: text, as: UTF8.self)
  }

  @inline(never) private func int(_ name: String) throws -> Int { try scalar(name) }
  @inline(never) private func double(_ name: String) throws -> Double { try scalar(name) }
  @inline(never) private func bool(_ name: String) throws -> Bool { try scalar(name) }
  @inline(never) private func date(_ name: String) throws -> Date { try scalar(name) }

  @inline(never)
  private func uuid(_ name: String) throws -> UUID {
    guard let statement else { return try scalar(name) }
    guard let bits = statement.utf8(try index(of: name, UUID.self) + 1).flatMap(UUIDBits.init)
    else { throw FieldError(name: name) }
    return bits.uuid
  }

  @inline(never)
  private func other<T>(_ name: String) throws -> T {
    let index: Int = try index(of: name, T.self)
    let stored: SQLValue = value(index)
    let value: Any? =
      stored.isNull
      ? (T.self as? any AnyOptional.Type)?.init(nilLiteral: ())
      : try? finder.fields[index].codec.decode(stored)
    guard let value, let typed = value as? T else { throw FieldError(name: name) }
    return typed
  }

  private final class Kept<Value> {
    private let value: Value

    init(_ value: Value) { self.value = value }

    /// This is not inlined, because the object already knows its value's type, and the caller would
    /// have to look it up.
    @inline(never) func get() -> Value { value }
  }

  private struct RowReading<Key: CodingKey>: KeyedDecodingContainerProtocol, PathlessCoder {
    let decoder: RowDecoder
    var allKeys: [Key] {
      decoder.finder.fields.compactMap { Key(stringValue: $0.name) }.filter(contains)
    }

    func contains(_ key: Key) -> Bool { decoder.hasValue(key.stringValue) }
    func decodeNil(forKey key: Key) -> Bool { !contains(key) }

    func decode(_: String.Type, forKey key: Key) throws -> String {
      try decoder.string(key.stringValue)
    }
    func decode(_: Int.Type, forKey key: Key) throws -> Int { try decoder.int(key.stringValue) }
    func decode(_: Double.Type, forKey key: Key) throws -> Double {
      try decoder.double(key.stringValue)
    }
    func decode(_: Bool.Type, forKey key: Key) throws -> Bool { try decoder.bool(key.stringValue) }

    func decode<T: Decodable>(_: T.Type, forKey key: Key) throws -> T {
      let name: String = key.stringValue
      if T.self == Date.self { return unsafeBitCast(try decoder.date(name), to: T.self) }
      if T.self == UUID.self { return unsafeBitCast(try decoder.uuid(name), to: T.self) }
      return try decoder.other(name)
    }

    func nestedContainer<N: CodingKey>(keyedBy type: N.Type, forKey key: Key) throws
      -> KeyedDecodingContainer<N>
    { throw FieldError.notFlat }

    func nestedUnkeyedContainer(forKey key: Key) throws -> any UnkeyedDecodingContainer {
      throw FieldError.notFlat
    }

    func superDecoder() throws -> any Decoder { throw FieldError.notFlat }
    func superDecoder(forKey key: Key) throws -> any Decoder { throw FieldError.notFlat }
  }
}
