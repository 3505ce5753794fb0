/// What an app's own SQL has put into the definition of a model's table, which a rebuild must keep.
/// SQLite's pragmas leave out checks, collations and generated columns, so it is read from the SQL.
struct AppDefinitions {
  /// Columns that are no property's, and then the table's constraints.
  private(set) var others: [String] = []
  /// What follows the type of a property's column, by its name.
  private(set) var constraints: [String: String] = [:]

  /// `layout` is the one that the table is about to get, and `old` the one that it has.
  init(in layout: TableLayout, before old: TableLayout?, on connection: Connection) throws {
    let name: [SQLValue] = [.text(layout.name)]
    let sql: String =
      try connection.first(
        "SELECT sql FROM sqlite_schema WHERE type = 'table' AND name = ? COLLATE NOCASE", name)?[0]
      .text ?? ""
    let columns: [[SQLValue]] = try connection.rows(
      "SELECT name, hidden, pk FROM pragma_table_xinfo(?)", name)
    // The columns come first, in order.
    for (index, tokens) in AppDefinitions.definitions(in: sql).enumerated() {
      let words: [String] = tokens.map { $0.uppercased() }
      func text(from start: Int = 0) -> String {
        String(sql[tokens[start].startIndex..<tokens[tokens.count - 1].endIndex])
      }
      guard index < columns.count else {
        if !words.contains("PRIMARY") { others.append(text()) }
        continue
      }
      let column: String = columns[index][0].text ?? ""
      guard !column.hasPrefix(TableLayout.prefix) else { continue }
      let isKey: Bool = columns[index][2].integer != 0
      guard layout[column] != nil else {
        others.append(isKey ? column.quoted : text())
        continue
      }
      guard columns[index][1].integer == 0 else {
        throw RosterError(
          .needsMigration,
          "\(layout.name).\(column) is a generated column, so it cannot be a property. Drop it with `execute`."
        )
      }
      // Skip the column's name. For a UUID also skip `TEXT COLLATE NOCASE`, which is Roster's own.
      let own: Int =
        old?[column]?.kind == .uuid && words.dropFirst(2).starts(with: ["COLLATE", "NOCASE"])
        ? 4 : 1
      let start: Int? = words.dropFirst(own).firstIndex(
        where: ["CHECK", "COLLATE", "UNIQUE", "REFERENCES"].contains)
      if let start, !words[start...].contains("PRIMARY") { constraints[column] = text(from: start) }
    }
  }

  /// The tokens of each definition between a `CREATE TABLE`'s parentheses.
  private static func definitions(in sql: String) -> [[Substring]] {
    let token = #/--[^\n]*|/\*(?s:.*?)\*/|'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|\w+|\S/#
    var definitions: [[Substring]] = [[]]
    var depth = 0
    for token in sql.matches(of: token.matchingSemantics(.unicodeScalar)).map(\.output)
    where !token.hasPrefix("--") && !token.hasPrefix("/*") {
      if token == ")" { depth -= 1 }
      if token == ",", depth == 1 {
        definitions.append([])
      } else if depth > 0 {
        definitions[definitions.count - 1].append(token)
      }
      if token == "(" { depth += 1 }
    }
    return definitions.filter { !$0.isEmpty }
  }
}
