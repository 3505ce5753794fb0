extension Sort where M: TextSearchable {
  /// The best match of the search first. With no search, all rows tie.
  ///
  /// ```swift
  /// articles.sort = [.relevance, .ascending(\.title)]
  /// ```
  ///
  /// It goes by a list's `searchTerm`, and by any `matching(_:)` in the filter. An earlier searched
  /// property counts most. Then a whole word beats the start of a word, which beats its middle.
  /// Then come words that stand together, and last the shorter text.
  public static var relevance: Sort<M> { Sort(key: .score(RelevanceScore.self)) }
}

/// Works out each row's `Relevance` inside a query.
private struct RelevanceScore: RowScore {
  private let term: SearchTerm

  init?(for conditions: [any CustomCondition], typed: String) {
    let searches: [String] = conditions.compactMap { ($0 as? SearchCondition)?.term.text }
    // A model's own search may make no use of the built-in one.
    term = SearchTerm(searches.isEmpty ? typed : searches.joined(separator: " "))
    if term.words.isEmpty { return nil }
  }

  var reads: Condition { .unresolved(.custom(SearchCondition(term: term))) }

  func sql(in builder: SQLBuilder) throws -> String {
    let model = try ModelTable(builder.root.table)
    let sources: [SearchedSource] = SearchedSource.all(in: model.coding)
    guard sources.allSatisfy(\.isFolded), !sources.isEmpty else {
      return builder.callWithValues(in: builder.root) { [context = builder.context] values in
        try score(values, of: model, from: sources, in: context)
      }
    }
    // The file has all of the text folded already.
    return builder.call(on: builder.derivedValue(FoldedText.column, in: builder.root)) { folded in
      var relevance = Relevance(to: term)
      folded.blob?.withUnsafeBufferPointer { bytes in
        for (property, text) in FoldedText.texts(in: bytes).enumerated() {
          relevance.add(text, property: property)
          if relevance.isComplete { break }
        }
      }
      return .integer(relevance.key)
    }
  }

  private func score(
    _ values: [SQLValue], of model: ModelTable, from sources: [SearchedSource],
    in context: ReadContext
  ) throws -> SQLValue {
    var relevance = Relevance(to: term)
    for (property, source) in sources.enumerated() where !relevance.isComplete {
      let texts: [String] = try source.texts(in: values, of: model, in: context)
      texts.joined(separator: "\n").withFoldedBytes { relevance.add($0, property: property) }
    }
    return .integer(relevance.key)
  }
}
