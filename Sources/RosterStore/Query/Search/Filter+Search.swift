import Foundation

extension Filter where M: TextSearchable {
  /// The rows that a search term finds. Nil for a blank term, which finds all.
  package static func searching(_ term: String) throws -> Filter<M>? {
    guard term.utf8.count <= Limits.searchTerm else {
      throw RosterError(
        .limitExceeded, "The search term is past the limit of \(Limits.searchTerm) bytes.")
    }
    guard !term.allSatisfy(\.isWhitespace) else { return nil }
    if let own = M.filter(searching: term) { return own }
    // The longest word is likely the rarest, so it goes first.
    let words: [[UInt8]] = Set(term.folded.split(whereSeparator: \.isWhitespace))
      .map { Array($0.utf8) }.sorted { $0.count > $1.count }
    return Filter(.unresolved(.words(words, in: M.searchedProperties.map { Property($0) })))
  }
}

extension Condition {
  /// Each word occurs in the stored folded text, or in a property that Swift has to evaluate.
  static func search(for words: [[UInt8]], in properties: [Property], of coding: ModelCoding)
    -> Condition
  {
    let computed: [Property] = properties.filter { coding.searchedField(for: $0.keyPath) == nil }
    let hasStoredText: Bool = computed.count < properties.count
    return .all(
      words.map { word in
        let inSwift: Condition = .row { model in
          computed.flatMap { texts(in: model[keyPath: $0.keyPath] as Any) }
            .contains { Data($0.folded.utf8).range(of: Data(word)) != nil }
        }
        return .any(
          (hasStoredText ? [.containsWord(word)] : []) + (computed.isEmpty ? [] : [inSwift]))
      })
  }
}

/// What a person would read in a searched property that is not stored text.
private func texts(in value: Any) -> [String] {
  if type(of: value) is any AnyOptional.Type { return unwrapped(value).map(texts) ?? [] }
  return switch value {
  case let text as any StringProtocol: [String(text)]
  case let values as any Sequence: values.map { $0 }.flatMap(texts)
  case let raw as any RawRepresentable: texts(in: raw.rawValue)
  case let described as any CustomStringConvertible: [described.description]
  default:
    // A struct's description would add its labels, which every row has.
    [.struct, .tuple].contains(Mirror(reflecting: value).displayStyle)
      ? Mirror(reflecting: value).children.flatMap { texts(in: $0.value) }
      : [String(describing: value)]
  }
}
