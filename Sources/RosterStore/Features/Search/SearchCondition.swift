extension Filter where M: TextSearchable {
  /// The built-in search, for a fetch or for a model's own search to build on.
  public static func matching(_ term: String) -> Filter<M> {
    Filter(.unresolved(.custom(SearchCondition(term: SearchTerm(term)))))
  }

  /// The rows that a list's search term finds. Nil for a blank term, which finds all.
  package static func searching(_ term: String) throws -> Filter<M>? {
    try SearchTerm(term).checkLimit()
    guard !term.allSatisfy(\.isWhitespace) else { return nil }
    return M.filter(searching: term) ?? .matching(term)
  }
}

/// The condition that each word of a term occurs in one of the model's searched properties.
///
/// A word may be in the stored folded text, in the searched text of a referenced row, or in a
/// property that Swift has to evaluate.
struct SearchCondition: CustomCondition {
  let term: SearchTerm
  /// The models whose references the search has followed to get here. If it reaches one of them
  /// again, it does not follow that model's references a second time, so a cycle ends.
  var visited: [String] = []

  func narrows(_ earlier: any CustomCondition) -> Bool {
    (earlier as? SearchCondition).map { term.narrows($0.term) } ?? false
  }

  func isSame(as other: any CustomCondition) -> Bool {
    guard let other = other as? SearchCondition else { return false }
    return term.text == other.term.text && visited == other.visited
  }

  func condition(in coding: ModelCoding) throws -> Condition {
    try term.checkLimit()
    var hasFoldedText = false
    var references: [Int] = []
    var computed: [Property] = []
    for source in SearchedSource.all(in: coding) {
      switch source {
      case .folded: hasFoldedText = true
      case .reference(let column): if !visited.contains(coding.name) { references.append(column) }
      case .computed(let property): computed.append(property)
      }
    }
    if hasFoldedText, references.isEmpty, computed.isEmpty {
      return .contains(term.words, inDerived: FoldedText.column)
    }
    return .all(
      term.words.map { word in
        let inTarget = SearchCondition(
          term: SearchTerm(word: word), visited: visited + [coding.name])
        var places: [Condition] = []
        if hasFoldedText { places.append(.contains([word], inDerived: FoldedText.column)) }
        places += references.map { .related($0, .unresolved(.custom(inTarget))) }
        if !computed.isEmpty { places.append(SearchCondition.test(for: word, in: computed)) }
        return .any(places)
      })
  }

  private static func test(for word: [UInt8], in properties: [Property]) -> Condition {
    .row { model in
      properties.flatMap { ReadableText.of(model[keyPath: $0.keyPath] as Any) }
        .contains { WordFinder.finds(word, in: $0) }
    }
  }
}
