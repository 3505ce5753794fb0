extension TableQuery {
  /// How many words the index is asked for, and how much of each. Every run of three characters
  /// costs it a scan of the rows that have that run. The rows that it finds are then tested for
  /// whatever was left out.
  private static let mostIndexed: (words: Int, scalars: Int) = (3, 16)

  /// Asks the search index for the rows that contain all of these words, and returns a condition on
  /// their integer keys.
  ///
  /// Nil if there is no index, if the words are too short for it, or if so many rows match or are
  /// unindexed that a scan is quicker.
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
    // The index is out of date for the unindexed rows, so test those against their folded text.
    let written = Set<Int64>(unindexed)
    rows.removeAll(where: written.contains)
    rows += try self.rows(among: unindexed, where: .contains(found, inDerived: FoldedText.column))
    let others: [[UInt8]] = words.filter { !found.contains($0) }
    return others.isEmpty
      ? .among(rows) : .among(rows) && .contains(others, inDerived: FoldedText.column)
  }

  /// The start of a word, to look up in the index. Nil if that is under three characters.
  private func indexedPart(of word: [UInt8]) -> String? {
    // SQLite ends a text at a NUL, and takes U+FFFE and U+FFFF for U+FFFD.
    let scalars: [Unicode.Scalar] = Array(
      String(decoding: word, as: UTF8.self).unicodeScalars.prefix(Self.mostIndexed.scalars)
        .prefix { $0 != "\0" && !(0xFFFD...0xFFFF).contains($0.value) })
    return scalars.count < 3 ? nil : String(String.UnicodeScalarView(scalars))
  }

  /// The integer keys that a query returns. Nil if there are more than `ReadContext.fewRows`
  /// allows.
  private func fewRows(_ sql: String, _ arguments: [SQLValue] = []) throws -> [Int64]? {
    try context.connection.withStatement(sql) { statement in
      try statement.bind(arguments)
      var rows: [Int64] = []
      var most: Int = ReadContext.alwaysFew
      while try statement.step() {
        // Work out the table's real limit only once the result is large enough for it to matter.
        if rows.count == ReadContext.alwaysFew { most = try context.fewRows(of: table) }
        guard rows.count < most else { return nil }
        rows.append(statement.integer(0))
      }
      return rows
    }
  }
}
