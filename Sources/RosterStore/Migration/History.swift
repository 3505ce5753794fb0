import Foundation

/// The forms that the file's models have left behind since the last named migration. A program that
/// brings one of them again, and no further migration, is an older one.
struct History {
  /// A form, without what does not bear on the values: for each type, its properties.
  typealias Outline = [String: [String]]

  let connection: Connection
  let model: String
  /// Nil for the model's own layout, and else a column whose values have structs in them.
  var property: String?

  /// After a named migration, the program that has it is the only one that can open the store.
  static func clear(on connection: Connection) throws {
    try connection.run("DELETE FROM \(Catalog.history)")
  }

  /// The unique keys that the model has had, each spelt as in an outline.
  func formerKeys() throws -> Set<String> {
    Set(try outlines().flatMap { $0.outline["uniqueKeys"] ?? [] })
  }

  /// The number of the earliest form that passes a test.
  func first(where test: (Outline) -> Bool) throws -> Int64? {
    try outlines().first { test($0.outline) }?.number
  }

  private func outlines() throws -> [(number: Int64?, outline: Outline)] {
    let sql =
      "SELECT number, form FROM \(Catalog.history) WHERE model = ? AND property IS ? ORDER BY 1"
    return try connection.rows(sql, key).compactMap { row in
      let json = Data((row[1].text ?? "").utf8)
      return (try? JSONDecoder().decode(Outline.self, from: json)).map { (row[0].integer, $0) }
    }
  }

  /// `didFill` says that the next form has given stored values a new property.
  func leave(_ outline: Outline, didFill: Bool = false) throws {
    try connection.run(
      "INSERT INTO \(Catalog.history) VALUES (NULL, ?, ?, ?, ?)",
      key + [.text(JSONEncoder.nested.nestedText(of: outline)), SQLValue(didFill)])
  }

  /// An older program has opened the store and done no harm, so the later forms lie ahead again.
  func goBack(to number: Int64) throws {
    let sql = "DELETE FROM \(Catalog.history) WHERE model = ? AND property IS ? AND number >= ?"
    try connection.run(sql, key + [.integer(number)])
  }

  private var key: [SQLValue] { [.text(model), property.map { .text($0) } ?? .null] }
}

extension TableLayout {
  /// It leaves out indexes, sort and search, which any program may change.
  var outline: History.Outline {
    let described: [String] = columns.map { column in
      // Format 2 recorded no target for a set, and its outlines must still be recognized.
      let relationship: [String?] =
        column.isSet == true ? [] : [column.target, column.idKind?.rawValue]
      let parts: [String?] = [column.name, column.kind.rawValue] + relationship
      return parts.compactMap { $0 }.joined(separator: " ") + (column.isOptional ? "?" : "")
    }
    let keys: [String] = uniqueKeys.map(TableLayout.spelling)
    return ["columns": described.sorted(), "id": [id], "uniqueKeys": keys.sorted()]
  }
}

extension RosterError {
  /// `harm` is what opening would do.
  init(olderProgram path: String, model: String, harm: String) {
    self.init(
      .newerStore,
      """
      \(path) has moved on from this program's \(model), and has been left as it was: opening it \
      would \(harm). Use the newer version of the app. If you mean to go back, say so with a \
      `Migration`, which may be empty.
      """)
  }
}
