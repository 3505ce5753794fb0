import Foundation

/// A quick stand-in for a trace, which takes several times as long as plain decoding: a number for
/// each thing that a type reads. A value with no new fingerprint shows no new fact.
///
/// Only the writer uses it, one value at a time.
final class Fingerprints: @unchecked Sendable {
  private enum Form { case scalar, dictionaryOfData, other }

  /// The type that is being read.
  private struct Reading {
    /// Its name, and the keys that it has asked for.
    var identity: Hasher = .init()
    /// Each key that it has read, with the type found there.
    var parts: [Int] = []
    var keysAreData: Bool = false
    var lastAsked: String = ""
  }

  private struct Link: Sendable { unowned let fingerprints: Fingerprints }

  private static let link: CodingUserInfoKey? = .init(rawValue: "Roster.fingerprints")

  /// All that the values which have been added show.
  var facts: Set<Fact> = []
  private let decoder: JSONDecoder = .nested
  private var numbers: Set<Int> = []
  private var forms: [ObjectIdentifier: Form] = [:]
  private var reading: Reading = .init()

  init() { if let link = Fingerprints.link { decoder.userInfo[link] = Link(fingerprints: self) } }

  /// Adds the fingerprints of a value's JSON, and returns whether one was new.
  func add<T: Decodable>(_ json: String, as _: T.Type) -> Bool {
    // A type with keys of its own making has no end of them.
    if numbers.count > 10_000 { numbers = [] }
    let count: Int = numbers.count
    reading = Reading()
    return (try? decoder.decode(Visit<T>.self, from: Data(json.utf8))) == nil
      || numbers.count > count
  }

  private func form(of type: Any.Type) -> Form {
    if let form = forms[ObjectIdentifier(type)] { return form }
    let key: Any.Type? = (type as? any KeyedCollection.Type)?.keyType
    let keysAreData: Bool = key == String.self || key == Int.self
    let form: Form = type is any Scalar.Type ? .scalar : keysAreData ? .dictionaryOfData : .other
    forms[ObjectIdentifier(type)] = form
    return form
  }

  /// To look for an optional and then read it is one request, so nil makes no other identity.
  private func ask(_ label: String) {
    guard !reading.keysAreData, label != reading.lastAsked else { return }
    reading.identity.combine(label)
    reading.lastAsked = label
  }

  /// Reads one part of the current type: a scalar at once, and anything else through a visit.
  private func read<T: Decodable>(
    at label: String, scalar: () throws -> T, visit: () throws -> Visit<T>
  ) throws -> T {
    var part = Hasher()
    part.combine(reading.keysAreData ? "" : label)
    part.combine(ObjectIdentifier(T.self))
    let isScalar: Bool = form(of: T.self) == .scalar
    let value: T = isScalar ? try scalar() : try visit().value
    if !isScalar { part.combine(caseName(of: value)) }
    reading.parts.append(part.finalize())
    return value
  }

  /// Reads a value as one type. Through this, Foundation's decoder descends at its full speed.
  private struct Visit<T: Decodable>: Decodable {
    let value: T

    init(from decoder: any Decoder) throws {
      guard let all = (Fingerprints.link.flatMap { decoder.userInfo[$0] } as? Link)?.fingerprints
      else { throw Misfit() }
      var outer = Reading(keysAreData: all.form(of: T.self) == .dictionaryOfData)
      swap(&outer, &all.reading)
      defer { all.reading = outer }
      value = try T(from: Walk(all: all, base: decoder))
      var identity: Hasher = all.reading.identity
      identity.combine(ObjectIdentifier(T.self))
      identity.combine(caseName(of: value))
      let owner: Int = identity.finalize()
      all.numbers.insert(owner)
      for part in all.reading.parts { all.numbers.insert(owner &* 31 &+ part) }
    }
  }

  private struct Walk: Decoder, SingleValueDecodingContainer, PathlessCoder {
    let all: Fingerprints
    let base: any Decoder
    /// The keys of the containers between the type and here.
    var path: String = ""

