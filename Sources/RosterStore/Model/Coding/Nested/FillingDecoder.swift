import Foundation

/// A decoder that wraps Foundation's JSON decoder, and adds three things:
///
/// - A missing key takes its `init()` value, at any depth.
/// - Every failure is a `Fault` that names its key.
/// - What the type reads can be recorded in a `Trace`.
final class FillingDecoder: Decoder {
  /// The choices that differ between callers, such as an import and a migration.
  struct Rules {
    /// A fresh value of a type, where one can be had.
    var initialValue: (Any.Type) -> Any? = { _ in nil }
    /// Whether keys match whatever their case and separators, so that `sent_at` is read as
    /// `sentAt`.
    var matchesLoosely: Bool = false
    /// Whether `""` is read as nil, for an optional whose type cannot be read from it.
    var takesEmptyTextForNil: Bool = false
    /// Whether to be tolerant at this path: to accept a value in another form that can mean only
    /// one thing, such as a number in quotes, and to treat `null` as missing. Nil means nowhere.
    var isTolerant: (([any CodingKey]) -> Bool)?
    /// If false, Foundation decodes dictionaries itself. It then does not apply its key decoding
    /// strategy to their keys.
    var entersDictionaries: Bool = true
    /// Whether an optional that is missing at this path takes its `init()` value. If not, it stays
    /// nil. `owner` is the trace of the type that has the optional. Nil means that all take it.
    var fillsOptional: (([any CodingKey], _ owner: Trace?) -> Bool)?
    /// Whether to work out `Trace.isHandCoded`.
    var findsHandCoding: Bool = false
  }

  /// What the JSON holds at one place.
  enum Found {
    case nothing, null, array, other
    case object(keys: [String])
    case scalar(String, isText: Bool)
  }

  /// A value that is missing or does not fit. Its reason names no value.
  struct Fault: Error {
    let keys: [any CodingKey]
    let reason: String
    /// The type that could not be read.
    var type: Any.Type?
    var found: Found = .nothing
  }

  let base: any Decoder
  let rules: Rules
  /// The trace of the type that is being read. Nil if the caller wants no trace.
  private(set) var trace: Trace?
  /// Whether the type has read any of the object's keys.
  var hasReadKey: Bool = false
  /// Whether the type goes through the object's keys, whatever they are, as a dictionary does.
  var keysAreData: Bool = false
  /// The decoders of containers that the type opened itself.
  var inner: [FillingDecoder] = []
  /// The value as an object, once it has been read as one.
  private(set) var object: KeyedDecodingContainer<AnyKey>?
  private var initialValue: () -> Any?
  /// The properties of this value's `init()` value, by coding key. Missing keys are filled from it.
  private(set) lazy var initialProperties: [String: Any] = RowEncoder.properties(of: initialValue())

  var codingPath: [any CodingKey] { base.codingPath }
  var userInfo: [CodingUserInfoKey: Any] { base.userInfo }

  init(
    _ base: any Decoder, rules: Rules, trace: Trace? = nil,
    initialValue: @escaping () -> Any? = { nil }
  ) {
    self.base = base
    self.rules = rules
    self.trace = trace
    self.initialValue = initialValue
  }

  /// Parses `data`, and lends `body` the decoder of its outermost value.
  static func read<T>(
    _ data: Data, with decoder: JSONDecoder, _ body: @escaping (any Decoder) throws -> T
  ) throws -> T {
    try decoder.decode(Reading<T>.self, from: data, configuration: body).result
  }

  /// Reads the value here as a `T`. Its trace is kept only if that succeeds, because the caller may
  /// go on to try another type.
  func decode<T: Decodable>(_ type: T.Type) throws -> T {
    let outer: Trace? = trace
    let info: TypeInfo = .of(type)
    trace = outer == nil ? nil : Trace(of: info)
    defer { trace = outer }
    do {
      let value: T
      if info.kind != nil || (info.isDictionary && !rules.entersDictionaries) {
        value = try base.singleValueContainer().decode(type)
      } else {
        initialValue = { [initialValue, rules] in initialValue() ?? rules.initialValue(type) }
        value = try T(from: self)
      }
      if let trace {
        note(value, of: info, in: trace)
        outer?.add(trace)
      }
      return value
    } catch {
      if isEmptyTextForNil, let none = (type as? any AnyOptional.Type)?.init(nilLiteral: ()) as? T {
        return none
      }
      if isTolerant, let value = onlyReading(as: type) { return value }
      throw error is Fault || error is RosterError ? error : fault(error, reading: type)
    }
  }

  /// Whether the JSON holds `""` here, and the rules let that serve for nil.
  var isEmptyTextForNil: Bool {
    guard rules.takesEmptyTextForNil, case .scalar("", isText: true) = found else { return false }
    return true
  }

  func container<Key: CodingKey>(keyedBy type: Key.Type) throws -> KeyedDecodingContainer<Key> {
    let object: KeyedDecodingContainer<AnyKey> = try object ?? base.container(keyedBy: AnyKey.self)
    self.object = object
    trace?.add(Trace(.object))
    return KeyedDecodingContainer(FillingObject(decoder: self, base: object, trace: trace))
  }

  func unkeyedContainer() throws -> any UnkeyedDecodingContainer {
    let array: any UnkeyedDecodingContainer = try base.unkeyedContainer()
    trace?.add(Trace(.array))
    return FillingArray(decoder: self, base: array, trace: trace)
  }

  func singleValueContainer() -> any SingleValueDecodingContainer { self }

  /// What the JSON holds here.
  var found: Found {
    guard let single = try? base.singleValueContainer(), !single.decodeNil() else { return .null }
    if let text = try? single.decode(String.self) { return .scalar(text, isText: true) }
    if let object = try? base.container(keyedBy: AnyKey.self) {
      return .object(keys: object.allKeys.map(\.stringValue))
    }
    if (try? base.unkeyedContainer()) != nil { return .array }
    let number: Decimal? = try? single.decode(Decimal.self)
    return .scalar(number?.description ?? "", isText: false)
  }

  private func fault(_ error: any Error, reading type: Any.Type) -> Fault {
    let found: Found = found
    var subject = "it"
    if case .scalar(_, isText: true) = found { subject = "it is text in quotes, which" }
    var reason: String =
      (error as? Misfit)?.reason ?? "\(subject) cannot be read as \(withoutOptional(type))"
    if case .null = found {
      reason = "it is null, and the property is not optional"
    } else if isEmptyTextForNil {
      reason = "it is empty, and the property is not optional"
    } else if type == String.self, !(error is DecodingError) {
      // Foundation checks a string's encoding and escapes only when the string is read.
      reason =
        #"it is not valid JSON. Save the file as UTF-8, and write each backslash in text as \\"#
    }
    return Fault(keys: codingPath, reason: reason, type: type, found: found)
  }

  /// Gets hold of Foundation's decoder, which `JSONDecoder` hands only to a type that it decodes.
  private struct Reading<T>: DecodableWithConfiguration {
    let result: T

    init(from decoder: any Decoder, configuration body: (any Decoder) throws -> T) throws {
      result = try body(decoder)
    }
  }
}

extension FillingDecoder: SingleValueDecodingContainer {
  func decodeNil() -> Bool {
    trace?.add(Trace(.null))
    return (try? base.singleValueContainer().decodeNil()) ?? false
  }
}

/// A coding key of any name.
struct AnyKey: CodingKey {
  let stringValue: String
  var intValue: Int? { nil }

  init(stringValue: String) { self.stringValue = stringValue }
  init?(intValue: Int) { nil }
}
