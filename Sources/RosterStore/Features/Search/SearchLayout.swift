/// What the file records of a model's search. Its JSON is part of the file format.
struct SearchLayout: LayoutPart {
  /// The columns whose text is stored folded. Nil for none.
  private var searched: [String]?
  /// Never false. Nil stands for that, which leaves the key out of the JSON.
  private(set) var isSearchIndexed: Bool?
  /// The version of the stored `FoldedText`. Nil stands for the first.
  private var textVersion: Int?

  init(_ coding: ModelCoding) {
    searched = coding.type.ownSearchedProperties.compactMap(coding.foldedColumn).map {
      coding.fields[$0].name
    }
    let wantsIndex: Bool = (coding.type as? any TextSearchable.Type)?.isSearchIndexed == true
    isSearchIndexed = wantsIndex ? true : nil
    textVersion = FoldedText.currentVersion
  }

  var sourceColumns: [String] { searched ?? [] }
  var isEmpty: Bool { sourceColumns.isEmpty }

  func derivedData(for layout: TableLayout) -> [any DerivedData] {
    let columns: [Int] = sourceColumns.flatMap { name in layout.columns { $0.name == name } }
    let text = FoldedText(of: columns, version: textVersion ?? 1, in: layout)
    return isSearchIndexed == true ? [text, SearchIndex(of: columns, in: layout)] : [text]
  }

  func isCovered(by stored: SearchLayout) -> Bool {
    searched == stored.searched && textVersion == stored.textVersion
      && (isSearchIndexed == nil || stored.isSearchIndexed == true)
  }

  mutating func replace(column old: String, with new: String?) {
    searched = sourceColumns.compactMap { $0 == old ? new : $0 }
  }
}

extension TableLayout {
  var isSearchIndexed: Bool { parts[SearchLayout.self]?.isSearchIndexed == true }

  /// The name of the FTS5 table. SQLite names further tables by adding suffixes such as `_data` to
  /// it, so it ends in `:index` to keep those from clashing with another model's name.
  var sqlSearchIndex: String { "\(TableLayout.prefix)search:\(name):index".quoted }

  /// The table of the rows that the search index has yet to take in.
  var sqlUnindexed: String { objectName("unindexed") }
}

extension ModelCoding {
  /// The column behind a searched property, if it holds text that can be stored folded.
  func foldedColumn(for keyPath: AnyKeyPath) -> Int? {
    guard let column = column(for: keyPath, use: .query) else { return nil }
    let codec: Codec = fields[column].codec
    let isText: Bool = codec.kind == .text && codec.target == nil
    return isText || codec.type == [String].self || codec.type == Set<String>.self ? column : nil
  }
}
