import Foundation

/// The values at a path inside a column's JSON, in their stored forms.
struct NestedValues: DecodableWithConfiguration {
  private static let decoder: JSONDecoder = .nested

  private var values: [SQLValue] = []

  static func at(_ steps: [PropertyPath.PathStep], in stored: SQLValue, as codec: Codec?)
    -> [SQLValue]
  {
    let found: NestedValues? = stored.text.flatMap {
      try? decoder.decode(Self.self, from: Data($0.utf8), configuration: (steps[...], codec))
    }
    return found?.values ?? (steps.contains(.each) ? [] : [.null])
  }

  init(from decoder: any Decoder, configuration: (ArraySlice<PropertyPath.PathStep>, Codec?)) {
    collect(from: decoder, configuration.0, as: configuration.1)
  }

  private mutating func collect(
    from decoder: any Decoder, _ steps: ArraySlice<PropertyPath.PathStep>, as codec: Codec?
  ) {
    do {
      switch steps.first {
      // The next three cases are for a path whose types were unknown, so that only the JSON can
      // show what it has reached: an array before a key, text before `length`, or a single value
      // where an array was expected.
      case .key where (try? decoder.unkeyedContainer()) != nil:
        collect(from: decoder, [.each] + steps, as: codec)
      case .key("length") where (try? String(from: decoder)) != nil:
        collect(from: decoder, [.length], as: codec)
      case .each where steps.count == 1 && (try? decoder.unkeyedContainer()) == nil:
        if let value = try? leaf(decoder.singleValueContainer(), as: codec), !value.isNull {
          values.append(value)
        }
      case .key(let name):
        let inner: any Decoder = try decoder.container(keyedBy: AnyKey.self)
          .superDecoder(forKey: AnyKey(stringValue: name))
        collect(from: inner, steps.dropFirst(), as: codec)
      case .each:
        var elements: any UnkeyedDecodingContainer = try decoder.unkeyedContainer()
        while !elements.isAtEnd {
          collect(from: try elements.superDecoder(), steps.dropFirst(), as: codec)
        }
      case .element(let index): try collect(elementAt: index, of: decoder, steps, as: codec)
      case .lastElement:
        let count: Int = try decoder.unkeyedContainer().count ?? 0
        try collect(elementAt: count - 1, of: decoder, steps, as: codec)
      case .count: values.append(try decoder.unkeyedContainer().count?.stored ?? .null)
      case .length: values.append(try String(from: decoder).utf16.count.stored ?? .null)
      case nil, .rawValue, .mask: values.append(try leaf(decoder.singleValueContainer(), as: codec))
      }
    } catch {
      // A missing value counts as nil, and a missing array as empty.
      if !steps.contains(.each) { values.append(.null) }
    }
  }

  /// Throws if the array has no such element.
  private mutating func collect(
    elementAt index: Int, of decoder: any Decoder, _ steps: ArraySlice<PropertyPath.PathStep>,
    as codec: Codec?
  ) throws {
    var elements: any UnkeyedDecodingContainer = try decoder.unkeyedContainer()
    while elements.currentIndex < index { _ = try elements.superDecoder() }
    collect(from: try elements.superDecoder(), steps.dropFirst(), as: codec)
  }

  /// The stored form of the value at the end of the path. With no codec the only possible question
  /// is whether it is nil, so any other value is given as true.
  private func leaf(_ container: any SingleValueDecodingContainer, as codec: Codec?) throws
    -> SQLValue
  {
    if container.decodeNil() { return .null }
    guard let codec, let type = codec.type as? any Decodable.Type else { return SQLValue(true) }
    return try codec.encode(container.decode(type))
  }
}
