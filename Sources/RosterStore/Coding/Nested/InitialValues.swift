extension Model {
  /// A property of a fresh `init()` value.
  static func initialValue(for field: Field) -> Any? {
    PropertyCollector.properties(of: Self())[field.name].flatMap(unwrapped)
  }

  /// A fresh value of a nested type: its own `init()` if it is a model, or else the outermost one
  /// in this model's `init()` value.
  static func initialValue(of type: Any.Type) -> Any? {
    if let model = type as? any Model.Type { return model.init() }
    var level: [Any] = [Self()]
    // The bound is for a class that refers to itself.
    for _ in 0..<16 {
      level = level.filter { !($0 is any Scalar) }
        .flatMap { Mirror(reflecting: $0).children.compactMap { unwrapped($0.value) } }
      if let found = level.first(where: { Swift.type(of: $0) == type }) { return found }
    }
    return nil
  }
}

/// Takes a value apart into its properties, by coding key, without encoding them.
final class PropertyCollector: Encoder {
  private var properties: [String: Any] = [:]

  var codingPath: [any CodingKey] { [] }
  var userInfo: [CodingUserInfoKey: Any] { [:] }

  static func properties(of value: Any?) -> [String: Any] {
    let collector = PropertyCollector()
    try? (value.flatMap(unwrapped) as? any Encodable)?.encode(to: collector)
    return collector.properties
  }

  func container<Key: CodingKey>(keyedBy type: Key.Type) -> KeyedEncodingContainer<Key> {
    KeyedEncodingContainer(Container(collector: self))
  }

  // What has no key is of no use here, and a row's encoder discards it.
  func unkeyedContainer() -> any UnkeyedEncodingContainer { RowEncoder([]).unkeyedContainer() }
  func singleValueContainer() -> any SingleValueEncodingContainer {
    RowEncoder([]).singleValueContainer()
  }

  private struct Container<Key: CodingKey>: KeyedEncodingContainerProtocol {
    let collector: PropertyCollector
    var codingPath: [any CodingKey] { [] }

    func encodeNil(forKey key: Key) {}
    func encode<T: Encodable>(_ value: T, forKey key: Key) {
      collector.properties[key.stringValue] = value
    }

    func nestedContainer<N: CodingKey>(keyedBy type: N.Type, forKey key: Key)
      -> KeyedEncodingContainer<N>
    { superEncoder().container(keyedBy: type) }

    func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer {
      collector.unkeyedContainer()
    }

    func superEncoder() -> any Encoder { PropertyCollector() }
    func superEncoder(forKey key: Key) -> any Encoder { superEncoder() }
  }
}
