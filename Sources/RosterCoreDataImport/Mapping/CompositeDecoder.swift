import RosterStore

/// Reads a struct or an enum from the columns of a composite attribute.
///
/// A struct has an element for each property. An enum with raw values has a single element. Any
/// other enum has an element for each case, and only the current case's element is filled.
struct CompositeDecoder: Decoder {
  /// One row's values that are not NULL.
  final class CompositeCells {
    /// The values, by column name.
    let values: [String: SQLValue]
    /// The columns that have been decoded so far.
    var read: Set<String> = []

    init(_ values: [String: SQLValue]) { self.values = values }
  }

  let property: PlacedProperty
  let cells: CompositeCells
  /// The value at this place in a model made by `init()`. It is used for an element that is
  /// missing, or that is nil where the property is not optional.
  let initialValue: () -> Any?

  var codingPath: [any CodingKey] { [] }
  var userInfo: [CodingUserInfoKey: Any] { [:] }

  /// The leaves that hold a value.
  var filled: [PlacedProperty] {
    property.leaves.filter { cells.values[$0.column?.sqlName ?? ""] != nil }
  }

  /// The elements that hold a value and have not been decoded.
  var unread: [PlacedProperty] { filled.filter { !cells.read.contains($0.column?.sqlName ?? "") } }

  /// The value in the form in which Roster stores it.
  func stored(as codec: Codec) throws -> SQLValue {
    do {
      guard let type = codec.type as? any Decodable.Type else { throw Misfit() }
      // A composite with one element of its own name may hold the whole value there, as bytes.
      if property.leaves.count == 1, let column = property.leaves[0].column,
        property.leaves[0].name == property.name,
        let cell = cells.values[column.sqlName],
        let whole = try? codec.converting(cell, declared: column.type)
      {
        cells.read.insert(column.sqlName)
        return whole
      }
      return try codec.encode(decode(type))
    } catch let error where !(error is Misfit) {
      throw Misfit("its elements \(property.elements.map(\.name)) do not decode as \(codec.type)")
    }
  }

  func container<Key: CodingKey>(keyedBy type: Key.Type) -> KeyedDecodingContainer<Key> {
    // An enum case with no payload has a column but no value to decode. So count the column as read
    // when its container is asked for.
    if let column = property.column { cells.read.insert(column.sqlName) }
    return KeyedDecodingContainer(KeyedElements(decoder: self))
  }

  func unkeyedContainer() throws -> any UnkeyedDecodingContainer {
    throw Misfit("it is a composite attribute, which takes a struct or an enum")
  }

  func singleValueContainer() -> any SingleValueDecodingContainer { self }

  private struct KeyedElements<Key: CodingKey>: KeyedDecodingContainerProtocol {
    let decoder: CompositeDecoder

    var codingPath: [any CodingKey] { [] }

    var allKeys: [Key] {
      decoder.property.elements.compactMap { Key(stringValue: $0.name) }
        .filter { element($0)?.decodeNil() == false }
    }

    func contains(_ key: Key) -> Bool { element(key) != nil || initialValue(key) != nil }
    func decodeNil(forKey key: Key) -> Bool { element(key)?.decodeNil() ?? !contains(key) }

    func decode<T: Decodable>(_ type: T.Type, forKey key: Key) throws -> T {
      let element: CompositeDecoder? = element(key)
      if element?.decodeNil() != false, let initial = initialValue(key), let value = initial as? T {
        return value
      }
      guard let element else { throw missing(key.stringValue) }
      return try element.decode(type)
    }

    func nestedContainer<N: CodingKey>(keyedBy type: N.Type, forKey key: Key) throws
      -> KeyedDecodingContainer<N>
    { try superDecoder(forKey: key).container(keyedBy: type) }

    func nestedUnkeyedContainer(forKey key: Key) throws -> any UnkeyedDecodingContainer {
      try superDecoder(forKey: key).unkeyedContainer()
    }

    func superDecoder() -> any Decoder { decoder }

    func superDecoder(forKey key: Key) throws -> any Decoder {
      guard let element = element(key) else { throw missing(key.stringValue) }
      return element
    }

    private func element(_ key: Key) -> CompositeDecoder? {
      decoder.property.elements.first { $0.name == key.stringValue }.map {
        CompositeDecoder(property: $0, cells: decoder.cells) { initialValue(key) }
      }
    }

    private func initialValue(_ key: Key) -> Any? {
      let mirror: Mirror? = decoder.initialValue().map(Mirror.init(reflecting:))
      return mirror?.children.first { $0.label == key.stringValue }.flatMap { unwrapped($0.value) }
    }

    private func missing(_ name: String) -> Misfit {
      Misfit("it has no element \(name), only \(decoder.property.elements.map(\.name))")
    }
  }
}

extension CompositeDecoder: SingleValueDecodingContainer {
  func decodeNil() -> Bool { filled.isEmpty }

  func decode<T: Decodable>(_ type: T.Type) throws -> T {
    guard withoutOptional(type) == type, let codec = Codec.of(type) else {
      return try T(from: self)
    }
    let leaves: [PlacedProperty] = property.leaves
    // Two kinds of value are read from a single column: an array, which is one blob of JSON, and a
    // raw value, which is the only element of its composite.
    guard property.elements.isEmpty || (leaves.count == 1 && codec.kind != .json),
      let column = leaves[0].column
    else {
      guard codec.kind == .json else { throw Misfit("its elements take a struct, not \(type)") }
      return try T(from: self)
    }
    let name: String = leaves[0].label
    guard let cell = cells.values[column.sqlName] else {
      throw Misfit("\(name) is nil, and its property is not optional")
    }
    cells.read.insert(column.sqlName)
    do {
      let stored: SQLValue = try codec.converting(cell, declared: column.type)
      guard let value = try codec.decode(stored) as? T else { throw Misfit() }
      return value
    } catch let misfit as Misfit {
      throw Misfit("in \(name), \(misfit.reason)")
    }
  }
}
