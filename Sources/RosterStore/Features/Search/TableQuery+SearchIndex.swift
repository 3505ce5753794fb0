extension TableQuery {
  /// Each word costs the index a pass over the rows that hold any three of its characters. So it is
  /// asked for only so many words, and so much of each, and what it finds is tested for the rest.
  private static let mostIndexed: (words: Int, scalars: Int) = (3, 16)

  /// A condition that names the rows which hold these words.
  ///
  /// Nil where there is no index, the words are too short for it, or they are so common that to test
  /// the rows is quicker.
  func lookUpInSearchIndex(_ words: [[UInt8]]) throws -> Condition? {
    guard context.hasDerivedColumn(FoldedText.column, in: table),
      context.stored(table).layout.isSearchIndexed
    else { return nil }
    let parts: [String] = Array(words.compactMap(indexedPart).prefix(Self.mostIndexed.words))
    guard !parts.isEmpty else { return nil }
    // FTS5 quotes a phrase as SQL does a name.
    let phrases: SQLValue = .text(parts.map(\.quoted).joined(separator: " AND "))
    let index: String = table.layout.sqlSearchIndex
    guard let unindexed = try fewRows("SELECT row FROM \(table.layout.sqlUnindexed)"),
      var rows = try fewRows("SELECT rowid FROM \(index) WHERE text MATCH ?", [phrases])
    else { return nil }

    let found: [[UInt8]] = parts.map { Array($0.utf8) }
    let written = Set<Int64>(unindexed)
    rows.removeAll(where: written.contains)
    rows += try self.rows(among: unindexed, where: .contains(found, inDerived: FoldedText.column))
    let others: [[UInt8]] = words.filter { !found.contains($0) }
    return others.isEmpty
      ? .among(rows) : .among(rows) && .contains(others, inDerived: FoldedText.column)
  }

  /// The start of a word, if the index can find that.
  private func indexedPart(of word: [UInt8]) -> String? {
    // SQLite ends a text at a NUL, and takes U+FFFE and U+FFFF for U+FFFD.
    let scalars: [Unicode.Scalar] = Array(
      String(decoding: word, as: UTF8.self).unicodeScalars.prefix(Self.mostIndexed.scalars)
        .prefix { $0 != "\0" && !(0xFFFD...0xFFFF).contains($0.value) })
    return scalars.count < 3 ? nil : String(String.UnicodeScalarView(scalars))
  }

  /// The integer keys that a query gives, unless they are more than a few.
  private func fewRows(_ sql: String, _ arguments: [SQLValue] = []) throws -> [Int64]? {
    try context.connection.withStatement(sql) { statement in
      try statement.bind(arguments)
      var rows: [Int64] = []
      var most: Int = ReadContext.alwaysFew
      while try statement.step() {
        if rows.count == ReadContext.alwaysFew { most = try context.fewRows(of: table) }
        guard rows.count < most else { return nil }
        rows.append(statement.integer(0))
      }
      return rows
    }
  }
}