    func container<Key>(keyedBy type: Key.Type) throws -> KeyedDecodingContainer<Key> {
      Keyed.opening(try base.container(keyedBy: type), all: all, path: path)
    }

    func unkeyedContainer() throws -> any UnkeyedDecodingContainer {
      Unkeyed(all: all, base: try base.unkeyedContainer(), path: path + "[]")
    }

    func singleValueContainer() -> any SingleValueDecodingContainer { self }
    func decodeNil() -> Bool { (try? base.singleValueContainer().decodeNil()) ?? false }

    func decode<T: Decodable>(_ type: T.Type) throws -> T {
      try all.read(at: path) {
        try base.singleValueContainer().decode(type)
      } visit: {
        try Visit(from: base)
      }
    }
  }

  private struct Keyed<Key: CodingKey>: KeyedDecodingContainerProtocol, PathlessCoder {
    let all: Fingerprints
    let base: KeyedDecodingContainer<Key>
    let path: String
    var allKeys: [Key] { base.allKeys }

    static func opening(_ base: KeyedDecodingContainer<Key>, all: Fingerprints, path: String)
      -> KeyedDecodingContainer<Key>
    {
      // A key that is there and is not asked for is a fact too.
      if !all.reading.keysAreData { all.reading.identity.combine(base.allKeys.count) }
      return KeyedDecodingContainer(Keyed(all: all, base: base, path: path))
    }

    func contains(_ key: Key) -> Bool {
      all.ask(key.stringValue)
      return base.contains(key)
    }

    func decodeNil(forKey key: Key) throws -> Bool {
      try !contains(key) || base.decodeNil(forKey: key)
    }

    func decode<T: Decodable>(_ type: T.Type, forKey key: Key) throws -> T {
      all.ask(key.stringValue)
      return try all.read(at: path + key.stringValue) {
        try base.decode(type, forKey: key)
      } visit: {
        try base.decode(Visit<T>.self, forKey: key)
      }
    }

    func nestedContainer<N>(keyedBy type: N.Type, forKey key: Key) throws -> KeyedDecodingContainer<
      N
    > {
      all.ask(key.stringValue)
      return Keyed<N>.opening(
        try base.nestedContainer(keyedBy: type, forKey: key), all: all, path: path + key.stringValue
      )
    }

    func nestedUnkeyedContainer(forKey key: Key) throws -> any UnkeyedDecodingContainer {
      try superDecoder(forKey: key).unkeyedContainer()
    }

    func superDecoder() throws -> any Decoder {
      Walk(all: all, base: try base.superDecoder(), path: path + "super")
    }

    func superDecoder(forKey key: Key) throws -> any Decoder {
      all.ask(key.stringValue)
      return Walk(all: all, base: try base.superDecoder(forKey: key), path: path + key.stringValue)
    }
  }

  private struct Unkeyed: UnkeyedDecodingContainer, PathlessCoder {
    let all: Fingerprints
    var base: any UnkeyedDecodingContainer
    let path: String

    var count: Int? { base.count }
    var isAtEnd: Bool { base.isAtEnd }
    var currentIndex: Int { base.currentIndex }

    mutating func decodeNil() throws -> Bool { try base.decodeNil() }
    mutating func superDecoder() throws -> any Decoder {
      Walk(all: all, base: try base.superDecoder(), path: path)
    }

    mutating func decode<T: Decodable>(_ type: T.Type) throws -> T {
      var ahead: any UnkeyedDecodingContainer = base
      let value: T = try all.read(at: path) {
        try ahead.decode(type)
      } visit: {
        try ahead.decode(Visit<T>.self)
      }
      base = ahead
      return value
    }

    mutating func nestedContainer<N>(keyedBy type: N.Type) throws -> KeyedDecodingContainer<N> {
      try superDecoder().container(keyedBy: type)
    }

    mutating func nestedUnkeyedContainer() throws -> any UnkeyedDecodingContainer {
      try superDecoder().unkeyedContainer()
    }
  }
}
