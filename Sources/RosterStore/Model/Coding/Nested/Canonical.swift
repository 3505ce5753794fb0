import Foundation

extension Codec {
  /// The one spelling of a nested value that is part of a unique key: its sets are sorted, and its
  /// text is composed. If decoding and encoding the value would lose or add anything, it stays as
  /// it is.
  func canonicalJSON(_ stored: SQLValue) -> SQLValue {
    guard let text = stored.text, let value = try? decode(stored),
      (try? encode(value))?.text?.utf8.sorted() == text.utf8.sorted(),
      let canonical = try? JSONEncoder.nested.nestedText(of: Canonical(value: value))
    else { return stored }
    return .text(canonical)
  }
}

/// Encodes a value as usual, except that sets are sorted and text is composed, at any depth.
private struct Canonical: Encodable {
  let value: Any

  func encode(to encoder: any Encoder) throws {
    let type: Any.Type = type(of: value)
    if let scalar = value as? any Scalar & Encodable, type is any Scalar.Type {
      var container: any SingleValueEncodingContainer = encoder.singleValueContainer()
      if type == String.self, let text = value as? String {
        return try container.encode(text.composed)
      }
      return try container.encode(scalar)
    }
    guard let groups = unorderedGroups else {
      let relay = RelayEncoder(base: encoder, wrap: Canonical.init)
      return try (value as? any Encodable)?.encode(to: relay) ?? ()
    }
    let keyed: [(text: String, group: [Canonical])] = try groups.map { group in
      let parts: [Canonical] = group.map(Canonical.init)
      return (try JSONEncoder.nested.nestedText(of: parts), parts)
    }
    try keyed.sorted { $0.text < $1.text }.flatMap(\.group).encode(to: encoder)
  }

  /// A set's elements, or the pairs of a dictionary that `Codable` writes as an array.
  private var unorderedGroups: [[Any]]? {
    guard type(of: value) is any StandardCollection.Type else { return nil }
    if let set = value as? any SetAlgebra & Sequence { return set.map { [$0] } }
    guard let dictionary = value as? any KeyedCollection,
      !(type(of: dictionary).keyType is any CodingKeyRepresentable.Type)
    else { return nil }
    return dictionary.pairs.map { [$0.key, $0.value] }
  }
}
