import Foundation

/// A literal or an argument of a format string.
indirect enum FormatConstant: Sendable {
  case null
  /// A value in its stored form, and the codec of its Swift type. A model is given by its id.
  case value(SQLValue, Codec)
  case list([FormatConstant])
  /// A range, as the comparisons that its members pass.
  case range([(Comparison, FormatConstant)])

  init(_ argument: Any?, at offset: Int) throws {
    var codecs: [ObjectIdentifier: Codec] = [:]
    func single(_ argument: Any?) throws -> FormatConstant {
      guard let argument = argument.flatMap(unwrapped), !(argument is NSNull) else { return .null }
      let value: Any = FormatConstant.plain(argument)
      let type: Any.Type = type(of: value)
      let codec: Codec? = codecs[ObjectIdentifier(type)] ?? Codec.of(type)
      codecs[ObjectIdentifier(type)] = codec
      guard let codec, let stored = try? codec.encode(value) else {
        throw FormatFault(at: offset, "No property can hold this argument of type \(type).")
      }
      return .value(stored, codec)
    }
    if let range = argument as? any AnyRange {
      self = .range(try range.limits.map { ($0, try single($1)) })
    } else if let values = argument as? any Collection, FormatConstant.isList(type(of: values)) {
      guard values.count <= Limits.formatValues else {
        throw FormatFault(
          at: offset, .limitExceeded,
          "The collection is past the limit of \(Limits.formatValues) values.")
      }
      self = .list(try values.map { try single($0) })
    } else {
      self = try single(argument)
    }
  }

  var codec: Codec? { if case .value(_, let codec) = self { codec } else { nil } }
  var elements: [FormatConstant]? { if case .list(let elements) = self { elements } else { nil } }

  /// The codec of the first value in it.
  var firstCodec: Codec? {
    switch self {
    case .list(let elements): elements.lazy.compactMap(\.codec).first
    case .range(let limits): limits.first?.1.codec
    default: codec
    }
  }

  /// How an error names this constant.
  var typeName: String {
    switch self {
    case .null: "nil"
    case .value(_, let codec): "a value of type \(codec.type)"
    case .list: "a collection"
    case .range: "a range"
    }
  }

  /// This value, converted so that it can be compared with a property that has `codec`.
  func stored(like codec: Codec, at offset: Int) throws -> SQLValue {
    if case .null = self { return .null }
    guard case .value(let value, let own) = self, codec.isComparable(with: own),
      let converted = codec.kind.converting(value, from: own.kind)
    else {
      throw FormatFault(at: offset, "\(codec.type) cannot be compared with \(typeName) here.")
    }
    return converted
  }

  private static func isList(_ type: Any.Type) -> Bool {
    Codec.scalar(type) == nil && !(type is any StringProtocol.Type)
      && !(type is any KeyedCollection.Type)
  }

  /// Converts an argument to a type that a property can have: a model to a reference, and an object
  /// that Core Data code passes, such as an `NSNumber`, to its Swift value.
  private static func plain(_ value: Any) -> Any {
    func reference<M: Model>(_ model: M) -> Any { Reference(model) }
    if type(of: value) is any Scalar.Type { return value }
    if let model = value as? any Model { return reference(model) }
    if let text = value as? Substring { return String(text) }
    if let character = value as? Character { return String(character) }
    guard type(of: value) is AnyClass else { return value }
    switch value {
    case let number as NSDecimalNumber: return number.decimalValue
    case let number as NSNumber:
      let isReal: Bool = ["f", "d"].contains(String(cString: number.objCType))
      return isReal ? number.doubleValue : number.int64Value
    case let date as NSDate:
      return Date(timeIntervalSinceReferenceDate: date.timeIntervalSinceReferenceDate)
    case let uuid as NSUUID: return uuid.uuidString
    case let url as NSURL: return url.relativeString
    default: return value
    }
  }
}

extension Codec {
  /// Whether values of the two types can be compared. An enum can be compared with a raw value, and
  /// a reference with a bare id, but two different enums cannot.
  func isComparable(with other: Codec) -> Bool {
    if type == other.type { return true }
    guard kind != .json, other.kind != .json else { return false }
    guard type is any Scalar.Type || other.type is any Scalar.Type else { return false }
    let families: [[ColumnKind]] = [
      [.integer, .boolean, .real, .decimal], [.text, .uuid], [.text, .url],
    ]
    return kind == other.kind || families.contains { $0.contains(kind) && $0.contains(other.kind) }
  }
}

extension ColumnKind {
  /// Converts a value of another kind, so that it compares correctly with values of this kind. Nil
  /// if it cannot be converted.
  func converting(_ value: SQLValue, from other: ColumnKind) -> SQLValue? {
    guard self != other, !value.isNull else { return value }
    switch (self, other) {
    case (.decimal, _): return Decimal(stored: .text(value.label))?.stored
    case (_, .decimal): return value.text.flatMap { Int64($0)?.stored ?? Double($0)?.stored }
    case (.uuid, _): return UUID(stored: value)?.stored
    default: return value
    }
  }
}
