import Foundation

/// Stands between a type and Foundation's JSON decoder. It gives a missing key its `init()` value,
/// at any depth, and pins every failure to a key.
final class FillingDecoder: Decoder {
  /// What differs between reading a resource, importing a file and migrating a nested value.
  struct Rules {
    /// A fresh value of a type, where one can be had.
    var initialValue: (Any.Type) -> Any? = { _ in nil }
    /// Whether `sent_at` serves for `sentAt`.
    var matchesLoosely: Bool = false
    /// False leaves dictionaries to Foundation, which keeps a key strategy off their keys.
    var entersDictionaries: Bool = true
    /// Whether an optional that is missing at this path takes its `init()` value, or stays nil.
    var fillsOptional: (String) -> Bool = { _ in true }
    /// Told of each path at which a value is read.
    var willRead: (String) -> Void = { _ in }
    /// Told of each path that holds a value which the type did not ask for.
    var didSkip: ((String) -> Void)?
  }

  /// A value that is missing or does not fit. It names no value.
  struct Fault: Error {
    let keys: [any CodingKey]
    let reason: String
    var isMissing: Bool = false
  }

  let base: any Decoder
  let rules: Rules
  private(set) var location: NestedLocation
  /// The object's keys that the type asked for, as the JSON spells them.
  var keysRead: Set<String> = []
  /// The decoders of containers that the type opened itself.
  var inner: [FillingDecoder] = []
  private var initialValue: () -> Any?
  private(set) lazy var initialProperties: [String: Any] = RowEncoder.properties(of: initialValue())

  var codingPath: [any CodingKey] { base.codingPath }
  var userInfo: [CodingUserInfoKey: Any] { base.userInfo }

  init(
    _ base: any Decoder, rules: Rules, location: NestedLocation = NestedLocation(),
    initialValue: @escaping () -> Any? = { nil }
  ) {
    self.base = base
    self.rules = rules
    self.location = location
    self.initialValue = initialValue
  }

  /// Parses `data`, and lends `body` the decoder of its outermost value.
  static func read<T>(
    _ data: Data, with decoder: JSONDecoder, _ body: @escaping (any Decoder) throws -> T
  ) throws -> T { try decoder.decode(Reading<T>.self, from: data, configuration: body).result }

  func decode<T: Decodable>(_ type: T.Type) throws -> T {
    do {
      rules.willRead(location.path)
      if T.self is any Scalar.Type
        || (!rules.entersDictionaries && T.self is any KeyedCollection.Type)
      {
        return try base.singleValueContainer().decode(type)
      }
      location = location.entering(type)
      initialValue = { [initialValue, rules] in initialValue() ?? rules.initialValue(type) }
      let value = try T(from: self)
      try reportSkippedKeys()
      return value
    } catch let error where !(error is Fault || error is RosterError) {
      throw fault(error, reading: type)
    }
  }

  func container<Key: CodingKey>(keyedBy type: Key.Type) throws -> KeyedDecodingContainer<Key> {
    KeyedDecodingContainer(Keyed(decoder: self, base: try base.container(keyedBy: AnyKey.self)))
  }

  func unkeyedContainer() throws -> any UnkeyedDecodingContainer {
    Unkeyed(decoder: self, base: try base.unkeyedContainer())
  }

  func singleValueContainer() -> any SingleValueDecodingContainer { self }

  private func reportSkippedKeys() throws {
    guard let didSkip = rules.didSkip else { return }
    for decoder in inner { try decoder.reportSkippedKeys() }
    guard let object = try? base.container(keyedBy: AnyKey.self) else { return }
    for key in object.allKeys.sorted(by: { $0.stringValue < $1.stringValue })
    where try !keysRead.contains(key.stringValue) && !object.decodeNil(forKey: key) {
      didSkip(location[key.stringValue].path)
    }
  }

  private func fault(_ error: any Error, reading type: Any.Type) -> Fault {
    let isText: Bool = (try? base.singleValueContainer().decode(String.self)) != nil
    let subject: String = isText ? "it is text in quotes, which" : "it"
    let reason: String =
      decodeNil()
      ? "it is null, and the property is not optional"
      : (error as? Misfit)?.reason ?? "\(subject) cannot be read as \(withoutOptional(type))"
    return Fault(keys: codingPath, reason: reason)
  }

  private struct Reading<T>: DecodableWithConfiguration {
    let result: T

    init(from decoder: any Decoder, configuration body: (any Decoder) throws -> T) throws {
      result = try body(decoder)
    }
  }
}

extension FillingDecoder: SingleValueDecodingContainer {
  func decodeNil() -> Bool { (try? base.singleValueContainer().decodeNil()) ?? false }
}
