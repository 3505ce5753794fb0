import Foundation

/// A stored value as the merge sees it: its JSON, and what its Swift type says that each part is.
///
/// It is made from the JSON and not from the decoded value, so that it keeps the keys and enum cases
/// which only a newer version of the app knows.
indirect enum MergeValue: Hashable {
  /// Why a value is never taken apart.
  enum Seal {
    /// It is one thing, such as a date, an enum or a reference.
    case plain
    /// It is a `SortRank`, whose loss is no conflict.
    case rank
    /// The type does not read it.
    case unread
  }

  case null
  case flag(Bool)
  /// A `Double`'s bits, so that NaN equals itself.
  case real(UInt64)
  /// A number that a `Double` would round.
  case decimal(Decimal)
  case text(String)
  case array([MergeValue])
  case set(Set<MergeValue>)
  case structure([String: MergeValue])
  case dictionary([String: MergeValue])
  /// A dictionary that `Codable` writes as an array of keys and values, as it does for `UUID` keys.
  case pairs([MergeValue: MergeValue])
  case sealed(MergeValue, Seal)

  /// Reads a nested value. Nil if its type cannot read it.
  init?(_ stored: SQLValue, as codec: Codec) {
    guard !stored.isNull else {
      self = .null
      return
    }
    guard let text = stored.text, let trace = try? codec.trace(stored).trace,
      let json = try? JSONDecoder().decode(MergeValue.self, from: Data(text.utf8))
    else { return nil }
    self = json.typed(by: trace)
  }

  /// The value to store, for one that was read as a nested value.
  var stored: SQLValue? {
    self == .null ? .null : (try? JSONEncoder.nested.nestedText(of: self)).map(SQLValue.text)
  }

  /// Marks each part of plain JSON as what the type read it as.
  private func typed(by trace: Trace) -> MergeValue {
    let layers: [Trace] = trace.layers
    let types: [TypeInfo] = layers.compactMap(\.type)
    var parts: [String: Trace] = [:]
    for part in layers.flatMap(\.parts) {
      // A key may have been looked for before it was read.
      if let key = part.key, parts[key] == nil || part.trace.shape != .null {
        parts[key] = part.trace
      }
    }
    func typed(_ value: MergeValue, at key: String) -> MergeValue {
      guard let part = parts[key], part.shape != .unread else { return .sealed(value, .unread) }
      return value.typed(by: part)
    }

    var result: MergeValue = self
    switch self {
    case .null: return .null
    case .structure(let members):
      var typedMembers: [String: MergeValue] = [:]
      for (key, value) in members { typedMembers[key] = typed(value, at: key) }
      result =
        types.contains(where: \.isDictionary) ? .dictionary(typedMembers) : .structure(typedMembers)
    case .array(let elements):
      let typedElements: [MergeValue] = elements.enumerated().map { typed($1, at: String($0)) }
      result = MergeValue(elements: typedElements, of: types.first(where: \.isCollection))
    default: result = scalar(of: types.lazy.compactMap(\.kind).first)
    }
    let isOneThing: Bool =
      layers.contains { $0.shape.enumCase != nil } || types.contains(where: \.isReference)
    return isOneThing ? .sealed(result, .plain) : result
  }

  /// `collection` is nil for a struct that writes itself as an array.
  private init(elements: [MergeValue], of collection: TypeInfo?) {
    if collection?.isSet == true {
      self = .set(Set(elements))
    } else if collection?.isDictionary == true {
      let pairs: [(MergeValue, MergeValue)] = stride(from: 1, to: elements.count, by: 2).map {
        (elements[$0 - 1], elements[$0])
      }
      self = .pairs(Dictionary(pairs) { $1 })
    } else {
      self = collection == nil ? .sealed(.array(elements), .plain) : .array(elements)
    }
  }

  private func scalar(of kind: ColumnKind?) -> MergeValue {
    var value: MergeValue = self
    // A number that is not finite is written as text.
    if kind == .real || kind == .date, case .text(let text) = self, let number = Double(text) {
      value = .real(number.bitPattern)
    }
    switch kind {
    case .text, .integer, .real, .decimal, .boolean: return value
    case .rank: return .sealed(value, .rank)
    default: return .sealed(value, .plain)
    }
  }
}

extension Trace {
  /// This trace, and those of the types that it wraps, as an optional or a raw-value type does.
  fileprivate var layers: [Trace] {
    [self] + parts.filter { $0.key == nil }.flatMap(\.trace.layers)
  }
}

extension MergeValue: Codable {
  /// Reads any JSON, with every object as a `structure` and every array as an `array`.
  init(from decoder: any Decoder) throws {
    let single: any SingleValueDecodingContainer = try decoder.singleValueContainer()
    if single.decodeNil() {
      self = .null
    } else if let text = try? single.decode(String.self) {
      self = .text(text)
    } else if let number = try? single.decode(Double.self) {
      // Large whole numbers stay digits, since a `Double` would be written with an exponent.
      let digits: Decimal? = try? single.decode(Decimal.self)
      let isExact: Bool = abs(number) < 1e15 && digits == Decimal(string: number.description)
      self = digits.flatMap { isExact ? nil : .decimal($0) } ?? .real(number.bitPattern)
    } else if let members = try? single.decode([String: MergeValue].self) {
      self = .structure(members)
    } else if let elements = try? single.decode([MergeValue].self) {
      self = .array(elements)
    } else {
      self = .flag(try single.decode(Bool.self))
    }
  }

  func encode(to encoder: any Encoder) throws {
    var single: any SingleValueEncodingContainer = encoder.singleValueContainer()
    switch self {
    case .null: try single.encodeNil()
    case .flag(let flag): try single.encode(flag)
    case .real(let bits): try single.encode(Double(bitPattern: bits))
    case .decimal(let number): try single.encode(number)
    case .text(let text): try single.encode(text)
    case .array(let elements): try single.encode(elements)
    case .set(let elements): try single.encode(elements)
    case .structure(let members), .dictionary(let members): try single.encode(members)
    case .pairs(let pairs): try single.encode(pairs.flatMap { [$0, $1] })
    case .sealed(let value, _): try single.encode(value)
    }
  }
}
