/// A quick stand-in for a trace, which takes ten times as long as encoding: a number for each type,
/// case and key that a value holds. A value with no new fingerprint shows no new fact.
final class Fingerprints {
  private enum Form { case scalar, dictionaryOfData, other }

  private var numbers: Set<Int> = []
  private var forms: [ObjectIdentifier: Form] = [:]
  private var hasNew: Bool = false
  /// All that the values which have been added show.
  var facts: Set<Fact> = []

  /// Adds a value's fingerprints, and returns whether one was new.
  func add(_ value: any Encodable) -> Bool {
    // A type with keys of its own making has no end of them.
    if numbers.count > 10_000 { numbers = [] }
    hasNew = false
    let didWalk: Bool = (try? Walk(all: self).encode(value)) != nil
    return hasNew || !didWalk
  }

  private func note(_ hasher: Hasher) {
    if numbers.insert(hasher.finalize()).inserted { hasNew = true }
  }

  private func form(of type: Any.Type) -> Form {
    if let form = forms[ObjectIdentifier(type)] { return form }
    let key: Any.Type? = (type as? any KeyedCollection.Type)?.keyType
    let form: Form =
      type is any Scalar.Type
      ? .scalar : key == String.self || key == Int.self ? .dictionaryOfData : .other
    forms[ObjectIdentifier(type)] = form
    return form
  }

  /// Stands at one key of one type.
  private struct Walk: Encoder, SingleValueEncodingContainer, UnkeyedEncodingContainer,
    PathlessCoder
  {
    let all: Fingerprints
    var place: Hasher = .init()
    var keysAreData: Bool = false
    var count: Int { 0 }

    func encode<T: Encodable>(_ value: T) throws {
      let form: Form = all.form(of: T.self)
      var inner = Walk(all: all, keysAreData: form == .dictionaryOfData)
      inner.place.combine(ObjectIdentifier(T.self))
      if form == .other { inner.place.combine(caseName(of: value)) }
      var edge: Hasher = place
      edge.combine(inner.place.finalize())
      all.note(edge)
      if form != .scalar { try value.encode(to: inner) }
    }

    func entering(_ label: String) -> Walk {
      var inner = Walk(all: all, place: place)
      inner.place.combine(keysAreData ? "" : label)
      return inner
    }

    func encodeNil() { all.note(entering("nil").place) }
    func singleValueContainer() -> any SingleValueEncodingContainer { self }
    func unkeyedContainer() -> any UnkeyedEncodingContainer { opening("array") }
    func nestedUnkeyedContainer() -> any UnkeyedEncodingContainer { opening("array") }
    func superEncoder() -> any Encoder { entering("super") }

    func container<Key>(keyedBy type: Key.Type) -> KeyedEncodingContainer<Key> {
      all.note(place)
      return KeyedEncodingContainer(Keyed(walk: self))
    }

    func nestedContainer<Key>(keyedBy type: Key.Type) -> KeyedEncodingContainer<Key> {
      container(keyedBy: type)
    }

    private func opening(_ label: String) -> Walk {
      let inner: Walk = entering(label)
      all.note(inner.place)
      return inner
    }
  }

  private struct Keyed<Key: CodingKey>: KeyedEncodingContainerProtocol, PathlessCoder {
    let walk: Walk

    func encodeNil(forKey key: Key) { walk.entering(key.stringValue).encodeNil() }
    func encode<T: Encodable>(_ value: T, forKey key: Key) throws {
      try walk.entering(key.stringValue).encode(value)
    }
    func superEncoder() -> any Encoder { walk.superEncoder() }
    func superEncoder(forKey key: Key) -> any Encoder { walk.entering(key.stringValue) }

    func nestedContainer<N>(keyedBy type: N.Type, forKey key: Key) -> KeyedEncodingContainer<N> {
      superEncoder(forKey: key).container(keyedBy: type)
    }

    func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer {
      superEncoder(forKey: key).unkeyedContainer()
    }
  }
}
