extension FillingDecoder {
  /// The keyed container of a `FillingDecoder`.
  struct FillingObject<Key: CodingKey>: KeyedDecodingContainerProtocol {
    let decoder: FillingDecoder
    let base: KeyedDecodingContainer<AnyKey>
    let trace: Trace?

    var codingPath: [any CodingKey] { base.codingPath }

    var allKeys: [Key] {
      // A key type that accepts an arbitrary name is not a list of properties.
      if Key(stringValue: "0") != nil { decoder.keysAreData = true }
      return base.allKeys.compactMap { Key(stringValue: $0.stringValue) }
    }

    func contains(_ key: Key) -> Bool {
      note(Trace(.null), at: key)
      // If the key is there in two spellings, `decode` will report that.
      guard spellings(of: key).isEmpty else { return true }
      // A missing key counts as present if its `init()` value is to be filled in.
      return decoder.rules.fillsOptional?(codingPath + [key], trace) != false
        && decoder.initialProperties[key.stringValue] != nil
    }

    func decodeNil(forKey key: Key) throws -> Bool {
      guard contains(key) else { return true }
      return try spelling(of: key).map(base.decodeNil) ?? false
    }

    func decode<T: Decodable>(_ type: T.Type, forKey key: Key) throws -> T {
      // As a shortcut while tracing, read a scalar without making a decoder for it. A `Float` takes
      // the long way, which notes whether it was rounded.
      if let info = trace.map({ _ in TypeInfo.of(type) }), info.kind != nil, T.self != Float.self,
        let value = try? base.decode(type, forKey: AnyKey(stringValue: key.stringValue))
      {
        note(Trace(of: info), at: key)
        return value
      }
      if let child = try child(key) {
        do {
          let value: T = try child.decode(type)
          child.noteUnread()
          note(child.trace?.simplified, at: key)
          return value
        } catch {
          // If the type catches this error and goes on, its decoder was written by hand.
          if decoder.rules.findsHandCoding { trace?.isHandCoded = true }
          guard child.isTolerant, child.isBlank, decoder.initialProperties[key.stringValue] is T
          else { throw error }
        }
      }
      // The key is missing, or is blank where the rules allow that. Use its `init()` value.
      guard let initial = decoder.initialProperties[key.stringValue], let value = initial as? T
      else { throw missing(key) }
      note(Trace(.filled), at: key)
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
      note(child.trace, at: key)
      decoder.inner.append(child)
      return child
    }

    /// A decoder for the value under a key. Nil if the key is missing.
    func child(_ key: some CodingKey) throws -> FillingDecoder? {
      try spelling(of: key).map { spelling in
        FillingDecoder(
          try base.superDecoder(forKey: spelling), rules: decoder.rules,
          trace: trace == nil ? nil : Trace()
        ) { [weak decoder] in decoder?.initialProperties[key.stringValue] }
      }
    }

    private func note(_ part: @autoclosure () -> Trace?, at key: some CodingKey) {
      guard let trace, let part = part() else { return }
      trace.add(
        part, key: key.stringValue, label: decoder.keysAreData ? .element : .key(key.stringValue),
        property: decoder.rules.findsHandCoding ? caseName(of: key) : nil)
    }

    private func missing(_ key: some CodingKey) -> Fault {
      Fault(keys: codingPath + [key], reason: "it is missing")
    }

    /// The key as the JSON spells it, or nil if it is missing. Throws if several spellings match.
    private func spelling(of key: some CodingKey) throws -> AnyKey? {
      let found: [AnyKey] = spellings(of: key)
      guard found.count < 2 else {
        throw Fault(
          keys: codingPath + [key],
          reason: "it is given more than once, as \(found.map(\.stringValue).sorted())")
      }
      if !found.isEmpty { decoder.hasReadKey = true }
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

  /// The unkeyed container of a `FillingDecoder`.
  struct FillingArray: UnkeyedDecodingContainer {
    let decoder: FillingDecoder
    var base: any UnkeyedDecodingContainer
    let trace: Trace?

    var codingPath: [any CodingKey] { base.codingPath }
    var count: Int? { base.count }
    var isAtEnd: Bool { base.isAtEnd }
    var currentIndex: Int { base.currentIndex }

    mutating func decodeNil() throws -> Bool {
      note(Trace(.null))
      return try base.decodeNil()
    }

    // This reads from a copy of the container, so that a failure does not move past the element.
    // Foundation does the same, and a type may rely on it to try the element as something else.
    mutating func decode<T: Decodable>(_ type: T.Type) throws -> T {
      var ahead: FillingArray = self
      let child: FillingDecoder = try ahead.next()
      let value: T = try child.decode(type)
      child.noteUnread()
      note(child.trace?.simplified)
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
      let index: Int = currentIndex
      let child: FillingDecoder = try next()
      note(child.trace, at: index)
      decoder.inner.append(child)
      return child
    }

    private mutating func next() throws -> FillingDecoder {
      FillingDecoder(
        try base.superDecoder(), rules: decoder.rules, trace: trace == nil ? nil : Trace())
    }

    private func note(_ part: @autoclosure () -> Trace?, at index: Int? = nil) {
      guard let trace, let part = part() else { return }
      let index: Int = index ?? currentIndex
      // A struct that writes itself as an array may have another type at each position.
      let isPosition: Bool = !trace.isCollection && index < 16
      trace.add(part, key: String(index), label: isPosition ? .key(String(index)) : .element)
    }
  }
}

extension String {
  /// This key in lower case and without underscores, hyphens or spaces, so that `sent_at` matches
  /// `sentAt`.
  var looseKey: String {
    String(decoding: lowercased().utf8.filter { !"_- ".utf8.contains($0) }, as: UTF8.self)
  }
}
