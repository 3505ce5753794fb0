extension FillingDecoder {
  struct Keyed<Key: CodingKey>: KeyedDecodingContainerProtocol {
    let decoder: FillingDecoder
    let base: KeyedDecodingContainer<AnyKey>

    var codingPath: [any CodingKey] { base.codingPath }
    var allKeys: [Key] { base.allKeys.compactMap { Key(stringValue: $0.stringValue) } }

    func contains(_ key: Key) -> Bool {
      // Of two spellings, decoding complains.
      !spellings(of: key).isEmpty
        || decoder.rules.fillsOptional(decoder.location[key.stringValue].path)
          && decoder.initialProperties[key.stringValue] != nil
    }

    func decodeNil(forKey key: Key) throws -> Bool {
      try spelling(of: key).map(base.decodeNil) ?? !contains(key)
    }

    func decode<T: Decodable>(_ type: T.Type, forKey key: Key) throws -> T {
      if let child = try child(key) { return try child.decode(type) }
      guard let initial = decoder.initialProperties[key.stringValue], let value = initial as? T
      else { throw missing(key) }
      return value
    }

    func nestedContainer<N: CodingKey>(keyedBy type: N.Type, forKey key: Key) throws
      -> KeyedDecodingContainer<N>
    { try superDecoder(forKey: key).container(keyedBy: type) }

    func nestedUnkeyedContainer(forKey key: Key) throws -> any UnkeyedDecodingContainer {
      try superDecoder(forKey: key).unkeyedContainer()
    }

    func superDecoder() throws -> any Decoder { try inner(AnyKey(stringValue: "super")) }
    func superDecoder(forKey key: Key) throws -> any Decoder { try inner(key) }

    private func inner(_ key: some CodingKey) throws -> FillingDecoder {
      guard let child = try child(key) else { throw missing(key) }
      decoder.inner.append(child)
      return child
    }

    private func child(_ key: some CodingKey) throws -> FillingDecoder? {
      try spelling(of: key).map { spelling in
        FillingDecoder(
          try base.superDecoder(forKey: spelling), rules: decoder.rules,
          location: decoder.location[key.stringValue]
        ) { [weak decoder] in decoder?.initialProperties[key.stringValue] }
      }
    }

    private func missing(_ key: some CodingKey) -> Fault {
      Fault(keys: codingPath + [key], reason: "it is missing", isMissing: true)
    }

    private func spelling(of key: some CodingKey) throws -> AnyKey? {
      let found: [AnyKey] = spellings(of: key)
      guard found.count < 2 else {
        throw Fault(
          keys: codingPath + [key],
          reason: "it is given more than once, as \(found.map(\.stringValue).sorted())")
      }
      if let key = found.first { decoder.keysRead.insert(key.stringValue) }
      return found.first
    }

    private func spellings(of key: some CodingKey) -> [AnyKey] {
      let exact = AnyKey(stringValue: key.stringValue)
      if base.contains(exact) { return [exact] }
      guard decoder.rules.matchesLoosely else { return [] }
      let wanted: String = key.stringValue.looseKey
      // A key that is another property's exact name belongs to that property.
      return base.allKeys.filter {
        Key(stringValue: $0.stringValue) == nil && $0.stringValue.looseKey == wanted
      }
    }
  }

  struct Unkeyed: UnkeyedDecodingContainer {
    let decoder: FillingDecoder
    var base: any UnkeyedDecodingContainer

    var codingPath: [any CodingKey] { base.codingPath }
    var count: Int? { base.count }
    var isAtEnd: Bool { base.isAtEnd }
    var currentIndex: Int { base.currentIndex }

    mutating func decodeNil() throws -> Bool { try base.decodeNil() }

    // An element that fails is not passed, as in Foundation: a type may try it as something else.
    mutating func decode<T: Decodable>(_ type: T.Type) throws -> T {
      var ahead: Unkeyed = self
      let value: T = try ahead.next().decode(type)
      self = ahead
      return value
    }

    mutating func nestedContainer<N: CodingKey>(keyedBy type: N.Type) throws
      -> KeyedDecodingContainer<N>
    { try superDecoder().container(keyedBy: type) }

    mutating func nestedUnkeyedContainer() throws -> any UnkeyedDecodingContainer {
      try superDecoder().unkeyedContainer()
    }

    mutating func superDecoder() throws -> any Decoder {
      let child: FillingDecoder = try next()
      decoder.inner.append(child)
      return child
    }

    private mutating func next() throws -> FillingDecoder {
      FillingDecoder(
        try base.superDecoder(), rules: decoder.rules, location: decoder.location.element)
    }
  }
}

extension String {
  /// Without case, or the marks that people put between a key's words.
  fileprivate var looseKey: String {
    String(decoding: lowercased().utf8.filter { !"_- ".utf8.contains($0) }, as: UTF8.self)
  }
}
